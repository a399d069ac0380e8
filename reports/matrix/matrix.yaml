apiVersion: switchback/v1
kind: Matrix
title: Kubernetes upgrades and rollbacks
versions: [1.29, 1.30, 1.31, 1.32, 1.33, 1.34, 1.35, 1.36, 1.37]
variants: [two-new-leader]
include:
  - {versions: [1.33, 1.34], backends: [kind]}
