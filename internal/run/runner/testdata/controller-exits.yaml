apiVersion: switchback/v1
kind: Scenario
name: controller-exits
cluster: {version: 1.34.3}
steps:
  - release:
      name: op
      version: v1
      files: [releases/chart/crds]
      controller: {command: [sh, -c, 'echo "$WHO gives up"; exit 7'], env: {WHO: $(SWITCHBACK_RELEASE)}, service: hooks}
