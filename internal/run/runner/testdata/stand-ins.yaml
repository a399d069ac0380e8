apiVersion: switchback/v1
kind: Scenario
name: stand-ins
params:
  pool: {apiVersion: example.com/v1, kind: Pool, metadata: {name: main}, spec: {size: 3}}
cluster: {version: 1.34.3}
steps:
  - release: {name: hooks, version: v1, helm: {chart: stand-ins, values: {replicas: 1, apis: true}}}
  - apply:
      objects:
        - $pool
        - {apiVersion: v1, kind: PodTemplate, metadata: {name: guarded}, template: {spec: {containers: [{name: main, image: app}]}}}
  - assert: {objects: [$pool]}
  - release: {name: hooks, version: v2, helm: {chart: stand-ins, values: {replicas: 2, apis: true}}}
  - delete: {objects: [$pool]}
  - release: {name: hooks, version: v3, helm: {chart: stand-ins, values: {replicas: 0, apis: false}}}
