# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: emulation
description: Try every field and value on a minor and on a later binary that emulates it, which should treat them alike.
labels: {suite: extended}
params: {from: 1.33.4, to: 1.34.3, kinds: []}
cluster: {version: $from}
steps:
  - compareAPIs: {with: $to, emulatedVersion: $from, kinds: $kinds}
