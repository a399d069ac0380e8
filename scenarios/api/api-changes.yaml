# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: api-changes
description: Try every field and value on both versions, and say which are refused, dropped or lost on the way up and back.
labels: {family: api-changes}
params: {from: 1.33.4, to: 1.34.3, kinds: []}
cluster: {version: $from}
steps:
  - compareAPIs: {with: $to, kinds: $kinds}
