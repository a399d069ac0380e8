apiVersion: switchback/v1
kind: Scenario
name: own-objects
description: 1.33 makes a ServiceCIDR, and an IPAddress for each Service, which 1.32 does not serve.
cluster: {version: 1.32.3}
steps:
  - apply: {objects: [{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}]}
  - upgrade: {to: 1.33.4}
