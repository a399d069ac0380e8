# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: issuer-changes-control
description: The upgrade accepts a further audience, and keeps the issuer.
labels: {suite: extended}
cluster: {version: 1.33.4}
steps:
  - upgrade: {to: 1.34.3, extraArgs: {apiserver: {api-audiences: "https://kubernetes.default.svc,https://localhost/issuer"}}}
