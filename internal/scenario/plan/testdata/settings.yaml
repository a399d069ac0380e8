apiVersion: switchback/v1
kind: Scenario
name: settings
cluster: {version: 1.34, featureGates: {A: true}, encryption: {keys: [old]}}
steps:
  - upgrade: {featureGates: {B: false}}
  - upgrade: {runtimeConfig: {api/beta: true}}
  - upgrade: {to: 1.34, extraArgs: {scheduler: {v: 4}}}
  - upgrade: {components: [apiserver], encryption: {provider: aesgcm, keys: [new, old]}}
  - upgrade: {featureGates: null, members: [1]}
  - restart: {components: [kubelet]}
  - upgrade: {to: /builds/mine}
