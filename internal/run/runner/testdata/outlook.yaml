apiVersion: switchback/v1
kind: Scenario
name: outlook
cluster: {version: 1.34.3}
steps:
  - apply:
      objects:
        - {apiVersion: v1, kind: Namespace, metadata: {name: full}}
        - {apiVersion: v1, kind: ResourceQuota, metadata: {name: one, namespace: full}, spec: {hard: {pods: "1", count/deployments.apps: "1"}}}
        - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 1, globalDefault: true}
        - apiVersion: rbac.authorization.k8s.io/v1
          kind: RoleBinding
          metadata: {name: support}
          roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: viewer}
          subjects: [{kind: Group, name: support}]
        - apiVersion: batch/v1
          kind: CronJob
          metadata: {name: never-worked}
          spec:
            schedule: "@yearly"
            jobTemplate: {spec: {template: {spec: {serviceAccountName: nobody, restartPolicy: Never, containers: [{name: main, image: app}]}}}}
  - release: {name: app, version: v1, helm: {chart: outlook, values: {new: false}}}
  - apply: {objects: [{apiVersion: example.com/v1, kind: Pump, metadata: {name: main}, spec: {}}]}
  - exec: {command: [kubectl, patch, pump, main, --subresource, status, --type, merge, -p, '{"status": {"conditions": [{"message": "runs"}]}}']}
  - release: {name: app, version: v2, helm: {chart: outlook, values: {new: true}}}
