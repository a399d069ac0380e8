# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: process-never-restarted-control
description: A release that restarts its process runs the new version.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release:
      name: operator
      version: v1
      files: [manifests/pool-definition.yaml]
      controller: {command: [switchback-demo, operator]}
      versionProbe: {command: [kubectl, get, configmap, operator-status, "--output=jsonpath={.data.version}"]}
  - id: new
    release:
      name: operator
      version: v2
      files: [manifests/pool-definition.yaml]
      controller: {command: [switchback-demo, operator]}
