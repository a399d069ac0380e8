# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: apiservice-left-behind
description: The next release drops an aggregated API and leaves its APIService, so no namespace can be deleted (antrea-io/antrea#494).
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: shop, version: v1, helm: {chart: charts/shop, values: {api: true, keepAPIService: true}}}
  - id: up
    release: {name: shop, version: v2, helm: {chart: charts/shop}}
expect:
  findings: [{rule: health/canary, step: up}]
  allowed:
    - {rule: orphans/residue, kind: APIService, reason: it is the cause}
    - {rule: orphans/reference, kind: APIService, reason: it is the cause}
