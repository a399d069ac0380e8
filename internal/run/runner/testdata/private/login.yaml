apiVersion: v1
kind: Secret
metadata: {name: login}
stringData:
  escaped: "SESAME&<>1"
  a.ini: |
    [db]
    pw = SESAMEline
