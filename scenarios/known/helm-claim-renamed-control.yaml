# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: helm-claim-renamed-control
description: The next chart replaces the pods, and keeps the claim's name.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: shop, version: v1, helm: {chart: charts/shop}}
  - release: {name: shop, version: v2, helm: {chart: charts/shop, values: {podLabel: tier, serviceLabel: tier}}}
