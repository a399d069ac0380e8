# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: controller-roles-stay-control
description: Nothing stays behind when 1.34 only emulated 1.33, or on the way from 1.30 to 1.31 and back.
params: {from: 1.33.4, to: 1.34.3, emulated: null}
variants:
  emulated: {emulated: "1.33"}
  earlier: {from: 1.30.3, to: 1.31.4}
cluster: {version: $from}
steps:
  - upgrade: {to: $to, emulatedVersion: $emulated}
  - downgrade: {to: $from, emulatedVersion: null}
expect:
  absent: [{rule: orphans/residue}]
