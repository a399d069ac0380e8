# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: issuer-changes
description: An upgrade brings a new ServiceAccount issuer, so every token in use is refused (gardener/gardener#5817).
labels: {suite: extended}
cluster: {version: 1.33.4}
steps:
  - id: up
    upgrade: {to: 1.34.3, extraArgs: {apiserver: {service-account-issuer: "https://localhost/issuer"}}}
expect:
  findings: [{rule: access/token, step: up}]
