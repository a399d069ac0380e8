# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: process-never-restarted
description: A release replaces the files, and the old process runs on (kubernetes-sigs/kubespray#9019).
deadlines: {assert: 8s}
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
expect:
  findings: [{rule: health/version, step: new}]
