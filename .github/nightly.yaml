apiVersion: switchback/v1
kind: Matrix
title: Kubernetes upgrades and rollbacks, nightly
last: 3
include:
  - {skip: 1, scenarios: [upgrade, downgrade]}
  - {last: 2, backends: [kind]}
