apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {a.xml: <password>SESAMExml</password>, url: "redis://:SESAMEurl@cache"}
