# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: webhook-blocks-start-control
description: Without the webhook, the same upgrade starts.
labels: {suite: extended}
cluster: {version: 1.32.3}
steps:
  - upgrade: {to: 1.33.4}
expect:
  absent: [{rule: health/start}]
