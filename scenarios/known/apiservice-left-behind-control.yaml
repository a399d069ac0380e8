# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: apiservice-left-behind-control
description: The APIService goes with its Service.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: shop, version: v1, helm: {chart: charts/shop, values: {api: true}}}
  - release: {name: shop, version: v2, helm: {chart: charts/shop}}
