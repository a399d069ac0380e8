apiVersion: v1
kind: Namespace
metadata:
  name: switchback
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: switchback-results}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 5Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: switchback-matrix}
spec:
  completionMode: Indexed
  completions: 3 # keep SHARDS the same
  parallelism: 3
  # A pod that was evicted or killed comes back and resumes. One that ended by itself has said all there is to say.
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
      - {action: FailIndex, onExitCodes: {operator: In, values: [1, 2, 3]}}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: shard
          image: switchback
          imagePullPolicy: IfNotPresent
          workingDir: /matrix
          # Each pod merges what there is once its own shard has ended, one at a time, so the last to end leaves the whole matrix.
          command:
            - sh
            - -c
            - |
              shard=$((JOB_COMPLETION_INDEX + 1))
              shards=/results/shards/$JOB
              switchback matrix run matrix.lock.json --shard "$shard/$SHARDS" --artifacts "$shards/$shard" --parallel 1 --resume &
              trap 'kill $!; wait $!; exit 143' TERM
              wait $!
              status=$?
              flock /results/.merging switchback matrix merge "$shards" --artifacts /results/matrix
              # While other shards are under way, a merge ends with 3 too. Its file tells whether it worked.
              [ -e /results/matrix/matrix.json ] && [ ! "$shards/$shard/matrix.json" -nt /results/matrix/matrix.json ] || exit 3
              exit $status
          env:
            - {name: SHARDS, value: "3"}
            - name: JOB
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/controller-uid']"}}
            - {name: SWITCHBACK_CACHE, value: /cache}
          resources:
            requests: {cpu: "2", memory: 3Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: matrix, mountPath: /matrix}
            - {name: results, mountPath: /results}
            - {name: cache, mountPath: /cache}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: matrix, configMap: {name: switchback-matrix}}
        - {name: results, persistentVolumeClaim: {claimName: switchback-results}}
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
