apiVersion: switchback/v1
kind: Scenario
name: private
params:
  word: none
  job: {apiVersion: batch/v1, kind: Job, name: migrate}
cluster: {version: 1.34.3}
steps:
  - apply: {files: [private/settings.yaml]}
  - exec: {command: [kubectl, apply, -f, private/login.yaml]}
  - exec: {command: [private/show.sh, $word]}
  - release:
      name: op
      version: v1
      files: [releases/chart/crds]
      controller: {command: [sh, -c, 'echo "$KEY"; kubectl get namespaces; exec sleep 600'], env: {KEY: SESAMEenv}}
      versionProbe: {command: [sh, -c, "echo SESAMEprobe1"]}
  - apply: {objects: [{apiVersion: v1, kind: Secret, metadata: {name: pin}, stringData: {pin: 20304050607}}]}
    expectRefusal: expected string
  - exec: {command: [kubectl, patch, configmap, settings, -p, '{"data": {"url": null}}']}
  - apply:
      objects:
        - apiVersion: batch/v1
          kind: Job
          metadata: {name: migrate}
          spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app, env: [{name: A, value: SESAMEjob}]}]}}}
  - patch: {object: $job, merge: {spec: {template: {spec: {hostname: other}}}}}
deadlines: {assert: 1s}
