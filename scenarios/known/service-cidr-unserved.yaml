# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: service-cidr-unserved
description: 1.33 makes a ServiceCIDR and an IPAddress by itself, which 1.32 does not serve (KEP-1880).
cluster: {version: 1.32.3}
steps:
  - upgrade: {to: 1.33.4}
  - id: back
    downgrade: {to: 1.32.3}
expect:
  findings:
    - {rule: storage/unserved, kind: ServiceCIDR, name: kubernetes, step: back}
    - {rule: storage/unserved, kind: IPAddress, step: back}
