# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: helm-claim-renamed
description: The next chart names its claim differently, so Helm deletes the old one with its data (openabdev/openab#247).
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: shop, version: v1, helm: {chart: charts/shop}}
  - id: up
    release: {name: shop, version: v2, helm: {chart: charts/shop, values: {claim: shop-data}}}
expect:
  findings: [{rule: releases/data-lost, name: data, step: up}]
