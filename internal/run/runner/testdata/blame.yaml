apiVersion: switchback/v1
kind: Scenario
name: blame
cluster: {version: 1.34.3}
steps:
  # Server-side apply refuses this Deployment on any version, and kubectl apply does not.
  - release: {name: app, version: v1, files: [releases/repeated-env.yaml], command: [kubectl, apply, -f, releases/repeated-env.yaml]}
  - upgrade: {components: [scheduler], featureGates: {SchedulerAsyncPreemption: false}}
  # The first argument goes, and the second only moves.
  - exec: {command: [kubectl, patch, deployment, app, --type=json, -p, '[{"op":"remove","path":"/spec/template/spec/containers/0/args/0"}]']}
  - release: {name: toys, version: v1, helm: {chart: releases/optional, values: {wanted: true}}}
  - apply: {objects: [{apiVersion: toys.test/v1, kind: Gadget, metadata: {name: mine}}]}
  - release: {name: toys, version: v2, helm: {chart: releases/optional, values: {wanted: false}}}
