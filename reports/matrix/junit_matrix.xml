<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="matrix" tests="45" failures="0" errors="0" skipped="0" time="0" timestamp="2026-12-25T10:04:27Z">
    <properties></properties>
    <testcase name="matrix: downgrade 1.29 to 1.30 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: gc-migration 1.29 to 1.30 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: ha-partial-rollback/two-new-leader 1.29 to 1.30 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: node-group-replacement 1.29 to 1.30 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: upgrade 1.29 to 1.30 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: downgrade 1.30 to 1.31 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: gc-migration 1.30 to 1.31 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: ha-partial-rollback/two-new-leader 1.30 to 1.31 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: node-group-replacement 1.30 to 1.31 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: upgrade 1.30 to 1.31 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: downgrade 1.31 to 1.32 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: gc-migration 1.31 to 1.32 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: ha-partial-rollback/two-new-leader 1.31 to 1.32 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: node-group-replacement 1.31 to 1.32 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: upgrade 1.31 to 1.32 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: downgrade 1.32 to 1.33 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: gc-migration 1.32 to 1.33 [local]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="matrix: ha-partial-rollback/two-new-leader 1.32 to 1.33 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: node-group-replacement 1.32 to 1.33 [local]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="matrix: upgrade 1.32 to 1.33 [local]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="matrix: downgrade 1.33 to 1.34 [local]" classname="matrix">
      <system-out>verdict: fail</system-out>
    </testcase>
    <testcase name="matrix: gc-migration 1.33 to 1.34 [local]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="matrix: ha-partial-rollback/two-new-leader 1.33 to 1.34 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: node-group-replacement 1.33 to 1.34 [local]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="matrix: upgrade 1.33 to 1.34 [local]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="matrix: downgrade 1.34 to 1.35 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: gc-migration 1.34 to 1.35 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: ha-partial-rollback/two-new-leader 1.34 to 1.35 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: node-group-replacement 1.34 to 1.35 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: upgrade 1.34 to 1.35 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: downgrade 1.35 to 1.36 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: gc-migration 1.35 to 1.36 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: ha-partial-rollback/two-new-leader 1.35 to 1.36 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: node-group-replacement 1.35 to 1.36 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: upgrade 1.35 to 1.36 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: downgrade 1.36 to 1.37 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: gc-migration 1.36 to 1.37 [local]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="matrix: ha-partial-rollback/two-new-leader 1.36 to 1.37 [local]" classname="matrix">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="matrix: node-group-replacement 1.36 to 1.37 [local]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="matrix: upgrade 1.36 to 1.37 [local]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="matrix: downgrade 1.33 to 1.34 [kind]" classname="matrix">
      <system-out>verdict: fail</system-out>
    </testcase>
    <testcase name="matrix: gc-migration 1.33 to 1.34 [kind]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="matrix: ha-partial-rollback/two-new-leader 1.33 to 1.34 [kind]" classname="matrix">
      <system-out>verdict: fail</system-out>
    </testcase>
    <testcase name="matrix: node-group-replacement 1.33 to 1.34 [kind]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="matrix: upgrade 1.33 to 1.34 [kind]" classname="matrix">
      <system-out>verdict: pass</system-out>
    </testcase>
  </testsuite>
  <testsuite name="downgrade 1.29 to 1.30 to 1.29 [local]" tests="25" failures="0" errors="0" skipped="0" time="68.653" timestamp="2026-12-25T10:34:08Z">
    <properties>
      <property name="versions" value="1.29.4 1.30.3 1.29.4"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run downgrade --from 1.29 --to 1.30 --backend local"></property>
    </properties>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: runs as expected" classname="downgrade" time="68.653">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: health/start" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: health/version" classname="downgrade">
      <system-out>examined 42 processes</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: health/canary" classname="downgrade">
      <system-out>examined 6 canaries</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: health/step" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: storage/undecodable" classname="downgrade">
      <system-out>examined 2919 reads of stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: storage/unserved" classname="downgrade">
      <system-out>examined 2923 stored objects&#xA;warning at step 7: no API serves ValidatingAdmissionPolicy.admissionregistration.k8s.io, stored as v1beta1&#xA;ValidatingAdmissionPolicy every-resource-late&#xA;ValidatingAdmissionPolicy rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 7: no API serves ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io, stored as v1beta1&#xA;ValidatingAdmissionPolicyBinding every-resource-late&#xA;ValidatingAdmissionPolicyBinding rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: storage/no-namespace" classname="downgrade">
      <system-out>examined 1154 namespaced objects</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: storage/crd-versions" classname="downgrade">
      <system-out>examined 32 custom objects</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: storage/stale" classname="downgrade">
      <system-out>examined 2923 stored objects&#xA;note at step 4: flowschemas.flowcontrol.apiserver.k8s.io are still stored as v1beta3; writes now use v1&#xA;FlowSchema catch-all&#xA;FlowSchema endpoint-controller&#xA;FlowSchema every-resource&#xA;FlowSchema exempt&#xA;FlowSchema global-default&#xA;FlowSchema kube-controller-manager&#xA;FlowSchema kube-scheduler&#xA;FlowSchema kube-system-service-accounts&#xA;FlowSchema probes&#xA;FlowSchema service-accounts&#xA;FlowSchema system-leader-election&#xA;FlowSchema system-node-high&#xA;FlowSchema system-nodes&#xA;FlowSchema workload-leader-election&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: prioritylevelconfigurations.flowcontrol.apiserver.k8s.io are still stored as v1beta3; writes now use v1&#xA;PriorityLevelConfiguration catch-all&#xA;PriorityLevelConfiguration every-resource&#xA;PriorityLevelConfiguration exempt&#xA;PriorityLevelConfiguration global-default&#xA;PriorityLevelConfiguration leader-election&#xA;PriorityLevelConfiguration node-high&#xA;PriorityLevelConfiguration system&#xA;PriorityLevelConfiguration workload-high&#xA;PriorityLevelConfiguration workload-low&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: flowschemas.flowcontrol.apiserver.k8s.io are still stored as v1; writes now use v1beta3&#xA;FlowSchema every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: prioritylevelconfigurations.flowcontrol.apiserver.k8s.io are still stored as v1; writes now use v1beta3&#xA;PriorityLevelConfiguration every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: storage/disagreement" classname="downgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: orphans/residue" classname="downgrade">
      <system-out>examined 449 objects compared with the twin&#xA;warning at step 7: a fresh install lacks these objects, which step 4 made (upgrade to 1.30.3)&#xA;ClusterRoleBinding system:controller:validatingadmissionpolicy-status-controller&#xA;ClusterRole system:controller:validatingadmissionpolicy-status-controller&#xA;ServiceAccount kube-system/validatingadmissionpolicy-status-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: orphans/owner" classname="downgrade">
      <system-out>examined 164 owner references</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: orphans/finalizer" classname="downgrade">
      <system-out>examined 588 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: orphans/reference" classname="downgrade">
      <system-out>examined 157 references</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: orphans/node" classname="downgrade">
      <system-out>examined 24 objects tied to a node</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: objects/deleted" classname="downgrade">
      <system-out>examined 797 wanted objects</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: objects/field-lost" classname="downgrade">
      <system-out>examined 17126 applied fields</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: objects/unwritable" classname="downgrade">
      <system-out>examined 327 updates</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: objects/restarted" classname="downgrade">
      <system-out>examined 42 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: objects/flapping" classname="downgrade">
      <system-out>examined 626 writes to etcd</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: nodes/drain-blocked" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: nodes/stranded" classname="downgrade">
      <system-out>examined 36 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: traffic/lost-write" classname="downgrade">
      <system-out>examined 162 acknowledged writes</system-out>
    </testcase>
    <testcase name="downgrade 1.29 to 1.30 to 1.29 [local]: traffic/outage" classname="downgrade">
      <system-out>examined 179 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="gc-migration 1.29 to 1.30 [local]" tests="25" failures="0" errors="0" skipped="0" time="41.428" timestamp="2026-12-25T10:34:08Z">
    <properties>
      <property name="versions" value="1.29.4 1.30.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run gc-migration --from 1.29 --to 1.30 --backend local"></property>
    </properties>
    <testcase name="gc-migration 1.29 to 1.30 [local]: runs as expected" classname="gc-migration" time="41.428">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: health/start" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: health/version" classname="gc-migration">
      <system-out>examined 30 processes</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: health/canary" classname="gc-migration">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: health/step" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: storage/undecodable" classname="gc-migration">
      <system-out>examined 1187 reads of stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: storage/unserved" classname="gc-migration">
      <system-out>examined 1187 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: storage/no-namespace" classname="gc-migration">
      <system-out>examined 343 namespaced objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: storage/crd-versions" classname="gc-migration">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: storage/stale" classname="gc-migration">
      <system-out>examined 1187 stored objects&#xA;note at step 4: flowschemas.flowcontrol.apiserver.k8s.io are still stored as v1beta3; writes now use v1&#xA;FlowSchema catch-all&#xA;FlowSchema endpoint-controller&#xA;FlowSchema exempt&#xA;FlowSchema global-default&#xA;FlowSchema kube-controller-manager&#xA;FlowSchema kube-scheduler&#xA;FlowSchema kube-system-service-accounts&#xA;FlowSchema probes&#xA;FlowSchema service-accounts&#xA;FlowSchema system-leader-election&#xA;FlowSchema system-node-high&#xA;FlowSchema system-nodes&#xA;FlowSchema workload-leader-election&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: prioritylevelconfigurations.flowcontrol.apiserver.k8s.io are still stored as v1beta3; writes now use v1&#xA;PriorityLevelConfiguration catch-all&#xA;PriorityLevelConfiguration exempt&#xA;PriorityLevelConfiguration global-default&#xA;PriorityLevelConfiguration leader-election&#xA;PriorityLevelConfiguration node-high&#xA;PriorityLevelConfiguration system&#xA;PriorityLevelConfiguration workload-high&#xA;PriorityLevelConfiguration workload-low&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: storage/disagreement" classname="gc-migration">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: orphans/residue" classname="gc-migration">
      <system-out>examined 223 objects compared with the twin&#xA;warning at step 4: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:node-controller create clustercidrs.networking.k8s.io, get clustercidrs.networking.k8s.io, list clustercidrs.networking.k8s.io, update clustercidrs.networking.k8s.io&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: orphans/owner" classname="gc-migration">
      <system-out>examined 22 owner references</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: orphans/finalizer" classname="gc-migration">
      <system-out>examined 244 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: orphans/reference" classname="gc-migration">
      <system-out>examined 95 references</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: orphans/node" classname="gc-migration">
      <system-out>examined 3 objects tied to a node</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: objects/deleted" classname="gc-migration">
      <system-out>examined 14 wanted objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: objects/field-lost" classname="gc-migration">
      <system-out>examined 48 applied fields</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: objects/unwritable" classname="gc-migration">
      <system-out>examined 3 updates</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: objects/restarted" classname="gc-migration">
      <system-out>examined 3 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: objects/flapping" classname="gc-migration">
      <system-out>examined 39 writes to etcd</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: nodes/drain-blocked" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: nodes/stranded" classname="gc-migration">
      <system-out>examined 4 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: traffic/lost-write" classname="gc-migration">
      <system-out>examined 85 acknowledged writes</system-out>
    </testcase>
    <testcase name="gc-migration 1.29 to 1.30 [local]: traffic/outage" classname="gc-migration">
      <system-out>examined 94 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]" tests="25" failures="0" errors="0" skipped="0" time="89.184" timestamp="2026-12-25T10:34:50Z">
    <properties>
      <property name="versions" value="1.29.4 1.30.3 1.29.4"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run ha-partial-rollback --from 1.29 --to 1.30 --variant two-new-leader --backend local"></property>
    </properties>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: runs as expected" classname="ha-partial-rollback" time="89.184">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: health/start" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: health/version" classname="ha-partial-rollback">
      <system-out>examined 84 processes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: health/canary" classname="ha-partial-rollback">
      <system-out>examined 9 canaries</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: health/step" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: storage/undecodable" classname="ha-partial-rollback">
      <system-out>examined 5681 reads of stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: storage/unserved" classname="ha-partial-rollback">
      <system-out>examined 1899 stored objects&#xA;warning at step 6: no API serves ValidatingAdmissionPolicy.admissionregistration.k8s.io, stored as v1beta1&#xA;ValidatingAdmissionPolicy every-resource-late&#xA;ValidatingAdmissionPolicy rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 6: no API serves ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io, stored as v1beta1&#xA;ValidatingAdmissionPolicyBinding every-resource-late&#xA;ValidatingAdmissionPolicyBinding rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: storage/no-namespace" classname="ha-partial-rollback">
      <system-out>examined 658 namespaced objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: storage/crd-versions" classname="ha-partial-rollback">
      <system-out>examined 14 custom objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: storage/stale" classname="ha-partial-rollback">
      <system-out>examined 1899 stored objects&#xA;note at step 6: prioritylevelconfigurations.flowcontrol.apiserver.k8s.io are still stored as v1; writes now use v1beta3&#xA;PriorityLevelConfiguration every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: storage/disagreement" classname="ha-partial-rollback">
      <system-out>examined 295 resources served by several members&#xA;note at step 4: members write flowschemas.flowcontrol.apiserver.k8s.io as v1 and as v1beta3&#xA;remedy: Bring all members to one version before migrating storage.&#xA;note at step 4: members write prioritylevelconfigurations.flowcontrol.apiserver.k8s.io as v1 and as v1beta3&#xA;remedy: Bring all members to one version before migrating storage.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: orphans/residue" classname="ha-partial-rollback">
      <system-out>examined 333 objects compared with the twin&#xA;warning at step 6: a fresh install lacks these objects, which step 4 made (upgrade members 1, 2 to 1.30.3)&#xA;ClusterRoleBinding system:controller:validatingadmissionpolicy-status-controller&#xA;ClusterRole system:controller:validatingadmissionpolicy-status-controller&#xA;ServiceAccount kube-system/validatingadmissionpolicy-status-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: orphans/owner" classname="ha-partial-rollback">
      <system-out>examined 84 owner references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: orphans/finalizer" classname="ha-partial-rollback">
      <system-out>examined 414 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: orphans/reference" classname="ha-partial-rollback">
      <system-out>examined 125 references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: orphans/node" classname="ha-partial-rollback">
      <system-out>examined 13 objects tied to a node</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: objects/deleted" classname="ha-partial-rollback">
      <system-out>examined 265 wanted objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: objects/field-lost" classname="ha-partial-rollback">
      <system-out>examined 5174 applied fields</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: objects/unwritable" classname="ha-partial-rollback">
      <system-out>examined 122 updates</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: objects/restarted" classname="ha-partial-rollback">
      <system-out>examined 24 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: objects/flapping" classname="ha-partial-rollback">
      <system-out>examined 292 writes to etcd</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: nodes/drain-blocked" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: nodes/stranded" classname="ha-partial-rollback">
      <system-out>examined 20 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: traffic/lost-write" classname="ha-partial-rollback">
      <system-out>examined 887 acknowledged writes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.29 to 1.30 to 1.29 [local]: traffic/outage" classname="ha-partial-rollback">
      <system-out>examined 924 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="node-group-replacement 1.29 to 1.30 [local]" tests="25" failures="0" errors="0" skipped="0" time="39.588" timestamp="2026-12-25T10:35:17Z">
    <properties>
      <property name="versions" value="1.29.4 1.30.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run node-group-replacement --from 1.29 --to 1.30 --backend local"></property>
    </properties>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: runs as expected" classname="node-group-replacement" time="39.588">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: health/start" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: health/version" classname="node-group-replacement">
      <system-out>examined 35 processes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: health/canary" classname="node-group-replacement">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: health/step" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: storage/undecodable" classname="node-group-replacement">
      <system-out>examined 1306 reads of stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: storage/unserved" classname="node-group-replacement">
      <system-out>examined 1306 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: storage/no-namespace" classname="node-group-replacement">
      <system-out>examined 369 namespaced objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: storage/crd-versions" classname="node-group-replacement">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: storage/stale" classname="node-group-replacement">
      <system-out>examined 1306 stored objects&#xA;note at step 3: flowschemas.flowcontrol.apiserver.k8s.io are still stored as v1beta3; writes now use v1&#xA;FlowSchema catch-all&#xA;FlowSchema endpoint-controller&#xA;FlowSchema exempt&#xA;FlowSchema global-default&#xA;FlowSchema kube-controller-manager&#xA;FlowSchema kube-scheduler&#xA;FlowSchema kube-system-service-accounts&#xA;FlowSchema probes&#xA;FlowSchema service-accounts&#xA;FlowSchema system-leader-election&#xA;FlowSchema system-node-high&#xA;FlowSchema system-nodes&#xA;FlowSchema workload-leader-election&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 3: prioritylevelconfigurations.flowcontrol.apiserver.k8s.io are still stored as v1beta3; writes now use v1&#xA;PriorityLevelConfiguration catch-all&#xA;PriorityLevelConfiguration exempt&#xA;PriorityLevelConfiguration global-default&#xA;PriorityLevelConfiguration leader-election&#xA;PriorityLevelConfiguration node-high&#xA;PriorityLevelConfiguration system&#xA;PriorityLevelConfiguration workload-high&#xA;PriorityLevelConfiguration workload-low&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: storage/disagreement" classname="node-group-replacement">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: orphans/residue" classname="node-group-replacement">
      <system-out>examined 230 objects compared with the twin&#xA;warning at step 3: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:node-controller create clustercidrs.networking.k8s.io, get clustercidrs.networking.k8s.io, list clustercidrs.networking.k8s.io, update clustercidrs.networking.k8s.io&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: orphans/owner" classname="node-group-replacement">
      <system-out>examined 35 owner references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: orphans/finalizer" classname="node-group-replacement">
      <system-out>examined 276 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: orphans/reference" classname="node-group-replacement">
      <system-out>examined 102 references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: orphans/node" classname="node-group-replacement">
      <system-out>examined 6 objects tied to a node</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: objects/deleted" classname="node-group-replacement">
      <system-out>examined 16 wanted objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: objects/field-lost" classname="node-group-replacement">
      <system-out>examined 140 applied fields</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: objects/unwritable" classname="node-group-replacement">
      <system-out>examined 4 updates</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: objects/restarted" classname="node-group-replacement">
      <system-out>examined 9 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: objects/flapping" classname="node-group-replacement">
      <system-out>examined 150 writes to etcd</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: nodes/drain-blocked" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: nodes/stranded" classname="node-group-replacement">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: traffic/lost-write" classname="node-group-replacement">
      <system-out>examined 110 acknowledged writes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.29 to 1.30 [local]: traffic/outage" classname="node-group-replacement">
      <system-out>examined 118 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="upgrade 1.29 to 1.30 [local]" tests="25" failures="0" errors="0" skipped="0" time="35.929" timestamp="2026-12-25T10:35:57Z">
    <properties>
      <property name="versions" value="1.29.4 1.30.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run upgrade --from 1.29 --to 1.30 --backend local"></property>
    </properties>
    <testcase name="upgrade 1.29 to 1.30 [local]: runs as expected" classname="upgrade" time="35.929">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: health/start" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: health/version" classname="upgrade">
      <system-out>examined 24 processes</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: health/canary" classname="upgrade">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: health/step" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: storage/undecodable" classname="upgrade">
      <system-out>examined 1299 reads of stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: storage/unserved" classname="upgrade">
      <system-out>examined 1299 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: storage/no-namespace" classname="upgrade">
      <system-out>examined 464 namespaced objects</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: storage/crd-versions" classname="upgrade">
      <system-out>examined 10 custom objects</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: storage/stale" classname="upgrade">
      <system-out>examined 1299 stored objects&#xA;note at step 4: flowschemas.flowcontrol.apiserver.k8s.io are still stored as v1beta3; writes now use v1&#xA;FlowSchema catch-all&#xA;FlowSchema endpoint-controller&#xA;FlowSchema every-resource&#xA;FlowSchema exempt&#xA;FlowSchema global-default&#xA;FlowSchema kube-controller-manager&#xA;FlowSchema kube-scheduler&#xA;FlowSchema kube-system-service-accounts&#xA;FlowSchema probes&#xA;FlowSchema service-accounts&#xA;FlowSchema system-leader-election&#xA;FlowSchema system-node-high&#xA;FlowSchema system-nodes&#xA;FlowSchema workload-leader-election&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: prioritylevelconfigurations.flowcontrol.apiserver.k8s.io are still stored as v1beta3; writes now use v1&#xA;PriorityLevelConfiguration catch-all&#xA;PriorityLevelConfiguration every-resource&#xA;PriorityLevelConfiguration exempt&#xA;PriorityLevelConfiguration global-default&#xA;PriorityLevelConfiguration leader-election&#xA;PriorityLevelConfiguration node-high&#xA;PriorityLevelConfiguration system&#xA;PriorityLevelConfiguration workload-high&#xA;PriorityLevelConfiguration workload-low&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: storage/disagreement" classname="upgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: orphans/residue" classname="upgrade">
      <system-out>examined 333 objects compared with the twin&#xA;warning at step 4: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:node-controller create clustercidrs.networking.k8s.io, get clustercidrs.networking.k8s.io, list clustercidrs.networking.k8s.io, update clustercidrs.networking.k8s.io&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: orphans/owner" classname="upgrade">
      <system-out>examined 56 owner references</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: orphans/finalizer" classname="upgrade">
      <system-out>examined 402 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: orphans/reference" classname="upgrade">
      <system-out>examined 125 references</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: orphans/node" classname="upgrade">
      <system-out>examined 13 objects tied to a node</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: objects/deleted" classname="upgrade">
      <system-out>examined 231 wanted objects</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: objects/field-lost" classname="upgrade">
      <system-out>examined 4918 applied fields</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: objects/unwritable" classname="upgrade">
      <system-out>examined 109 updates</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: objects/restarted" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: objects/flapping" classname="upgrade">
      <system-out>examined 285 writes to etcd</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: nodes/drain-blocked" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: nodes/stranded" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: traffic/lost-write" classname="upgrade">
      <system-out>examined 84 acknowledged writes</system-out>
    </testcase>
    <testcase name="upgrade 1.29 to 1.30 [local]: traffic/outage" classname="upgrade">
      <system-out>examined 93 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="downgrade 1.30 to 1.31 to 1.30 [local]" tests="25" failures="0" errors="0" skipped="0" time="63.448" timestamp="2026-12-25T10:36:20Z">
    <properties>
      <property name="versions" value="1.30.3 1.31.4 1.30.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run downgrade --from 1.30 --to 1.31 --backend local"></property>
    </properties>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: runs as expected" classname="downgrade" time="63.448">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: health/start" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: health/version" classname="downgrade">
      <system-out>examined 42 processes</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: health/canary" classname="downgrade">
      <system-out>examined 6 canaries</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: health/step" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: storage/undecodable" classname="downgrade">
      <system-out>examined 2958 reads of stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: storage/unserved" classname="downgrade">
      <system-out>examined 2958 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: storage/no-namespace" classname="downgrade">
      <system-out>examined 1157 namespaced objects</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: storage/crd-versions" classname="downgrade">
      <system-out>examined 32 custom objects</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: storage/stale" classname="downgrade">
      <system-out>examined 2958 stored objects&#xA;note at step 4: endpointslices.discovery.k8s.io are still stored as v1beta1; writes now use v1&#xA;EndpointSlice every-resource/kept&#xA;EndpointSlice workloads/db-rdprs&#xA;EndpointSlice workloads/web-6qm7n&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: validatingadmissionpolicies.admissionregistration.k8s.io are still stored as v1beta1; writes now use v1&#xA;ValidatingAdmissionPolicy every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: validatingadmissionpolicybindings.admissionregistration.k8s.io are still stored as v1beta1; writes now use v1&#xA;ValidatingAdmissionPolicyBinding every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: endpointslices.discovery.k8s.io are still stored as v1; writes now use v1beta1&#xA;EndpointSlice every-resource-late/kept&#xA;EndpointSlice workloads-late/db-gmgrl&#xA;EndpointSlice workloads-late/web-gml6w&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: validatingadmissionpolicies.admissionregistration.k8s.io are still stored as v1; writes now use v1beta1&#xA;ValidatingAdmissionPolicy every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: validatingadmissionpolicybindings.admissionregistration.k8s.io are still stored as v1; writes now use v1beta1&#xA;ValidatingAdmissionPolicyBinding every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: storage/disagreement" classname="downgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: orphans/residue" classname="downgrade">
      <system-out>examined 457 objects compared with the twin&#xA;warning at step 7: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:statefulset-controller list persistentvolumeclaims, update pods/finalizers, watch persistentvolumeclaims&#xA;ClusterRole system:kube-scheduler create leasecandidates.coordination.k8s.io, delete leasecandidates.coordination.k8s.io, deletecollection leasecandidates.coordination.k8s.io, get leasecandidates.coordination.k8s.io, list leasecandidates.coordination.k8s.io, list leases.coordination.k8s.io named kube-scheduler, patch leasecandidates.coordination.k8s.io, update leasecandidates.coordination.k8s.io and 2 more&#xA;RoleBinding kube-system/system::leader-locking-kube-controller-manager bind ServiceAccount kube-system/leader-election-controller&#xA;Role kube-system/system::leader-locking-kube-controller-manager create leasecandidates.coordination.k8s.io, create leases.coordination.k8s.io, get leasecandidates.coordination.k8s.io, get leases.coordination.k8s.io, list leasecandidates.coordination.k8s.io, list leases.coordination.k8s.io, update leasecandidates.coordination.k8s.io, update leases.coordination.k8s.io and 2 more&#xA;Role kube-system/system::leader-locking-kube-scheduler create leasecandidates.coordination.k8s.io, create leases.coordination.k8s.io, get leasecandidates.coordination.k8s.io, get leases.coordination.k8s.io, list leasecandidates.coordination.k8s.io, list leases.coordination.k8s.io, update leasecandidates.coordination.k8s.io, update leases.coordination.k8s.io and 2 more&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: orphans/owner" classname="downgrade">
      <system-out>examined 164 owner references</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: orphans/finalizer" classname="downgrade">
      <system-out>examined 590 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: orphans/reference" classname="downgrade">
      <system-out>examined 162 references</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: orphans/node" classname="downgrade">
      <system-out>examined 24 objects tied to a node</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: objects/deleted" classname="downgrade">
      <system-out>examined 817 wanted objects</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: objects/field-lost" classname="downgrade">
      <system-out>examined 17486 applied fields</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: objects/unwritable" classname="downgrade">
      <system-out>examined 339 updates</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: objects/restarted" classname="downgrade">
      <system-out>examined 42 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: objects/flapping" classname="downgrade">
      <system-out>examined 634 writes to etcd</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: nodes/drain-blocked" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: nodes/stranded" classname="downgrade">
      <system-out>examined 36 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: traffic/lost-write" classname="downgrade">
      <system-out>examined 148 acknowledged writes</system-out>
    </testcase>
    <testcase name="downgrade 1.30 to 1.31 to 1.30 [local]: traffic/outage" classname="downgrade">
      <system-out>examined 165 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="gc-migration 1.30 to 1.31 [local]" tests="25" failures="0" errors="0" skipped="0" time="33.780" timestamp="2026-12-25T10:36:33Z">
    <properties>
      <property name="versions" value="1.30.3 1.31.4"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run gc-migration --from 1.30 --to 1.31 --backend local"></property>
    </properties>
    <testcase name="gc-migration 1.30 to 1.31 [local]: runs as expected" classname="gc-migration" time="33.780">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: health/start" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: health/version" classname="gc-migration">
      <system-out>examined 30 processes</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: health/canary" classname="gc-migration">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: health/step" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: storage/undecodable" classname="gc-migration">
      <system-out>examined 1192 reads of stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: storage/unserved" classname="gc-migration">
      <system-out>examined 1192 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: storage/no-namespace" classname="gc-migration">
      <system-out>examined 346 namespaced objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: storage/crd-versions" classname="gc-migration">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: storage/stale" classname="gc-migration">
      <system-out>examined 1192 stored objects&#xA;note at step 4: endpointslices.discovery.k8s.io are still stored as v1beta1; writes now use v1&#xA;EndpointSlice shop/web-jdpz6&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: storage/disagreement" classname="gc-migration">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: orphans/residue" classname="gc-migration">
      <system-out>examined 223 objects compared with the twin&#xA;warning at step 4: a fresh install lacks these objects, which step 1 made (start 1.30.3)&#xA;ServiceAccount kube-system/service-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: orphans/owner" classname="gc-migration">
      <system-out>examined 22 owner references</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: orphans/finalizer" classname="gc-migration">
      <system-out>examined 243 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: orphans/reference" classname="gc-migration">
      <system-out>examined 96 references</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: orphans/node" classname="gc-migration">
      <system-out>examined 3 objects tied to a node</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: objects/deleted" classname="gc-migration">
      <system-out>examined 14 wanted objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: objects/field-lost" classname="gc-migration">
      <system-out>examined 48 applied fields</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: objects/unwritable" classname="gc-migration">
      <system-out>examined 3 updates</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: objects/restarted" classname="gc-migration">
      <system-out>examined 3 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: objects/flapping" classname="gc-migration">
      <system-out>examined 41 writes to etcd</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: nodes/drain-blocked" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: nodes/stranded" classname="gc-migration">
      <system-out>examined 4 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: traffic/lost-write" classname="gc-migration">
      <system-out>examined 84 acknowledged writes</system-out>
    </testcase>
    <testcase name="gc-migration 1.30 to 1.31 [local]: traffic/outage" classname="gc-migration">
      <system-out>examined 93 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]" tests="25" failures="0" errors="0" skipped="0" time="80.141" timestamp="2026-12-25T10:37:07Z">
    <properties>
      <property name="versions" value="1.30.3 1.31.4 1.30.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run ha-partial-rollback --from 1.30 --to 1.31 --variant two-new-leader --backend local"></property>
    </properties>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: runs as expected" classname="ha-partial-rollback" time="80.141">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: health/start" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: health/version" classname="ha-partial-rollback">
      <system-out>examined 84 processes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: health/canary" classname="ha-partial-rollback">
      <system-out>examined 9 canaries</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: health/step" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: storage/undecodable" classname="ha-partial-rollback">
      <system-out>examined 5724 reads of stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: storage/unserved" classname="ha-partial-rollback">
      <system-out>examined 1908 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: storage/no-namespace" classname="ha-partial-rollback">
      <system-out>examined 661 namespaced objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: storage/crd-versions" classname="ha-partial-rollback">
      <system-out>examined 14 custom objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: storage/stale" classname="ha-partial-rollback">
      <system-out>examined 1908 stored objects&#xA;note at step 6: endpointslices.discovery.k8s.io are still stored as v1; writes now use v1beta1&#xA;EndpointSlice every-resource-late/kept&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 6: validatingadmissionpolicies.admissionregistration.k8s.io are still stored as v1; writes now use v1beta1&#xA;ValidatingAdmissionPolicy every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 6: validatingadmissionpolicybindings.admissionregistration.k8s.io are still stored as v1; writes now use v1beta1&#xA;ValidatingAdmissionPolicyBinding every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: storage/disagreement" classname="ha-partial-rollback">
      <system-out>examined 303 resources served by several members&#xA;note at step 4: members write validatingadmissionpolicies.admissionregistration.k8s.io as v1 and as v1beta1&#xA;remedy: Bring all members to one version before migrating storage.&#xA;note at step 4: members write validatingadmissionpolicybindings.admissionregistration.k8s.io as v1 and as v1beta1&#xA;remedy: Bring all members to one version before migrating storage.&#xA;note at step 4: members write endpointslices.discovery.k8s.io as v1 and as v1beta1&#xA;remedy: Bring all members to one version before migrating storage.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: orphans/residue" classname="ha-partial-rollback">
      <system-out>examined 337 objects compared with the twin&#xA;warning at step 6: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:statefulset-controller list persistentvolumeclaims, update pods/finalizers, watch persistentvolumeclaims&#xA;ClusterRole system:kube-scheduler create leasecandidates.coordination.k8s.io, delete leasecandidates.coordination.k8s.io, deletecollection leasecandidates.coordination.k8s.io, get leasecandidates.coordination.k8s.io, list leasecandidates.coordination.k8s.io, list leases.coordination.k8s.io named kube-scheduler, patch leasecandidates.coordination.k8s.io, update leasecandidates.coordination.k8s.io and 2 more&#xA;RoleBinding kube-system/system::leader-locking-kube-controller-manager bind ServiceAccount kube-system/leader-election-controller&#xA;Role kube-system/system::leader-locking-kube-controller-manager create leasecandidates.coordination.k8s.io, create leases.coordination.k8s.io, get leasecandidates.coordination.k8s.io, get leases.coordination.k8s.io, list leasecandidates.coordination.k8s.io, list leases.coordination.k8s.io, update leasecandidates.coordination.k8s.io, update leases.coordination.k8s.io and 2 more&#xA;Role kube-system/system::leader-locking-kube-scheduler create leasecandidates.coordination.k8s.io, create leases.coordination.k8s.io, get leasecandidates.coordination.k8s.io, get leases.coordination.k8s.io, list leasecandidates.coordination.k8s.io, list leases.coordination.k8s.io, update leasecandidates.coordination.k8s.io, update leases.coordination.k8s.io and 2 more&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: orphans/owner" classname="ha-partial-rollback">
      <system-out>examined 84 owner references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: orphans/finalizer" classname="ha-partial-rollback">
      <system-out>examined 414 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: orphans/reference" classname="ha-partial-rollback">
      <system-out>examined 128 references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: orphans/node" classname="ha-partial-rollback">
      <system-out>examined 13 objects tied to a node</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: objects/deleted" classname="ha-partial-rollback">
      <system-out>examined 265 wanted objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: objects/field-lost" classname="ha-partial-rollback">
      <system-out>examined 5234 applied fields</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: objects/unwritable" classname="ha-partial-rollback">
      <system-out>examined 126 updates</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: objects/restarted" classname="ha-partial-rollback">
      <system-out>examined 24 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: objects/flapping" classname="ha-partial-rollback">
      <system-out>examined 295 writes to etcd</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: nodes/drain-blocked" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: nodes/stranded" classname="ha-partial-rollback">
      <system-out>examined 20 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: traffic/lost-write" classname="ha-partial-rollback">
      <system-out>examined 833 acknowledged writes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.30 to 1.31 to 1.30 [local]: traffic/outage" classname="ha-partial-rollback">
      <system-out>examined 869 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="node-group-replacement 1.30 to 1.31 [local]" tests="25" failures="0" errors="0" skipped="0" time="42.690" timestamp="2026-12-25T10:37:24Z">
    <properties>
      <property name="versions" value="1.30.3 1.31.4"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run node-group-replacement --from 1.30 --to 1.31 --backend local"></property>
    </properties>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: runs as expected" classname="node-group-replacement" time="42.690">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: health/start" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: health/version" classname="node-group-replacement">
      <system-out>examined 35 processes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: health/canary" classname="node-group-replacement">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: health/step" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: storage/undecodable" classname="node-group-replacement">
      <system-out>examined 1315 reads of stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: storage/unserved" classname="node-group-replacement">
      <system-out>examined 1315 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: storage/no-namespace" classname="node-group-replacement">
      <system-out>examined 371 namespaced objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: storage/crd-versions" classname="node-group-replacement">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: storage/stale" classname="node-group-replacement">
      <system-out>examined 1315 stored objects&#xA;note at step 3: endpointslices.discovery.k8s.io are still stored as v1beta1; writes now use v1&#xA;EndpointSlice database/db-vbzbw&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: storage/disagreement" classname="node-group-replacement">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: orphans/residue" classname="node-group-replacement">
      <system-out>examined 230 objects compared with the twin&#xA;warning at step 3: a fresh install lacks these objects, which step 1 made (start 1.30.3)&#xA;ServiceAccount kube-system/service-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: orphans/owner" classname="node-group-replacement">
      <system-out>examined 35 owner references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: orphans/finalizer" classname="node-group-replacement">
      <system-out>examined 276 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: orphans/reference" classname="node-group-replacement">
      <system-out>examined 103 references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: orphans/node" classname="node-group-replacement">
      <system-out>examined 6 objects tied to a node</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: objects/deleted" classname="node-group-replacement">
      <system-out>examined 16 wanted objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: objects/field-lost" classname="node-group-replacement">
      <system-out>examined 140 applied fields</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: objects/unwritable" classname="node-group-replacement">
      <system-out>examined 4 updates</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: objects/restarted" classname="node-group-replacement">
      <system-out>examined 9 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: objects/flapping" classname="node-group-replacement">
      <system-out>examined 151 writes to etcd</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: nodes/drain-blocked" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: nodes/stranded" classname="node-group-replacement">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: traffic/lost-write" classname="node-group-replacement">
      <system-out>examined 107 acknowledged writes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.30 to 1.31 [local]: traffic/outage" classname="node-group-replacement">
      <system-out>examined 115 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="upgrade 1.30 to 1.31 [local]" tests="25" failures="0" errors="0" skipped="0" time="33.900" timestamp="2026-12-25T10:38:06Z">
    <properties>
      <property name="versions" value="1.30.3 1.31.4"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run upgrade --from 1.30 --to 1.31 --backend local"></property>
    </properties>
    <testcase name="upgrade 1.30 to 1.31 [local]: runs as expected" classname="upgrade" time="33.900">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: health/start" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: health/version" classname="upgrade">
      <system-out>examined 24 processes</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: health/canary" classname="upgrade">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: health/step" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: storage/undecodable" classname="upgrade">
      <system-out>examined 1312 reads of stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: storage/unserved" classname="upgrade">
      <system-out>examined 1312 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: storage/no-namespace" classname="upgrade">
      <system-out>examined 467 namespaced objects</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: storage/crd-versions" classname="upgrade">
      <system-out>examined 10 custom objects</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: storage/stale" classname="upgrade">
      <system-out>examined 1312 stored objects&#xA;note at step 4: endpointslices.discovery.k8s.io are still stored as v1beta1; writes now use v1&#xA;EndpointSlice every-resource/kept&#xA;EndpointSlice workloads/db-cjrbj&#xA;EndpointSlice workloads/web-pqnw7&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: validatingadmissionpolicies.admissionregistration.k8s.io are still stored as v1beta1; writes now use v1&#xA;ValidatingAdmissionPolicy every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: validatingadmissionpolicybindings.admissionregistration.k8s.io are still stored as v1beta1; writes now use v1&#xA;ValidatingAdmissionPolicyBinding every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: storage/disagreement" classname="upgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: orphans/residue" classname="upgrade">
      <system-out>examined 337 objects compared with the twin&#xA;warning at step 4: a fresh install lacks these objects, which step 1 made (start 1.30.3)&#xA;ServiceAccount kube-system/service-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: orphans/owner" classname="upgrade">
      <system-out>examined 56 owner references</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: orphans/finalizer" classname="upgrade">
      <system-out>examined 406 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: orphans/reference" classname="upgrade">
      <system-out>examined 128 references</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: orphans/node" classname="upgrade">
      <system-out>examined 13 objects tied to a node</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: objects/deleted" classname="upgrade">
      <system-out>examined 239 wanted objects</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: objects/field-lost" classname="upgrade">
      <system-out>examined 5038 applied fields</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: objects/unwritable" classname="upgrade">
      <system-out>examined 113 updates</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: objects/restarted" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: objects/flapping" classname="upgrade">
      <system-out>examined 295 writes to etcd</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: nodes/drain-blocked" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: nodes/stranded" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: traffic/lost-write" classname="upgrade">
      <system-out>examined 78 acknowledged writes</system-out>
    </testcase>
    <testcase name="upgrade 1.30 to 1.31 [local]: traffic/outage" classname="upgrade">
      <system-out>examined 87 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="downgrade 1.31 to 1.32 to 1.31 [local]" tests="25" failures="0" errors="0" skipped="0" time="54.840" timestamp="2026-12-25T10:38:28Z">
    <properties>
      <property name="versions" value="1.31.4 1.32.3 1.31.4"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run downgrade --from 1.31 --to 1.32 --backend local"></property>
    </properties>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: runs as expected" classname="downgrade" time="54.840">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: health/start" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: health/version" classname="downgrade">
      <system-out>examined 42 processes</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: health/canary" classname="downgrade">
      <system-out>examined 6 canaries</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: health/step" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: storage/undecodable" classname="downgrade">
      <system-out>examined 2948 reads of stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: storage/unserved" classname="downgrade">
      <system-out>examined 2948 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: storage/no-namespace" classname="downgrade">
      <system-out>examined 1150 namespaced objects</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: storage/crd-versions" classname="downgrade">
      <system-out>examined 32 custom objects</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: storage/stale" classname="downgrade">
      <system-out>examined 2948 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: storage/disagreement" classname="downgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: orphans/residue" classname="downgrade">
      <system-out>examined 456 objects compared with the twin&#xA;warning at step 7: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:cronjob-controller watch pods&#xA;ClusterRole system:controller:endpoint-controller watch endpoints&#xA;ClusterRole system:controller:endpointslice-controller watch endpointslices.discovery.k8s.io&#xA;ClusterRole system:controller:endpointslicemirroring-controller watch endpointslices.discovery.k8s.io&#xA;ClusterRole system:controller:horizontal-pod-autoscaler watch *.custom.metrics.k8s.io, watch *.external.metrics.k8s.io, watch pods, watch pods.metrics.k8s.io&#xA;ClusterRole system:controller:namespace-controller watch *.*&#xA;ClusterRole system:controller:node-controller watch nodes, watch pods&#xA;ClusterRole system:controller:persistent-volume-binder watch nodes&#xA;ClusterRole system:controller:pod-garbage-collector watch nodes&#xA;ClusterRole system:kube-scheduler get volumeattachments.storage.k8s.io, list volumeattachments.storage.k8s.io, watch volumeattachments.storage.k8s.io&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: orphans/owner" classname="downgrade">
      <system-out>examined 164 owner references</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: orphans/finalizer" classname="downgrade">
      <system-out>examined 592 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: orphans/reference" classname="downgrade">
      <system-out>examined 162 references</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: orphans/node" classname="downgrade">
      <system-out>examined 24 objects tied to a node</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: objects/deleted" classname="downgrade">
      <system-out>examined 817 wanted objects</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: objects/field-lost" classname="downgrade">
      <system-out>examined 17486 applied fields</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: objects/unwritable" classname="downgrade">
      <system-out>examined 339 updates</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: objects/restarted" classname="downgrade">
      <system-out>examined 42 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: objects/flapping" classname="downgrade">
      <system-out>examined 647 writes to etcd</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: nodes/drain-blocked" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: nodes/stranded" classname="downgrade">
      <system-out>examined 36 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: traffic/lost-write" classname="downgrade">
      <system-out>examined 135 acknowledged writes</system-out>
    </testcase>
    <testcase name="downgrade 1.31 to 1.32 to 1.31 [local]: traffic/outage" classname="downgrade">
      <system-out>examined 152 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="gc-migration 1.31 to 1.32 [local]" tests="25" failures="0" errors="0" skipped="0" time="29.806" timestamp="2026-12-25T10:38:41Z">
    <properties>
      <property name="versions" value="1.31.4 1.32.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run gc-migration --from 1.31 --to 1.32 --backend local"></property>
    </properties>
    <testcase name="gc-migration 1.31 to 1.32 [local]: runs as expected" classname="gc-migration" time="29.806">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: health/start" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: health/version" classname="gc-migration">
      <system-out>examined 30 processes</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: health/canary" classname="gc-migration">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: health/step" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: storage/undecodable" classname="gc-migration">
      <system-out>examined 1193 reads of stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: storage/unserved" classname="gc-migration">
      <system-out>examined 1193 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: storage/no-namespace" classname="gc-migration">
      <system-out>examined 341 namespaced objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: storage/crd-versions" classname="gc-migration">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: storage/stale" classname="gc-migration">
      <system-out>examined 1193 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: storage/disagreement" classname="gc-migration">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: orphans/residue" classname="gc-migration">
      <system-out>examined 221 objects compared with the twin&#xA;warning at step 4: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:expand-controller get endpoints, get secrets, get storageclasses.storage.k8s.io, list storageclasses.storage.k8s.io, watch storageclasses.storage.k8s.io&#xA;ClusterRole system:controller:persistent-volume-binder create endpoints, create services, delete endpoints, delete services, get endpoints, get nodes, get secrets, update endpoints&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: orphans/owner" classname="gc-migration">
      <system-out>examined 22 owner references</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: orphans/finalizer" classname="gc-migration">
      <system-out>examined 242 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: orphans/reference" classname="gc-migration">
      <system-out>examined 96 references</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: orphans/node" classname="gc-migration">
      <system-out>examined 3 objects tied to a node</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: objects/deleted" classname="gc-migration">
      <system-out>examined 14 wanted objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: objects/field-lost" classname="gc-migration">
      <system-out>examined 48 applied fields</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: objects/unwritable" classname="gc-migration">
      <system-out>examined 3 updates</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: objects/restarted" classname="gc-migration">
      <system-out>examined 3 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: objects/flapping" classname="gc-migration">
      <system-out>examined 47 writes to etcd</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: nodes/drain-blocked" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: nodes/stranded" classname="gc-migration">
      <system-out>examined 4 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: traffic/lost-write" classname="gc-migration">
      <system-out>examined 79 acknowledged writes</system-out>
    </testcase>
    <testcase name="gc-migration 1.31 to 1.32 [local]: traffic/outage" classname="gc-migration">
      <system-out>examined 88 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]" tests="25" failures="0" errors="0" skipped="0" time="84.225" timestamp="2026-12-25T10:39:11Z">
    <properties>
      <property name="versions" value="1.31.4 1.32.3 1.31.4"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run ha-partial-rollback --from 1.31 --to 1.32 --variant two-new-leader --backend local"></property>
    </properties>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: runs as expected" classname="ha-partial-rollback" time="84.225">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: health/start" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: health/version" classname="ha-partial-rollback">
      <system-out>examined 84 processes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: health/canary" classname="ha-partial-rollback">
      <system-out>examined 9 canaries</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: health/step" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: storage/undecodable" classname="ha-partial-rollback">
      <system-out>examined 5706 reads of stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: storage/unserved" classname="ha-partial-rollback">
      <system-out>examined 1902 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: storage/no-namespace" classname="ha-partial-rollback">
      <system-out>examined 655 namespaced objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: storage/crd-versions" classname="ha-partial-rollback">
      <system-out>examined 14 custom objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: storage/stale" classname="ha-partial-rollback">
      <system-out>examined 1902 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: storage/disagreement" classname="ha-partial-rollback">
      <system-out>examined 303 resources served by several members</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: orphans/residue" classname="ha-partial-rollback">
      <system-out>examined 336 objects compared with the twin&#xA;warning at step 6: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:cronjob-controller watch pods&#xA;ClusterRole system:controller:endpoint-controller watch endpoints&#xA;ClusterRole system:controller:endpointslice-controller watch endpointslices.discovery.k8s.io&#xA;ClusterRole system:controller:endpointslicemirroring-controller watch endpointslices.discovery.k8s.io&#xA;ClusterRole system:controller:horizontal-pod-autoscaler watch *.custom.metrics.k8s.io, watch *.external.metrics.k8s.io, watch pods, watch pods.metrics.k8s.io&#xA;ClusterRole system:controller:namespace-controller watch *.*&#xA;ClusterRole system:controller:node-controller watch nodes, watch pods&#xA;ClusterRole system:controller:persistent-volume-binder watch nodes&#xA;ClusterRole system:controller:pod-garbage-collector watch nodes&#xA;ClusterRole system:kube-scheduler get volumeattachments.storage.k8s.io, list volumeattachments.storage.k8s.io, watch volumeattachments.storage.k8s.io&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: orphans/owner" classname="ha-partial-rollback">
      <system-out>examined 84 owner references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: orphans/finalizer" classname="ha-partial-rollback">
      <system-out>examined 413 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: orphans/reference" classname="ha-partial-rollback">
      <system-out>examined 128 references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: orphans/node" classname="ha-partial-rollback">
      <system-out>examined 13 objects tied to a node</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: objects/deleted" classname="ha-partial-rollback">
      <system-out>examined 265 wanted objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: objects/field-lost" classname="ha-partial-rollback">
      <system-out>examined 5234 applied fields</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: objects/unwritable" classname="ha-partial-rollback">
      <system-out>examined 126 updates</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: objects/restarted" classname="ha-partial-rollback">
      <system-out>examined 24 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: objects/flapping" classname="ha-partial-rollback">
      <system-out>examined 303 writes to etcd</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: nodes/drain-blocked" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: nodes/stranded" classname="ha-partial-rollback">
      <system-out>examined 20 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: traffic/lost-write" classname="ha-partial-rollback">
      <system-out>examined 910 acknowledged writes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.31 to 1.32 to 1.31 [local]: traffic/outage" classname="ha-partial-rollback">
      <system-out>examined 946 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="node-group-replacement 1.31 to 1.32 [local]" tests="25" failures="0" errors="0" skipped="0" time="42.283" timestamp="2026-12-25T10:39:23Z">
    <properties>
      <property name="versions" value="1.31.4 1.32.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run node-group-replacement --from 1.31 --to 1.32 --backend local"></property>
    </properties>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: runs as expected" classname="node-group-replacement" time="42.283">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: health/start" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: health/version" classname="node-group-replacement">
      <system-out>examined 35 processes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: health/canary" classname="node-group-replacement">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: health/step" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: storage/undecodable" classname="node-group-replacement">
      <system-out>examined 1307 reads of stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: storage/unserved" classname="node-group-replacement">
      <system-out>examined 1307 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: storage/no-namespace" classname="node-group-replacement">
      <system-out>examined 366 namespaced objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: storage/crd-versions" classname="node-group-replacement">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: storage/stale" classname="node-group-replacement">
      <system-out>examined 1307 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: storage/disagreement" classname="node-group-replacement">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: orphans/residue" classname="node-group-replacement">
      <system-out>examined 228 objects compared with the twin&#xA;warning at step 3: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:expand-controller get endpoints, get secrets, get storageclasses.storage.k8s.io, list storageclasses.storage.k8s.io, watch storageclasses.storage.k8s.io&#xA;ClusterRole system:controller:persistent-volume-binder create endpoints, create services, delete endpoints, delete services, get endpoints, get nodes, get secrets, update endpoints&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: orphans/owner" classname="node-group-replacement">
      <system-out>examined 35 owner references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: orphans/finalizer" classname="node-group-replacement">
      <system-out>examined 274 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: orphans/reference" classname="node-group-replacement">
      <system-out>examined 103 references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: orphans/node" classname="node-group-replacement">
      <system-out>examined 6 objects tied to a node</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: objects/deleted" classname="node-group-replacement">
      <system-out>examined 16 wanted objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: objects/field-lost" classname="node-group-replacement">
      <system-out>examined 140 applied fields</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: objects/unwritable" classname="node-group-replacement">
      <system-out>examined 4 updates</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: objects/restarted" classname="node-group-replacement">
      <system-out>examined 9 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: objects/flapping" classname="node-group-replacement">
      <system-out>examined 158 writes to etcd</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: nodes/drain-blocked" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: nodes/stranded" classname="node-group-replacement">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: traffic/lost-write" classname="node-group-replacement">
      <system-out>examined 106 acknowledged writes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.31 to 1.32 [local]: traffic/outage" classname="node-group-replacement">
      <system-out>examined 115 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="upgrade 1.31 to 1.32 [local]" tests="25" failures="0" errors="0" skipped="0" time="36.161" timestamp="2026-12-25T10:40:06Z">
    <properties>
      <property name="versions" value="1.31.4 1.32.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run upgrade --from 1.31 --to 1.32 --backend local"></property>
    </properties>
    <testcase name="upgrade 1.31 to 1.32 [local]: runs as expected" classname="upgrade" time="36.161">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: health/start" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: health/version" classname="upgrade">
      <system-out>examined 24 processes</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: health/canary" classname="upgrade">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: health/step" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: storage/undecodable" classname="upgrade">
      <system-out>examined 1307 reads of stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: storage/unserved" classname="upgrade">
      <system-out>examined 1307 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: storage/no-namespace" classname="upgrade">
      <system-out>examined 463 namespaced objects</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: storage/crd-versions" classname="upgrade">
      <system-out>examined 10 custom objects</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: storage/stale" classname="upgrade">
      <system-out>examined 1307 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: storage/disagreement" classname="upgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: orphans/residue" classname="upgrade">
      <system-out>examined 335 objects compared with the twin&#xA;warning at step 4: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:expand-controller get endpoints, get secrets, get storageclasses.storage.k8s.io, list storageclasses.storage.k8s.io, watch storageclasses.storage.k8s.io&#xA;ClusterRole system:controller:persistent-volume-binder create endpoints, create services, delete endpoints, delete services, get endpoints, get nodes, get secrets, update endpoints&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: orphans/owner" classname="upgrade">
      <system-out>examined 56 owner references</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: orphans/finalizer" classname="upgrade">
      <system-out>examined 404 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: orphans/reference" classname="upgrade">
      <system-out>examined 128 references</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: orphans/node" classname="upgrade">
      <system-out>examined 13 objects tied to a node</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: objects/deleted" classname="upgrade">
      <system-out>examined 239 wanted objects</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: objects/field-lost" classname="upgrade">
      <system-out>examined 5038 applied fields</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: objects/unwritable" classname="upgrade">
      <system-out>examined 113 updates</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: objects/restarted" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: objects/flapping" classname="upgrade">
      <system-out>examined 304 writes to etcd</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: nodes/drain-blocked" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: nodes/stranded" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: traffic/lost-write" classname="upgrade">
      <system-out>examined 79 acknowledged writes</system-out>
    </testcase>
    <testcase name="upgrade 1.31 to 1.32 [local]: traffic/outage" classname="upgrade">
      <system-out>examined 89 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="downgrade 1.32 to 1.33 to 1.32 [local]" tests="25" failures="0" errors="0" skipped="0" time="84.019" timestamp="2026-12-25T10:40:36Z">
    <properties>
      <property name="versions" value="1.32.3 1.33.4 1.32.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run downgrade --from 1.32 --to 1.33 --backend local"></property>
    </properties>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: runs as expected" classname="downgrade" time="84.019">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: health/start" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: health/version" classname="downgrade">
      <system-out>examined 42 processes</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: health/canary" classname="downgrade">
      <system-out>examined 6 canaries</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: health/step" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: storage/undecodable" classname="downgrade">
      <system-out>examined 2997 reads of stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: storage/unserved" classname="downgrade">
      <system-out>examined 3009 stored objects&#xA;warning at step 7: no API serves IPAddress.networking.k8s.io, stored as v1beta1&#xA;IPAddress 10.96.0.1&#xA;IPAddress 10.96.114.85&#xA;IPAddress 10.96.122.88&#xA;IPAddress 10.96.127.246&#xA;IPAddress 10.96.226.197&#xA;IPAddress 10.96.47.152&#xA;IPAddress 10.96.58.37&#xA;IPAddress 2001:db8:2a6b:b0eb:f108:7f06:ea6:1&#xA;IPAddress 2001:db8:7f0a:fbcb:670b:8f9e:2c28:1&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 7: no API serves ServiceCIDR.networking.k8s.io, stored as v1beta1&#xA;ServiceCIDR every-resource-late&#xA;ServiceCIDR kubernetes&#xA;ServiceCIDR rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: storage/no-namespace" classname="downgrade">
      <system-out>examined 1154 namespaced objects</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: storage/crd-versions" classname="downgrade">
      <system-out>examined 32 custom objects</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: storage/stale" classname="downgrade">
      <system-out>examined 3009 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: storage/disagreement" classname="downgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: orphans/residue" classname="downgrade">
      <system-out>examined 460 objects compared with the twin&#xA;warning at step 7: a fresh install lacks these objects, which step 4 made (upgrade to 1.33.4)&#xA;ClusterRoleBinding system:controller:selinux-warning-controller&#xA;ClusterRoleBinding system:controller:service-cidrs-controller&#xA;ClusterRole system:controller:selinux-warning-controller&#xA;ClusterRole system:controller:service-cidrs-controller&#xA;ServiceAccount kube-system/service-cidrs-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.&#xA;warning at step 7: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:kubelet-api-admin * nodes/configz, * nodes/healthz, * nodes/pods&#xA;ClusterRole system:node-proxier list servicecidrs.networking.k8s.io, watch servicecidrs.networking.k8s.io&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: orphans/owner" classname="downgrade">
      <system-out>examined 164 owner references</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: orphans/finalizer" classname="downgrade">
      <system-out>examined 611 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: orphans/reference" classname="downgrade">
      <system-out>examined 166 references</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: orphans/node" classname="downgrade">
      <system-out>examined 24 objects tied to a node</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: objects/deleted" classname="downgrade">
      <system-out>examined 825 wanted objects</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: objects/field-lost" classname="downgrade">
      <system-out>examined 17502 applied fields</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: objects/unwritable" classname="downgrade">
      <system-out>examined 339 updates</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: objects/restarted" classname="downgrade">
      <system-out>examined 42 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: objects/flapping" classname="downgrade">
      <system-out>examined 666 writes to etcd</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: nodes/drain-blocked" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: nodes/stranded" classname="downgrade">
      <system-out>examined 36 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: traffic/lost-write" classname="downgrade">
      <system-out>examined 220 acknowledged writes</system-out>
    </testcase>
    <testcase name="downgrade 1.32 to 1.33 to 1.32 [local]: traffic/outage" classname="downgrade">
      <system-out>examined 239 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="gc-migration 1.32 to 1.33 [local]" tests="25" failures="0" errors="0" skipped="0" time="37.045" timestamp="2026-12-25T10:40:42Z">
    <properties>
      <property name="versions" value="1.32.3 1.33.4"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run gc-migration --from 1.32 --to 1.33 --backend local"></property>
    </properties>
    <testcase name="gc-migration 1.32 to 1.33 [local]: runs as expected" classname="gc-migration" time="37.045">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: health/start" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: health/version" classname="gc-migration">
      <system-out>examined 30 processes</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: health/canary" classname="gc-migration">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: health/step" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: storage/undecodable" classname="gc-migration">
      <system-out>examined 1210 reads of stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: storage/unserved" classname="gc-migration">
      <system-out>examined 1210 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: storage/no-namespace" classname="gc-migration">
      <system-out>examined 343 namespaced objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: storage/crd-versions" classname="gc-migration">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: storage/stale" classname="gc-migration">
      <system-out>examined 1210 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: storage/disagreement" classname="gc-migration">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: orphans/residue" classname="gc-migration">
      <system-out>examined 227 objects compared with the twin</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: orphans/owner" classname="gc-migration">
      <system-out>examined 22 owner references</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: orphans/finalizer" classname="gc-migration">
      <system-out>examined 252 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: orphans/reference" classname="gc-migration">
      <system-out>examined 100 references</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: orphans/node" classname="gc-migration">
      <system-out>examined 3 objects tied to a node</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: objects/deleted" classname="gc-migration">
      <system-out>examined 14 wanted objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: objects/field-lost" classname="gc-migration">
      <system-out>examined 48 applied fields</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: objects/unwritable" classname="gc-migration">
      <system-out>examined 3 updates</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: objects/restarted" classname="gc-migration">
      <system-out>examined 3 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: objects/flapping" classname="gc-migration">
      <system-out>examined 50 writes to etcd</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: nodes/drain-blocked" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: nodes/stranded" classname="gc-migration">
      <system-out>examined 4 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: traffic/lost-write" classname="gc-migration">
      <system-out>examined 98 acknowledged writes</system-out>
    </testcase>
    <testcase name="gc-migration 1.32 to 1.33 [local]: traffic/outage" classname="gc-migration">
      <system-out>examined 107 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]" tests="25" failures="0" errors="0" skipped="0" time="103.499" timestamp="2026-12-25T10:41:20Z">
    <properties>
      <property name="versions" value="1.32.3 1.33.4 1.32.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run ha-partial-rollback --from 1.32 --to 1.33 --variant two-new-leader --backend local"></property>
    </properties>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: runs as expected" classname="ha-partial-rollback" time="103.499">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: health/start" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: health/version" classname="ha-partial-rollback">
      <system-out>examined 84 processes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: health/canary" classname="ha-partial-rollback">
      <system-out>examined 9 canaries</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: health/step" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: storage/undecodable" classname="ha-partial-rollback">
      <system-out>examined 5796 reads of stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: storage/unserved" classname="ha-partial-rollback">
      <system-out>examined 1945 stored objects&#xA;warning at step 6: no API serves IPAddress.networking.k8s.io, stored as v1beta1&#xA;IPAddress 10.96.0.1&#xA;IPAddress 10.96.115.22&#xA;IPAddress 10.96.207.159&#xA;IPAddress 10.96.85.242&#xA;IPAddress 2001:db8:2a6b:b0eb:f108:7f06:ea6:1&#xA;IPAddress 2001:db8:7f0a:fbcb:670b:8f9e:2c28:1&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 6: no API serves ServiceCIDR.networking.k8s.io, stored as v1beta1&#xA;ServiceCIDR every-resource-late&#xA;ServiceCIDR kubernetes&#xA;ServiceCIDR rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: storage/no-namespace" classname="ha-partial-rollback">
      <system-out>examined 658 namespaced objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: storage/crd-versions" classname="ha-partial-rollback">
      <system-out>examined 14 custom objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: storage/stale" classname="ha-partial-rollback">
      <system-out>examined 1945 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: storage/disagreement" classname="ha-partial-rollback">
      <system-out>examined 307 resources served by several members</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: orphans/residue" classname="ha-partial-rollback">
      <system-out>examined 340 objects compared with the twin&#xA;warning at step 6: a fresh install lacks these objects, which step 4 made (upgrade members 1, 2 to 1.33.4)&#xA;ClusterRoleBinding system:controller:selinux-warning-controller&#xA;ClusterRoleBinding system:controller:service-cidrs-controller&#xA;ClusterRole system:controller:selinux-warning-controller&#xA;ClusterRole system:controller:service-cidrs-controller&#xA;ServiceAccount kube-system/service-cidrs-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.&#xA;warning at step 6: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:kubelet-api-admin * nodes/configz, * nodes/healthz, * nodes/pods&#xA;ClusterRole system:node-proxier list servicecidrs.networking.k8s.io, watch servicecidrs.networking.k8s.io&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: orphans/owner" classname="ha-partial-rollback">
      <system-out>examined 84 owner references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: orphans/finalizer" classname="ha-partial-rollback">
      <system-out>examined 429 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: orphans/reference" classname="ha-partial-rollback">
      <system-out>examined 132 references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: orphans/node" classname="ha-partial-rollback">
      <system-out>examined 13 objects tied to a node</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: objects/deleted" classname="ha-partial-rollback">
      <system-out>examined 273 wanted objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: objects/field-lost" classname="ha-partial-rollback">
      <system-out>examined 5250 applied fields</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: objects/unwritable" classname="ha-partial-rollback">
      <system-out>examined 126 updates</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: objects/restarted" classname="ha-partial-rollback">
      <system-out>examined 24 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: objects/flapping" classname="ha-partial-rollback">
      <system-out>examined 325 writes to etcd</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: nodes/drain-blocked" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: nodes/stranded" classname="ha-partial-rollback">
      <system-out>examined 20 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: traffic/lost-write" classname="ha-partial-rollback">
      <system-out>examined 876 acknowledged writes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.32 to 1.33 to 1.32 [local]: traffic/outage" classname="ha-partial-rollback">
      <system-out>examined 913 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="node-group-replacement 1.32 to 1.33 [local]" tests="25" failures="0" errors="0" skipped="0" time="43.275" timestamp="2026-12-25T10:42:00Z">
    <properties>
      <property name="versions" value="1.32.3 1.33.4"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run node-group-replacement --from 1.32 --to 1.33 --backend local"></property>
    </properties>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: runs as expected" classname="node-group-replacement" time="43.275">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: health/start" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: health/version" classname="node-group-replacement">
      <system-out>examined 35 processes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: health/canary" classname="node-group-replacement">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: health/step" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: storage/undecodable" classname="node-group-replacement">
      <system-out>examined 1332 reads of stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: storage/unserved" classname="node-group-replacement">
      <system-out>examined 1332 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: storage/no-namespace" classname="node-group-replacement">
      <system-out>examined 369 namespaced objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: storage/crd-versions" classname="node-group-replacement">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: storage/stale" classname="node-group-replacement">
      <system-out>examined 1332 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: storage/disagreement" classname="node-group-replacement">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: orphans/residue" classname="node-group-replacement">
      <system-out>examined 234 objects compared with the twin</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: orphans/owner" classname="node-group-replacement">
      <system-out>examined 35 owner references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: orphans/finalizer" classname="node-group-replacement">
      <system-out>examined 282 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: orphans/reference" classname="node-group-replacement">
      <system-out>examined 107 references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: orphans/node" classname="node-group-replacement">
      <system-out>examined 6 objects tied to a node</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: objects/deleted" classname="node-group-replacement">
      <system-out>examined 16 wanted objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: objects/field-lost" classname="node-group-replacement">
      <system-out>examined 140 applied fields</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: objects/unwritable" classname="node-group-replacement">
      <system-out>examined 4 updates</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: objects/restarted" classname="node-group-replacement">
      <system-out>examined 9 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: objects/flapping" classname="node-group-replacement">
      <system-out>examined 160 writes to etcd</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: nodes/drain-blocked" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: nodes/stranded" classname="node-group-replacement">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: traffic/lost-write" classname="node-group-replacement">
      <system-out>examined 116 acknowledged writes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.32 to 1.33 [local]: traffic/outage" classname="node-group-replacement">
      <system-out>examined 125 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="upgrade 1.32 to 1.33 [local]" tests="25" failures="0" errors="0" skipped="0" time="30.981" timestamp="2026-12-25T10:42:44Z">
    <properties>
      <property name="versions" value="1.32.3 1.33.4"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run upgrade --from 1.32 --to 1.33 --backend local"></property>
    </properties>
    <testcase name="upgrade 1.32 to 1.33 [local]: runs as expected" classname="upgrade" time="30.981">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: health/start" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: health/version" classname="upgrade">
      <system-out>examined 24 processes</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: health/canary" classname="upgrade">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: health/step" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: storage/undecodable" classname="upgrade">
      <system-out>examined 1321 reads of stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: storage/unserved" classname="upgrade">
      <system-out>examined 1321 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: storage/no-namespace" classname="upgrade">
      <system-out>examined 464 namespaced objects</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: storage/crd-versions" classname="upgrade">
      <system-out>examined 10 custom objects</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: storage/stale" classname="upgrade">
      <system-out>examined 1321 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: storage/disagreement" classname="upgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: orphans/residue" classname="upgrade">
      <system-out>examined 341 objects compared with the twin</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: orphans/owner" classname="upgrade">
      <system-out>examined 56 owner references</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: orphans/finalizer" classname="upgrade">
      <system-out>examined 419 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: orphans/reference" classname="upgrade">
      <system-out>examined 132 references</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: orphans/node" classname="upgrade">
      <system-out>examined 13 objects tied to a node</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: objects/deleted" classname="upgrade">
      <system-out>examined 239 wanted objects</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: objects/field-lost" classname="upgrade">
      <system-out>examined 5038 applied fields</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: objects/unwritable" classname="upgrade">
      <system-out>examined 113 updates</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: objects/restarted" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: objects/flapping" classname="upgrade">
      <system-out>examined 305 writes to etcd</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: nodes/drain-blocked" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: nodes/stranded" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: traffic/lost-write" classname="upgrade">
      <system-out>examined 72 acknowledged writes</system-out>
    </testcase>
    <testcase name="upgrade 1.32 to 1.33 [local]: traffic/outage" classname="upgrade">
      <system-out>examined 81 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="downgrade 1.33 to 1.34 to 1.33 [local]" tests="25" failures="2" errors="0" skipped="0" time="62.126" timestamp="2026-12-25T10:04:27Z">
    <properties>
      <property name="versions" value="1.33.4 1.34.3 1.33.4"></property>
      <property name="verdict" value="fail"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run downgrade --from 1.33 --to 1.34 --backend local"></property>
    </properties>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: runs as expected" classname="downgrade" time="62.126">
      <failure message="objects/restarted in step 7 on StatefulSet workloads-late/db is not expected">objects/restarted in step 7 on StatefulSet workloads-late/db is not expected</failure>
      <system-out>verdict: fail</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: health/start" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: health/version" classname="downgrade">
      <system-out>examined 42 processes</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: health/canary" classname="downgrade">
      <system-out>examined 6 canaries</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: health/step" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: storage/undecodable" classname="downgrade">
      <system-out>examined 3096 reads of stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: storage/unserved" classname="downgrade">
      <system-out>examined 3106 stored objects&#xA;warning at step 7: no API serves DeviceClass.resource.k8s.io, stored as v1beta2&#xA;DeviceClass every-resource-late&#xA;DeviceClass rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 7: no API serves ResourceClaim.resource.k8s.io, stored as v1beta2&#xA;ResourceClaim every-resource-late/kept&#xA;ResourceClaim every-resource-late/rewritten&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 7: no API serves ResourceClaimTemplate.resource.k8s.io, stored as v1beta2&#xA;ResourceClaimTemplate every-resource-late/kept&#xA;ResourceClaimTemplate every-resource-late/rewritten&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 7: no API serves ResourceSlice.resource.k8s.io, stored as v1beta2&#xA;ResourceSlice every-resource-late&#xA;ResourceSlice rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 7: no API serves VolumeAttributesClass.storage.k8s.io, stored as v1beta1&#xA;VolumeAttributesClass every-resource-late&#xA;VolumeAttributesClass rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: storage/no-namespace" classname="downgrade">
      <system-out>examined 1191 namespaced objects</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: storage/crd-versions" classname="downgrade">
      <system-out>examined 32 custom objects</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: storage/stale" classname="downgrade">
      <system-out>examined 3106 stored objects&#xA;note at step 4: ipaddresses.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;IPAddress 10.96.0.1&#xA;IPAddress 10.96.137.168&#xA;IPAddress 10.96.228.109&#xA;IPAddress 10.96.4.45&#xA;IPAddress 2001:db8:76ee:8eda:f2df:b744:6eb0:1&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: servicecidrs.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;ServiceCIDR every-resource&#xA;ServiceCIDR kubernetes&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: ipaddresses.networking.k8s.io are still stored as v1; writes now use v1beta1&#xA;IPAddress 10.96.146.46&#xA;IPAddress 10.96.198.199&#xA;IPAddress 10.96.71.130&#xA;IPAddress 2001:db8:2a6b:b0eb:f108:7f06:ea6:1&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: storage/disagreement" classname="downgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: orphans/residue" classname="downgrade">
      <system-out>examined 471 objects compared with the twin&#xA;warning at step 7: a fresh install lacks these objects, which step 4 made (upgrade to 1.34.3)&#xA;ClusterRoleBinding system:controller:resource-claim-controller&#xA;ClusterRoleBinding system:controller:volumeattributesclass-protection-controller&#xA;ClusterRole system:controller:resource-claim-controller&#xA;ClusterRole system:controller:volumeattributesclass-protection-controller&#xA;ServiceAccount kube-system/resource-claim-controller&#xA;ServiceAccount kube-system/volumeattributesclass-protection-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.&#xA;warning at step 7: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:aggregate-to-edit create resourceclaims.resource.k8s.io, create resourceclaimtemplates.resource.k8s.io, delete resourceclaims.resource.k8s.io, delete resourceclaimtemplates.resource.k8s.io, deletecollection resourceclaims.resource.k8s.io, deletecollection resourceclaimtemplates.resource.k8s.io, patch resourceclaims.resource.k8s.io, patch resourceclaimtemplates.resource.k8s.io and 2 more&#xA;ClusterRole system:aggregate-to-view get resourceclaims.resource.k8s.io, get resourceclaims/status.resource.k8s.io, get resourceclaimtemplates.resource.k8s.io, list resourceclaims.resource.k8s.io, list resourceclaims/status.resource.k8s.io, list resourceclaimtemplates.resource.k8s.io, watch resourceclaims.resource.k8s.io, watch resourceclaims/status.resource.k8s.io and 1 more&#xA;ClusterRole system:kube-scheduler get deviceclasses.resource.k8s.io, get resourceclaims.resource.k8s.io, get resourceclaims/status.resource.k8s.io, get resourceslices.resource.k8s.io, list deviceclasses.resource.k8s.io, list resourceclaims.resource.k8s.io, list resourceclaims/status.resource.k8s.io, list resourceslices.resource.k8s.io and 9 more&#xA;ClusterRole system:monitoring get nodes/metrics&#xA;ClusterRole system:node deletecollection resourceslices.resource.k8s.io, get resourceclaims.resource.k8s.io, get serviceaccounts&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: orphans/owner" classname="downgrade">
      <system-out>examined 182 owner references</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: orphans/finalizer" classname="downgrade">
      <system-out>examined 643 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: orphans/reference" classname="downgrade">
      <system-out>examined 170 references</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: orphans/node" classname="downgrade">
      <system-out>examined 24 objects tied to a node</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: objects/deleted" classname="downgrade">
      <system-out>examined 865 wanted objects</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: objects/field-lost" classname="downgrade">
      <system-out>examined 17680 applied fields</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: objects/unwritable" classname="downgrade">
      <system-out>examined 351 updates</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: objects/restarted" classname="downgrade">
      <failure message="error at step 7: the pods of a StatefulSet were replaced, though nobody changed its template or drained their nodes">error at step 7: the pods of a StatefulSet were replaced, though nobody changed its template or drained their nodes&#xA;StatefulSet workloads-late/db replaced db-0, db-1&#xA;remedy: Plan for a rolling restart of these workloads, or hold it off with updateStrategy OnDelete. Compare their revisions to see what the controller took for a change.</failure>
      <system-out>examined 42 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: objects/flapping" classname="downgrade">
      <system-out>examined 758 writes to etcd</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: nodes/drain-blocked" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: nodes/stranded" classname="downgrade">
      <system-out>examined 36 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: traffic/lost-write" classname="downgrade">
      <system-out>examined 167 acknowledged writes</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [local]: traffic/outage" classname="downgrade">
      <system-out>examined 185 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="gc-migration 1.33 to 1.34 [local]" tests="25" failures="0" errors="0" skipped="0" time="26.887" timestamp="2026-12-25T10:04:27Z">
    <properties>
      <property name="versions" value="1.33.4 1.34.3"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run gc-migration --from 1.33 --to 1.34 --backend local"></property>
    </properties>
    <testcase name="gc-migration 1.33 to 1.34 [local]: runs as expected" classname="gc-migration" time="26.887">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: health/start" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: health/version" classname="gc-migration">
      <system-out>examined 30 processes</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: health/canary" classname="gc-migration">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: health/step" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: storage/undecodable" classname="gc-migration">
      <system-out>examined 1233 reads of stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: storage/unserved" classname="gc-migration">
      <system-out>examined 1233 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: storage/no-namespace" classname="gc-migration">
      <system-out>examined 350 namespaced objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: storage/crd-versions" classname="gc-migration">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: storage/stale" classname="gc-migration">
      <system-out>examined 1233 stored objects&#xA;note at step 4: ipaddresses.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;IPAddress 10.96.0.1&#xA;IPAddress 10.96.178.132&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: servicecidrs.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;ServiceCIDR kubernetes&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: storage/disagreement" classname="gc-migration">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: orphans/residue" classname="gc-migration">
      <system-out>examined 232 objects compared with the twin</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: orphans/owner" classname="gc-migration">
      <system-out>examined 22 owner references</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: orphans/finalizer" classname="gc-migration">
      <system-out>examined 255 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: orphans/reference" classname="gc-migration">
      <system-out>examined 104 references</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: orphans/node" classname="gc-migration">
      <system-out>examined 3 objects tied to a node</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: objects/deleted" classname="gc-migration">
      <system-out>examined 14 wanted objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: objects/field-lost" classname="gc-migration">
      <system-out>examined 48 applied fields</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: objects/unwritable" classname="gc-migration">
      <system-out>examined 3 updates</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: objects/restarted" classname="gc-migration">
      <system-out>examined 3 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: objects/flapping" classname="gc-migration">
      <system-out>examined 57 writes to etcd</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: nodes/drain-blocked" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: nodes/stranded" classname="gc-migration">
      <system-out>examined 4 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: traffic/lost-write" classname="gc-migration">
      <system-out>examined 59 acknowledged writes</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [local]: traffic/outage" classname="gc-migration">
      <system-out>examined 68 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]" tests="25" failures="0" errors="0" skipped="0" time="75.698" timestamp="2026-12-25T10:04:54Z">
    <properties>
      <property name="versions" value="1.33.4 1.34.3 1.33.4"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run ha-partial-rollback --from 1.33 --to 1.34 --variant two-new-leader --backend local"></property>
    </properties>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: runs as expected" classname="ha-partial-rollback" time="75.698">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: health/start" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: health/version" classname="ha-partial-rollback">
      <system-out>examined 84 processes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: health/canary" classname="ha-partial-rollback">
      <system-out>examined 9 canaries</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: health/step" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: storage/undecodable" classname="ha-partial-rollback">
      <system-out>examined 5969 reads of stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: storage/unserved" classname="ha-partial-rollback">
      <system-out>examined 2003 stored objects&#xA;warning at step 6: no API serves DeviceClass.resource.k8s.io, stored as v1beta2&#xA;DeviceClass every-resource-late&#xA;DeviceClass rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 6: no API serves ResourceClaim.resource.k8s.io, stored as v1beta2&#xA;ResourceClaim every-resource-late/kept&#xA;ResourceClaim every-resource-late/rewritten&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 6: no API serves ResourceClaimTemplate.resource.k8s.io, stored as v1beta2&#xA;ResourceClaimTemplate every-resource-late/kept&#xA;ResourceClaimTemplate every-resource-late/rewritten&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 6: no API serves ResourceSlice.resource.k8s.io, stored as v1beta2&#xA;ResourceSlice every-resource-late&#xA;ResourceSlice rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 6: no API serves VolumeAttributesClass.storage.k8s.io, stored as v1beta1&#xA;VolumeAttributesClass every-resource-late&#xA;VolumeAttributesClass rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: storage/no-namespace" classname="ha-partial-rollback">
      <system-out>examined 682 namespaced objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: storage/crd-versions" classname="ha-partial-rollback">
      <system-out>examined 14 custom objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: storage/stale" classname="ha-partial-rollback">
      <system-out>examined 2003 stored objects&#xA;note at step 6: ipaddresses.networking.k8s.io are still stored as v1; writes now use v1beta1&#xA;IPAddress 10.96.121.234&#xA;IPAddress 10.96.127.75&#xA;IPAddress 2001:db8:2a6b:b0eb:f108:7f06:ea6:1&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: storage/disagreement" classname="ha-partial-rollback">
      <system-out>examined 325 resources served by several members&#xA;note at step 4: members write ipaddresses.networking.k8s.io as v1 and as v1beta1&#xA;remedy: Bring all members to one version before migrating storage.&#xA;note at step 4: members write servicecidrs.networking.k8s.io as v1 and as v1beta1&#xA;remedy: Bring all members to one version before migrating storage.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: orphans/residue" classname="ha-partial-rollback">
      <system-out>examined 349 objects compared with the twin&#xA;warning at step 6: a fresh install lacks these objects, which step 4 made (upgrade members 1, 2 to 1.34.3)&#xA;ClusterRoleBinding system:controller:resource-claim-controller&#xA;ClusterRoleBinding system:controller:volumeattributesclass-protection-controller&#xA;ClusterRole system:controller:resource-claim-controller&#xA;ClusterRole system:controller:volumeattributesclass-protection-controller&#xA;ServiceAccount kube-system/resource-claim-controller&#xA;ServiceAccount kube-system/volumeattributesclass-protection-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.&#xA;warning at step 6: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:aggregate-to-edit create resourceclaims.resource.k8s.io, create resourceclaimtemplates.resource.k8s.io, delete resourceclaims.resource.k8s.io, delete resourceclaimtemplates.resource.k8s.io, deletecollection resourceclaims.resource.k8s.io, deletecollection resourceclaimtemplates.resource.k8s.io, patch resourceclaims.resource.k8s.io, patch resourceclaimtemplates.resource.k8s.io and 2 more&#xA;ClusterRole system:aggregate-to-view get resourceclaims.resource.k8s.io, get resourceclaims/status.resource.k8s.io, get resourceclaimtemplates.resource.k8s.io, list resourceclaims.resource.k8s.io, list resourceclaims/status.resource.k8s.io, list resourceclaimtemplates.resource.k8s.io, watch resourceclaims.resource.k8s.io, watch resourceclaims/status.resource.k8s.io and 1 more&#xA;ClusterRole system:kube-scheduler get deviceclasses.resource.k8s.io, get resourceclaims.resource.k8s.io, get resourceclaims/status.resource.k8s.io, get resourceslices.resource.k8s.io, list deviceclasses.resource.k8s.io, list resourceclaims.resource.k8s.io, list resourceclaims/status.resource.k8s.io, list resourceslices.resource.k8s.io and 9 more&#xA;ClusterRole system:monitoring get nodes/metrics&#xA;ClusterRole system:node deletecollection resourceslices.resource.k8s.io, get resourceclaims.resource.k8s.io, get serviceaccounts&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: orphans/owner" classname="ha-partial-rollback">
      <system-out>examined 91 owner references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: orphans/finalizer" classname="ha-partial-rollback">
      <system-out>examined 447 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: orphans/reference" classname="ha-partial-rollback">
      <system-out>examined 136 references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: orphans/node" classname="ha-partial-rollback">
      <system-out>examined 13 objects tied to a node</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: objects/deleted" classname="ha-partial-rollback">
      <system-out>examined 293 wanted objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: objects/field-lost" classname="ha-partial-rollback">
      <system-out>examined 5348 applied fields</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: objects/unwritable" classname="ha-partial-rollback">
      <system-out>examined 130 updates</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: objects/restarted" classname="ha-partial-rollback">
      <system-out>examined 24 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: objects/flapping" classname="ha-partial-rollback">
      <system-out>examined 349 writes to etcd</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: nodes/drain-blocked" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: nodes/stranded" classname="ha-partial-rollback">
      <system-out>examined 20 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: traffic/lost-write" classname="ha-partial-rollback">
      <system-out>examined 841 acknowledged writes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [local]: traffic/outage" classname="ha-partial-rollback">
      <system-out>examined 875 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="node-group-replacement 1.33 to 1.34 [local]" tests="25" failures="0" errors="0" skipped="0" time="38.996" timestamp="2026-12-25T10:05:30Z">
    <properties>
      <property name="versions" value="1.33.4 1.34.3"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run node-group-replacement --from 1.33 --to 1.34 --backend local"></property>
    </properties>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: runs as expected" classname="node-group-replacement" time="38.996">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: health/start" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: health/version" classname="node-group-replacement">
      <system-out>examined 35 processes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: health/canary" classname="node-group-replacement">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: health/step" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: storage/undecodable" classname="node-group-replacement">
      <system-out>examined 1356 reads of stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: storage/unserved" classname="node-group-replacement">
      <system-out>examined 1356 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: storage/no-namespace" classname="node-group-replacement">
      <system-out>examined 377 namespaced objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: storage/crd-versions" classname="node-group-replacement">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: storage/stale" classname="node-group-replacement">
      <system-out>examined 1356 stored objects&#xA;note at step 3: ipaddresses.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;IPAddress 10.96.0.1&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 3: servicecidrs.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;ServiceCIDR kubernetes&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: storage/disagreement" classname="node-group-replacement">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: orphans/residue" classname="node-group-replacement">
      <system-out>examined 239 objects compared with the twin</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: orphans/owner" classname="node-group-replacement">
      <system-out>examined 35 owner references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: orphans/finalizer" classname="node-group-replacement">
      <system-out>examined 286 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: orphans/reference" classname="node-group-replacement">
      <system-out>examined 111 references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: orphans/node" classname="node-group-replacement">
      <system-out>examined 6 objects tied to a node</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: objects/deleted" classname="node-group-replacement">
      <system-out>examined 16 wanted objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: objects/field-lost" classname="node-group-replacement">
      <system-out>examined 140 applied fields</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: objects/unwritable" classname="node-group-replacement">
      <system-out>examined 4 updates</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: objects/restarted" classname="node-group-replacement">
      <system-out>examined 9 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: objects/flapping" classname="node-group-replacement">
      <system-out>examined 165 writes to etcd</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: nodes/drain-blocked" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: nodes/stranded" classname="node-group-replacement">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: traffic/lost-write" classname="node-group-replacement">
      <system-out>examined 105 acknowledged writes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [local]: traffic/outage" classname="node-group-replacement">
      <system-out>examined 114 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="upgrade 1.33 to 1.34 [local]" tests="25" failures="0" errors="0" skipped="0" time="25.091" timestamp="2026-12-25T10:06:09Z">
    <properties>
      <property name="versions" value="1.33.4 1.34.3"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run upgrade --from 1.33 --to 1.34 --backend local"></property>
    </properties>
    <testcase name="upgrade 1.33 to 1.34 [local]: runs as expected" classname="upgrade" time="25.091">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: health/start" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: health/version" classname="upgrade">
      <system-out>examined 24 processes</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: health/canary" classname="upgrade">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: health/step" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: storage/undecodable" classname="upgrade">
      <system-out>examined 1359 reads of stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: storage/unserved" classname="upgrade">
      <system-out>examined 1359 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: storage/no-namespace" classname="upgrade">
      <system-out>examined 472 namespaced objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: storage/crd-versions" classname="upgrade">
      <system-out>examined 10 custom objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: storage/stale" classname="upgrade">
      <system-out>examined 1359 stored objects&#xA;note at step 4: ipaddresses.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;IPAddress 10.96.0.1&#xA;IPAddress 10.96.164.124&#xA;IPAddress 10.96.195.112&#xA;IPAddress 10.96.30.156&#xA;IPAddress 2001:db8:76ee:8eda:f2df:b744:6eb0:1&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: servicecidrs.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;ServiceCIDR every-resource&#xA;ServiceCIDR kubernetes&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: storage/disagreement" classname="upgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: orphans/residue" classname="upgrade">
      <system-out>examined 348 objects compared with the twin</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: orphans/owner" classname="upgrade">
      <system-out>examined 59 owner references</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: orphans/finalizer" classname="upgrade">
      <system-out>examined 428 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: orphans/reference" classname="upgrade">
      <system-out>examined 136 references</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: orphans/node" classname="upgrade">
      <system-out>examined 13 objects tied to a node</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: objects/deleted" classname="upgrade">
      <system-out>examined 247 wanted objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: objects/field-lost" classname="upgrade">
      <system-out>examined 5070 applied fields</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: objects/unwritable" classname="upgrade">
      <system-out>examined 117 updates</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: objects/restarted" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: objects/flapping" classname="upgrade">
      <system-out>examined 323 writes to etcd</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: nodes/drain-blocked" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: nodes/stranded" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: traffic/lost-write" classname="upgrade">
      <system-out>examined 63 acknowledged writes</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [local]: traffic/outage" classname="upgrade">
      <system-out>examined 72 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="downgrade 1.34 to 1.35 to 1.34 [local]" tests="25" failures="0" errors="0" skipped="0" time="54.445" timestamp="2026-12-25T10:43:04Z">
    <properties>
      <property name="versions" value="1.34.3 1.35.12 1.34.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run downgrade --from 1.34 --to 1.35 --backend local"></property>
    </properties>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: runs as expected" classname="downgrade" time="54.445">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: health/start" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: health/version" classname="downgrade">
      <system-out>examined 42 processes</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: health/canary" classname="downgrade">
      <system-out>examined 6 canaries</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: health/step" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: storage/undecodable" classname="downgrade">
      <system-out>examined 3139 reads of stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: storage/unserved" classname="downgrade">
      <system-out>examined 3139 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: storage/no-namespace" classname="downgrade">
      <system-out>examined 1199 namespaced objects</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: storage/crd-versions" classname="downgrade">
      <system-out>examined 32 custom objects</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: storage/stale" classname="downgrade">
      <system-out>examined 3139 stored objects&#xA;note at step 4: deviceclasses.resource.k8s.io are still stored as v1beta2; writes now use v1&#xA;DeviceClass every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: resourceclaims.resource.k8s.io are still stored as v1beta2; writes now use v1&#xA;ResourceClaim every-resource/kept&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: resourceclaimtemplates.resource.k8s.io are still stored as v1beta2; writes now use v1&#xA;ResourceClaimTemplate every-resource/kept&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: resourceslices.resource.k8s.io are still stored as v1beta2; writes now use v1&#xA;ResourceSlice every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: deviceclasses.resource.k8s.io are still stored as v1; writes now use v1beta2&#xA;DeviceClass every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: resourceclaims.resource.k8s.io are still stored as v1; writes now use v1beta2&#xA;ResourceClaim every-resource-late/kept&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: resourceclaimtemplates.resource.k8s.io are still stored as v1; writes now use v1beta2&#xA;ResourceClaimTemplate every-resource-late/kept&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: resourceslices.resource.k8s.io are still stored as v1; writes now use v1beta2&#xA;ResourceSlice every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: storage/disagreement" classname="downgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: orphans/residue" classname="downgrade">
      <system-out>examined 490 objects compared with the twin&#xA;warning at step 7: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:aggregate-to-edit create events.events.k8s.io, delete events.events.k8s.io, deletecollection events.events.k8s.io, patch events.events.k8s.io, update events.events.k8s.io&#xA;ClusterRole system:aggregate-to-view get events.events.k8s.io, list events.events.k8s.io, watch events.events.k8s.io&#xA;ClusterRole system:node create events.events.k8s.io, patch events.events.k8s.io, update events.events.k8s.io&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: orphans/owner" classname="downgrade">
      <system-out>examined 164 owner references</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: orphans/finalizer" classname="downgrade">
      <system-out>examined 632 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: orphans/reference" classname="downgrade">
      <system-out>examined 170 references</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: orphans/node" classname="downgrade">
      <system-out>examined 28 objects tied to a node</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: objects/deleted" classname="downgrade">
      <system-out>examined 915 wanted objects</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: objects/field-lost" classname="downgrade">
      <system-out>examined 18172 applied fields</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: objects/unwritable" classname="downgrade">
      <system-out>examined 381 updates</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: objects/restarted" classname="downgrade">
      <system-out>examined 42 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: objects/flapping" classname="downgrade">
      <system-out>examined 735 writes to etcd</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: nodes/drain-blocked" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: nodes/stranded" classname="downgrade">
      <system-out>examined 36 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: traffic/lost-write" classname="downgrade">
      <system-out>examined 144 acknowledged writes</system-out>
    </testcase>
    <testcase name="downgrade 1.34 to 1.35 to 1.34 [local]: traffic/outage" classname="downgrade">
      <system-out>examined 162 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="gc-migration 1.34 to 1.35 [local]" tests="25" failures="0" errors="0" skipped="0" time="27.247" timestamp="2026-12-25T10:43:15Z">
    <properties>
      <property name="versions" value="1.34.3 1.35.12"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run gc-migration --from 1.34 --to 1.35 --backend local"></property>
    </properties>
    <testcase name="gc-migration 1.34 to 1.35 [local]: runs as expected" classname="gc-migration" time="27.247">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: health/start" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: health/version" classname="gc-migration">
      <system-out>examined 30 processes</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: health/canary" classname="gc-migration">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: health/step" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: storage/undecodable" classname="gc-migration">
      <system-out>examined 1244 reads of stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: storage/unserved" classname="gc-migration">
      <system-out>examined 1244 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: storage/no-namespace" classname="gc-migration">
      <system-out>examined 356 namespaced objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: storage/crd-versions" classname="gc-migration">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: storage/stale" classname="gc-migration">
      <system-out>examined 1244 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: storage/disagreement" classname="gc-migration">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: orphans/residue" classname="gc-migration">
      <system-out>examined 232 objects compared with the twin&#xA;warning at step 4: these roles and bindings grant more than in a fresh install&#xA;Role kube-system/system::leader-locking-kube-controller-manager get configmaps named kube-controller-manager, update configmaps named kube-controller-manager, watch configmaps&#xA;Role kube-system/system::leader-locking-kube-scheduler get configmaps named kube-scheduler, update configmaps named kube-scheduler, watch configmaps&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: orphans/owner" classname="gc-migration">
      <system-out>examined 22 owner references</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: orphans/finalizer" classname="gc-migration">
      <system-out>examined 253 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: orphans/reference" classname="gc-migration">
      <system-out>examined 104 references</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: orphans/node" classname="gc-migration">
      <system-out>examined 3 objects tied to a node</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: objects/deleted" classname="gc-migration">
      <system-out>examined 14 wanted objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: objects/field-lost" classname="gc-migration">
      <system-out>examined 48 applied fields</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: objects/unwritable" classname="gc-migration">
      <system-out>examined 3 updates</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: objects/restarted" classname="gc-migration">
      <system-out>examined 3 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: objects/flapping" classname="gc-migration">
      <system-out>examined 47 writes to etcd</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: nodes/drain-blocked" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: nodes/stranded" classname="gc-migration">
      <system-out>examined 4 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: traffic/lost-write" classname="gc-migration">
      <system-out>examined 66 acknowledged writes</system-out>
    </testcase>
    <testcase name="gc-migration 1.34 to 1.35 [local]: traffic/outage" classname="gc-migration">
      <system-out>examined 75 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]" tests="25" failures="0" errors="0" skipped="0" time="72.652" timestamp="2026-12-25T10:43:43Z">
    <properties>
      <property name="versions" value="1.34.3 1.35.12 1.34.3"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run ha-partial-rollback --from 1.34 --to 1.35 --variant two-new-leader --backend local"></property>
    </properties>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: runs as expected" classname="ha-partial-rollback" time="72.652">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: health/start" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: health/version" classname="ha-partial-rollback">
      <system-out>examined 84 processes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: health/canary" classname="ha-partial-rollback">
      <system-out>examined 9 canaries</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: health/step" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: storage/undecodable" classname="ha-partial-rollback">
      <system-out>examined 6009 reads of stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: storage/unserved" classname="ha-partial-rollback">
      <system-out>examined 2003 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: storage/no-namespace" classname="ha-partial-rollback">
      <system-out>examined 681 namespaced objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: storage/crd-versions" classname="ha-partial-rollback">
      <system-out>examined 14 custom objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: storage/stale" classname="ha-partial-rollback">
      <system-out>examined 2003 stored objects&#xA;note at step 6: deviceclasses.resource.k8s.io are still stored as v1; writes now use v1beta2&#xA;DeviceClass every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 6: resourceclaims.resource.k8s.io are still stored as v1; writes now use v1beta2&#xA;ResourceClaim every-resource-late/kept&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 6: resourceclaimtemplates.resource.k8s.io are still stored as v1; writes now use v1beta2&#xA;ResourceClaimTemplate every-resource-late/kept&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 6: resourceslices.resource.k8s.io are still stored as v1; writes now use v1beta2&#xA;ResourceSlice every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: storage/disagreement" classname="ha-partial-rollback">
      <system-out>examined 345 resources served by several members&#xA;note at step 4: members write deviceclasses.resource.k8s.io as v1 and as v1beta2&#xA;remedy: Bring all members to one version before migrating storage.&#xA;note at step 4: members write resourceclaims.resource.k8s.io as v1 and as v1beta2&#xA;remedy: Bring all members to one version before migrating storage.&#xA;note at step 4: members write resourceclaimtemplates.resource.k8s.io as v1 and as v1beta2&#xA;remedy: Bring all members to one version before migrating storage.&#xA;note at step 4: members write resourceslices.resource.k8s.io as v1 and as v1beta2&#xA;remedy: Bring all members to one version before migrating storage.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: orphans/residue" classname="ha-partial-rollback">
      <system-out>examined 358 objects compared with the twin&#xA;warning at step 6: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:aggregate-to-edit create events.events.k8s.io, delete events.events.k8s.io, deletecollection events.events.k8s.io, patch events.events.k8s.io, update events.events.k8s.io&#xA;ClusterRole system:aggregate-to-view get events.events.k8s.io, list events.events.k8s.io, watch events.events.k8s.io&#xA;ClusterRole system:node create events.events.k8s.io, patch events.events.k8s.io, update events.events.k8s.io&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: orphans/owner" classname="ha-partial-rollback">
      <system-out>examined 84 owner references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: orphans/finalizer" classname="ha-partial-rollback">
      <system-out>examined 439 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: orphans/reference" classname="ha-partial-rollback">
      <system-out>examined 136 references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: orphans/node" classname="ha-partial-rollback">
      <system-out>examined 15 objects tied to a node</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: objects/deleted" classname="ha-partial-rollback">
      <system-out>examined 293 wanted objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: objects/field-lost" classname="ha-partial-rollback">
      <system-out>examined 5430 applied fields</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: objects/unwritable" classname="ha-partial-rollback">
      <system-out>examined 140 updates</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: objects/restarted" classname="ha-partial-rollback">
      <system-out>examined 24 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: objects/flapping" classname="ha-partial-rollback">
      <system-out>examined 336 writes to etcd</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: nodes/drain-blocked" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: nodes/stranded" classname="ha-partial-rollback">
      <system-out>examined 20 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: traffic/lost-write" classname="ha-partial-rollback">
      <system-out>examined 764 acknowledged writes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.34 to 1.35 to 1.34 [local]: traffic/outage" classname="ha-partial-rollback">
      <system-out>examined 799 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="node-group-replacement 1.34 to 1.35 [local]" tests="25" failures="0" errors="0" skipped="0" time="32.824" timestamp="2026-12-25T10:43:58Z">
    <properties>
      <property name="versions" value="1.34.3 1.35.12"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run node-group-replacement --from 1.34 --to 1.35 --backend local"></property>
    </properties>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: runs as expected" classname="node-group-replacement" time="32.824">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: health/start" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: health/version" classname="node-group-replacement">
      <system-out>examined 35 processes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: health/canary" classname="node-group-replacement">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: health/step" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: storage/undecodable" classname="node-group-replacement">
      <system-out>examined 1361 reads of stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: storage/unserved" classname="node-group-replacement">
      <system-out>examined 1361 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: storage/no-namespace" classname="node-group-replacement">
      <system-out>examined 379 namespaced objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: storage/crd-versions" classname="node-group-replacement">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: storage/stale" classname="node-group-replacement">
      <system-out>examined 1361 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: storage/disagreement" classname="node-group-replacement">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: orphans/residue" classname="node-group-replacement">
      <system-out>examined 239 objects compared with the twin&#xA;warning at step 3: these roles and bindings grant more than in a fresh install&#xA;Role kube-system/system::leader-locking-kube-controller-manager get configmaps named kube-controller-manager, update configmaps named kube-controller-manager, watch configmaps&#xA;Role kube-system/system::leader-locking-kube-scheduler get configmaps named kube-scheduler, update configmaps named kube-scheduler, watch configmaps&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: orphans/owner" classname="node-group-replacement">
      <system-out>examined 34 owner references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: orphans/finalizer" classname="node-group-replacement">
      <system-out>examined 286 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: orphans/reference" classname="node-group-replacement">
      <system-out>examined 111 references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: orphans/node" classname="node-group-replacement">
      <system-out>examined 6 objects tied to a node</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: objects/deleted" classname="node-group-replacement">
      <system-out>examined 16 wanted objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: objects/field-lost" classname="node-group-replacement">
      <system-out>examined 140 applied fields</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: objects/unwritable" classname="node-group-replacement">
      <system-out>examined 4 updates</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: objects/restarted" classname="node-group-replacement">
      <system-out>examined 7 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: objects/flapping" classname="node-group-replacement">
      <system-out>examined 158 writes to etcd</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: nodes/drain-blocked" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: nodes/stranded" classname="node-group-replacement">
      <system-out>examined 11 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: traffic/lost-write" classname="node-group-replacement">
      <system-out>examined 80 acknowledged writes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.34 to 1.35 [local]: traffic/outage" classname="node-group-replacement">
      <system-out>examined 89 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="upgrade 1.34 to 1.35 [local]" tests="25" failures="0" errors="0" skipped="0" time="29.342" timestamp="2026-12-25T10:44:32Z">
    <properties>
      <property name="versions" value="1.34.3 1.35.12"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run upgrade --from 1.34 --to 1.35 --backend local"></property>
    </properties>
    <testcase name="upgrade 1.34 to 1.35 [local]: runs as expected" classname="upgrade" time="29.342">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: health/start" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: health/version" classname="upgrade">
      <system-out>examined 24 processes</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: health/canary" classname="upgrade">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: health/step" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: storage/undecodable" classname="upgrade">
      <system-out>examined 1395 reads of stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: storage/unserved" classname="upgrade">
      <system-out>examined 1395 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: storage/no-namespace" classname="upgrade">
      <system-out>examined 483 namespaced objects</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: storage/crd-versions" classname="upgrade">
      <system-out>examined 10 custom objects</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: storage/stale" classname="upgrade">
      <system-out>examined 1395 stored objects&#xA;note at step 4: deviceclasses.resource.k8s.io are still stored as v1beta2; writes now use v1&#xA;DeviceClass every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: resourceclaims.resource.k8s.io are still stored as v1beta2; writes now use v1&#xA;ResourceClaim every-resource/kept&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: resourceclaimtemplates.resource.k8s.io are still stored as v1beta2; writes now use v1&#xA;ResourceClaimTemplate every-resource/kept&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: resourceslices.resource.k8s.io are still stored as v1beta2; writes now use v1&#xA;ResourceSlice every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: storage/disagreement" classname="upgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: orphans/residue" classname="upgrade">
      <system-out>examined 358 objects compared with the twin&#xA;warning at step 4: these roles and bindings grant more than in a fresh install&#xA;Role kube-system/system::leader-locking-kube-controller-manager get configmaps named kube-controller-manager, update configmaps named kube-controller-manager, watch configmaps&#xA;Role kube-system/system::leader-locking-kube-scheduler get configmaps named kube-scheduler, update configmaps named kube-scheduler, watch configmaps&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: orphans/owner" classname="upgrade">
      <system-out>examined 56 owner references</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: orphans/finalizer" classname="upgrade">
      <system-out>examined 436 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: orphans/reference" classname="upgrade">
      <system-out>examined 136 references</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: orphans/node" classname="upgrade">
      <system-out>examined 15 objects tied to a node</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: objects/deleted" classname="upgrade">
      <system-out>examined 267 wanted objects</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: objects/field-lost" classname="upgrade">
      <system-out>examined 5234 applied fields</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: objects/unwritable" classname="upgrade">
      <system-out>examined 127 updates</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: objects/restarted" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: objects/flapping" classname="upgrade">
      <system-out>examined 336 writes to etcd</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: nodes/drain-blocked" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: nodes/stranded" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: traffic/lost-write" classname="upgrade">
      <system-out>examined 68 acknowledged writes</system-out>
    </testcase>
    <testcase name="upgrade 1.34 to 1.35 [local]: traffic/outage" classname="upgrade">
      <system-out>examined 78 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="downgrade 1.35 to 1.36 to 1.35 [local]" tests="25" failures="0" errors="0" skipped="0" time="54.778" timestamp="2026-12-25T10:44:56Z">
    <properties>
      <property name="versions" value="1.35.12 1.36.8 1.35.12"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run downgrade --from 1.35 --to 1.36 --backend local"></property>
    </properties>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: runs as expected" classname="downgrade" time="54.778">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: health/start" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: health/version" classname="downgrade">
      <system-out>examined 42 processes</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: health/canary" classname="downgrade">
      <system-out>examined 6 canaries</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: health/step" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: storage/undecodable" classname="downgrade">
      <system-out>examined 3165 reads of stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: storage/unserved" classname="downgrade">
      <system-out>examined 3169 stored objects&#xA;warning at step 7: no API serves MutatingAdmissionPolicy.admissionregistration.k8s.io, stored as v1beta1&#xA;MutatingAdmissionPolicy every-resource-late&#xA;MutatingAdmissionPolicy rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 7: no API serves MutatingAdmissionPolicyBinding.admissionregistration.k8s.io, stored as v1beta1&#xA;MutatingAdmissionPolicyBinding every-resource-late&#xA;MutatingAdmissionPolicyBinding rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: storage/no-namespace" classname="downgrade">
      <system-out>examined 1203 namespaced objects</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: storage/crd-versions" classname="downgrade">
      <system-out>examined 32 custom objects</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: storage/stale" classname="downgrade">
      <system-out>examined 3169 stored objects&#xA;note at step 4: volumeattributesclasses.storage.k8s.io are still stored as v1beta1; writes now use v1&#xA;VolumeAttributesClass every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: volumeattributesclasses.storage.k8s.io are still stored as v1; writes now use v1beta1&#xA;VolumeAttributesClass every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: storage/disagreement" classname="downgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: orphans/residue" classname="downgrade">
      <system-out>examined 493 objects compared with the twin&#xA;warning at step 7: a fresh install lacks these objects, which step 4 made (upgrade to 1.36.8)&#xA;ClusterRoleBinding system:controller:device-taint-eviction-controller&#xA;ClusterRole system:controller:device-taint-eviction-controller&#xA;ServiceAccount kube-system/device-taint-eviction-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.&#xA;warning at step 7: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:pvc-protection-controller update persistentvolumeclaims/status&#xA;ClusterRole system:controller:resource-claim-controller patch resourceclaims/binding.resource.k8s.io, update resourceclaims/binding.resource.k8s.io&#xA;ClusterRole system:kube-scheduler create resourceclaims.resource.k8s.io, delete resourceclaims.resource.k8s.io, patch resourceclaims/binding.resource.k8s.io, update resourceclaims/binding.resource.k8s.io&#xA;ClusterRole system:monitoring get /flagz, get /statusz&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: orphans/owner" classname="downgrade">
      <system-out>examined 164 owner references</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: orphans/finalizer" classname="downgrade">
      <system-out>examined 644 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: orphans/reference" classname="downgrade">
      <system-out>examined 172 references</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: orphans/node" classname="downgrade">
      <system-out>examined 28 objects tied to a node</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: objects/deleted" classname="downgrade">
      <system-out>examined 923 wanted objects</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: objects/field-lost" classname="downgrade">
      <system-out>examined 18226 applied fields</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: objects/unwritable" classname="downgrade">
      <system-out>examined 381 updates</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: objects/restarted" classname="downgrade">
      <system-out>examined 42 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: objects/flapping" classname="downgrade">
      <system-out>examined 709 writes to etcd</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: nodes/drain-blocked" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: nodes/stranded" classname="downgrade">
      <system-out>examined 36 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: traffic/lost-write" classname="downgrade">
      <system-out>examined 150 acknowledged writes</system-out>
    </testcase>
    <testcase name="downgrade 1.35 to 1.36 to 1.35 [local]: traffic/outage" classname="downgrade">
      <system-out>examined 168 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="gc-migration 1.35 to 1.36 [local]" tests="25" failures="0" errors="0" skipped="0" time="28.054" timestamp="2026-12-25T10:45:01Z">
    <properties>
      <property name="versions" value="1.35.12 1.36.8"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run gc-migration --from 1.35 --to 1.36 --backend local"></property>
    </properties>
    <testcase name="gc-migration 1.35 to 1.36 [local]: runs as expected" classname="gc-migration" time="28.054">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: health/start" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: health/version" classname="gc-migration">
      <system-out>examined 30 processes</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: health/canary" classname="gc-migration">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: health/step" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: storage/undecodable" classname="gc-migration">
      <system-out>examined 1250 reads of stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: storage/unserved" classname="gc-migration">
      <system-out>examined 1250 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: storage/no-namespace" classname="gc-migration">
      <system-out>examined 358 namespaced objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: storage/crd-versions" classname="gc-migration">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: storage/stale" classname="gc-migration">
      <system-out>examined 1250 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: storage/disagreement" classname="gc-migration">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: orphans/residue" classname="gc-migration">
      <system-out>examined 235 objects compared with the twin&#xA;warning at step 4: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:expand-controller get services&#xA;ClusterRole system:controller:persistent-volume-binder get services&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: orphans/owner" classname="gc-migration">
      <system-out>examined 22 owner references</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: orphans/finalizer" classname="gc-migration">
      <system-out>examined 256 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: orphans/reference" classname="gc-migration">
      <system-out>examined 106 references</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: orphans/node" classname="gc-migration">
      <system-out>examined 3 objects tied to a node</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: objects/deleted" classname="gc-migration">
      <system-out>examined 14 wanted objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: objects/field-lost" classname="gc-migration">
      <system-out>examined 48 applied fields</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: objects/unwritable" classname="gc-migration">
      <system-out>examined 3 updates</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: objects/restarted" classname="gc-migration">
      <system-out>examined 3 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: objects/flapping" classname="gc-migration">
      <system-out>examined 44 writes to etcd</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: nodes/drain-blocked" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: nodes/stranded" classname="gc-migration">
      <system-out>examined 4 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: traffic/lost-write" classname="gc-migration">
      <system-out>examined 66 acknowledged writes</system-out>
    </testcase>
    <testcase name="gc-migration 1.35 to 1.36 [local]: traffic/outage" classname="gc-migration">
      <system-out>examined 75 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]" tests="25" failures="0" errors="0" skipped="0" time="87.578" timestamp="2026-12-25T10:45:30Z">
    <properties>
      <property name="versions" value="1.35.12 1.36.8 1.35.12"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run ha-partial-rollback --from 1.35 --to 1.36 --variant two-new-leader --backend local"></property>
    </properties>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: runs as expected" classname="ha-partial-rollback" time="87.578">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: health/start" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: health/version" classname="ha-partial-rollback">
      <system-out>examined 84 processes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: health/canary" classname="ha-partial-rollback">
      <system-out>examined 9 canaries</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: health/step" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: storage/undecodable" classname="ha-partial-rollback">
      <system-out>examined 6056 reads of stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: storage/unserved" classname="ha-partial-rollback">
      <system-out>examined 2024 stored objects&#xA;warning at step 6: no API serves MutatingAdmissionPolicy.admissionregistration.k8s.io, stored as v1beta1&#xA;MutatingAdmissionPolicy every-resource-late&#xA;MutatingAdmissionPolicy rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 6: no API serves MutatingAdmissionPolicyBinding.admissionregistration.k8s.io, stored as v1beta1&#xA;MutatingAdmissionPolicyBinding every-resource-late&#xA;MutatingAdmissionPolicyBinding rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: storage/no-namespace" classname="ha-partial-rollback">
      <system-out>examined 684 namespaced objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: storage/crd-versions" classname="ha-partial-rollback">
      <system-out>examined 14 custom objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: storage/stale" classname="ha-partial-rollback">
      <system-out>examined 2024 stored objects&#xA;note at step 6: volumeattributesclasses.storage.k8s.io are still stored as v1; writes now use v1beta1&#xA;VolumeAttributesClass every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: storage/disagreement" classname="ha-partial-rollback">
      <system-out>examined 349 resources served by several members&#xA;note at step 4: members write volumeattributesclasses.storage.k8s.io as v1 and as v1beta1&#xA;remedy: Bring all members to one version before migrating storage.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: orphans/residue" classname="ha-partial-rollback">
      <system-out>examined 361 objects compared with the twin&#xA;warning at step 6: a fresh install lacks these objects, which step 4 made (upgrade members 1, 2 to 1.36.8)&#xA;ClusterRoleBinding system:controller:device-taint-eviction-controller&#xA;ClusterRole system:controller:device-taint-eviction-controller&#xA;ServiceAccount kube-system/device-taint-eviction-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.&#xA;warning at step 6: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:pvc-protection-controller update persistentvolumeclaims/status&#xA;ClusterRole system:controller:resource-claim-controller patch resourceclaims/binding.resource.k8s.io, update resourceclaims/binding.resource.k8s.io&#xA;ClusterRole system:kube-scheduler create resourceclaims.resource.k8s.io, delete resourceclaims.resource.k8s.io, patch resourceclaims/binding.resource.k8s.io, update resourceclaims/binding.resource.k8s.io&#xA;ClusterRole system:monitoring get /flagz, get /statusz&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: orphans/owner" classname="ha-partial-rollback">
      <system-out>examined 84 owner references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: orphans/finalizer" classname="ha-partial-rollback">
      <system-out>examined 448 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: orphans/reference" classname="ha-partial-rollback">
      <system-out>examined 138 references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: orphans/node" classname="ha-partial-rollback">
      <system-out>examined 15 objects tied to a node</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: objects/deleted" classname="ha-partial-rollback">
      <system-out>examined 301 wanted objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: objects/field-lost" classname="ha-partial-rollback">
      <system-out>examined 5484 applied fields</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: objects/unwritable" classname="ha-partial-rollback">
      <system-out>examined 140 updates</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: objects/restarted" classname="ha-partial-rollback">
      <system-out>examined 24 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: objects/flapping" classname="ha-partial-rollback">
      <system-out>examined 331 writes to etcd</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: nodes/drain-blocked" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: nodes/stranded" classname="ha-partial-rollback">
      <system-out>examined 20 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: traffic/lost-write" classname="ha-partial-rollback">
      <system-out>examined 926 acknowledged writes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.35 to 1.36 to 1.35 [local]: traffic/outage" classname="ha-partial-rollback">
      <system-out>examined 964 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="node-group-replacement 1.35 to 1.36 [local]" tests="25" failures="0" errors="0" skipped="0" time="41.177" timestamp="2026-12-25T10:45:51Z">
    <properties>
      <property name="versions" value="1.35.12 1.36.8"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run node-group-replacement --from 1.35 --to 1.36 --backend local"></property>
    </properties>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: runs as expected" classname="node-group-replacement" time="41.177">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: health/start" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: health/version" classname="node-group-replacement">
      <system-out>examined 35 processes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: health/canary" classname="node-group-replacement">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: health/step" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: storage/undecodable" classname="node-group-replacement">
      <system-out>examined 1374 reads of stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: storage/unserved" classname="node-group-replacement">
      <system-out>examined 1374 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: storage/no-namespace" classname="node-group-replacement">
      <system-out>examined 384 namespaced objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: storage/crd-versions" classname="node-group-replacement">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: storage/stale" classname="node-group-replacement">
      <system-out>examined 1374 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: storage/disagreement" classname="node-group-replacement">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: orphans/residue" classname="node-group-replacement">
      <system-out>examined 242 objects compared with the twin&#xA;warning at step 3: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:expand-controller get services&#xA;ClusterRole system:controller:persistent-volume-binder get services&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: orphans/owner" classname="node-group-replacement">
      <system-out>examined 35 owner references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: orphans/finalizer" classname="node-group-replacement">
      <system-out>examined 289 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: orphans/reference" classname="node-group-replacement">
      <system-out>examined 113 references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: orphans/node" classname="node-group-replacement">
      <system-out>examined 6 objects tied to a node</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: objects/deleted" classname="node-group-replacement">
      <system-out>examined 16 wanted objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: objects/field-lost" classname="node-group-replacement">
      <system-out>examined 140 applied fields</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: objects/unwritable" classname="node-group-replacement">
      <system-out>examined 4 updates</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: objects/restarted" classname="node-group-replacement">
      <system-out>examined 9 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: objects/flapping" classname="node-group-replacement">
      <system-out>examined 157 writes to etcd</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: nodes/drain-blocked" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: nodes/stranded" classname="node-group-replacement">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: traffic/lost-write" classname="node-group-replacement">
      <system-out>examined 106 acknowledged writes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.35 to 1.36 [local]: traffic/outage" classname="node-group-replacement">
      <system-out>examined 114 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="upgrade 1.35 to 1.36 [local]" tests="25" failures="0" errors="0" skipped="0" time="32.896" timestamp="2026-12-25T10:46:33Z">
    <properties>
      <property name="versions" value="1.35.12 1.36.8"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run upgrade --from 1.35 --to 1.36 --backend local"></property>
    </properties>
    <testcase name="upgrade 1.35 to 1.36 [local]: runs as expected" classname="upgrade" time="32.896">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: health/start" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: health/version" classname="upgrade">
      <system-out>examined 24 processes</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: health/canary" classname="upgrade">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: health/step" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: storage/undecodable" classname="upgrade">
      <system-out>examined 1394 reads of stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: storage/unserved" classname="upgrade">
      <system-out>examined 1394 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: storage/no-namespace" classname="upgrade">
      <system-out>examined 484 namespaced objects</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: storage/crd-versions" classname="upgrade">
      <system-out>examined 10 custom objects</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: storage/stale" classname="upgrade">
      <system-out>examined 1394 stored objects&#xA;note at step 4: volumeattributesclasses.storage.k8s.io are still stored as v1beta1; writes now use v1&#xA;VolumeAttributesClass every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: storage/disagreement" classname="upgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: orphans/residue" classname="upgrade">
      <system-out>examined 361 objects compared with the twin&#xA;warning at step 4: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:expand-controller get services&#xA;ClusterRole system:controller:persistent-volume-binder get services&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: orphans/owner" classname="upgrade">
      <system-out>examined 56 owner references</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: orphans/finalizer" classname="upgrade">
      <system-out>examined 438 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: orphans/reference" classname="upgrade">
      <system-out>examined 138 references</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: orphans/node" classname="upgrade">
      <system-out>examined 15 objects tied to a node</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: objects/deleted" classname="upgrade">
      <system-out>examined 267 wanted objects</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: objects/field-lost" classname="upgrade">
      <system-out>examined 5234 applied fields</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: objects/unwritable" classname="upgrade">
      <system-out>examined 127 updates</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: objects/restarted" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: objects/flapping" classname="upgrade">
      <system-out>examined 329 writes to etcd</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: nodes/drain-blocked" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: nodes/stranded" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: traffic/lost-write" classname="upgrade">
      <system-out>examined 75 acknowledged writes</system-out>
    </testcase>
    <testcase name="upgrade 1.35 to 1.36 [local]: traffic/outage" classname="upgrade">
      <system-out>examined 84 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="downgrade 1.36 to 1.37 to 1.36 [local]" tests="25" failures="0" errors="0" skipped="0" time="56.841" timestamp="2026-12-25T10:46:58Z">
    <properties>
      <property name="versions" value="1.36.8 1.37.3 1.36.8"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run downgrade --from 1.36 --to 1.37 --backend local"></property>
    </properties>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: runs as expected" classname="downgrade" time="56.841">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: health/start" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: health/version" classname="downgrade">
      <system-out>examined 42 processes</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: health/canary" classname="downgrade">
      <system-out>examined 6 canaries</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: health/step" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: storage/undecodable" classname="downgrade">
      <system-out>examined 3249 reads of stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: storage/unserved" classname="downgrade">
      <system-out>examined 3258 stored objects&#xA;warning at step 7: no API serves ClusterTrustBundle.certificates.k8s.io, stored as v1beta1&#xA;ClusterTrustBundle kubernetes.io:kube-apiserver-serving:f85e4b8f18fbfb2805220500&#xA;ClusterTrustBundle switchback.test:nobody:every-resource-late&#xA;ClusterTrustBundle switchback.test:nobody:rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 7: no API serves DeviceTaintRule.resource.k8s.io, stored as v1beta2&#xA;DeviceTaintRule every-resource-late&#xA;DeviceTaintRule rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 7: no API serves PodCertificateRequest.certificates.k8s.io, stored as v1beta1&#xA;PodCertificateRequest every-resource-late/kept&#xA;PodCertificateRequest every-resource-late/rewritten&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 7: no API serves StorageVersionMigration.storagemigration.k8s.io, stored as v1beta1&#xA;StorageVersionMigration every-resource-late&#xA;StorageVersionMigration rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: storage/no-namespace" classname="downgrade">
      <system-out>examined 1222 namespaced objects</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: storage/crd-versions" classname="downgrade">
      <system-out>examined 32 custom objects</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: storage/stale" classname="downgrade">
      <system-out>examined 3258 stored objects&#xA;note at step 4: mutatingadmissionpolicies.admissionregistration.k8s.io are still stored as v1beta1; writes now use v1&#xA;MutatingAdmissionPolicy every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: mutatingadmissionpolicybindings.admissionregistration.k8s.io are still stored as v1beta1; writes now use v1&#xA;MutatingAdmissionPolicyBinding every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: mutatingadmissionpolicies.admissionregistration.k8s.io are still stored as v1; writes now use v1beta1&#xA;MutatingAdmissionPolicy every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 7: mutatingadmissionpolicybindings.admissionregistration.k8s.io are still stored as v1; writes now use v1beta1&#xA;MutatingAdmissionPolicyBinding every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: storage/disagreement" classname="downgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: orphans/residue" classname="downgrade">
      <system-out>examined 512 objects compared with the twin&#xA;warning at step 7: a fresh install lacks these objects, which step 4 made (upgrade to 1.37.3)&#xA;ClusterRoleBinding system:cluster-trust-bundle-discovery&#xA;ClusterRoleBinding system:controller:kube-apiserver-serving-clustertrustbundle-publisher&#xA;ClusterRoleBinding system:controller:podcertificaterequestcleaner&#xA;ClusterRoleBinding system:controller:storage-version-migrator-controller&#xA;ClusterRole system:cluster-trust-bundle-discovery&#xA;ClusterRole system:controller:kube-apiserver-serving-clustertrustbundle-publisher&#xA;ClusterRole system:controller:podcertificaterequestcleaner&#xA;ClusterRole system:controller:storage-version-migrator-controller&#xA;ServiceAccount kube-system/kube-apiserver-serving-clustertrustbundle-publisher&#xA;ServiceAccount kube-system/podcertificaterequestcleaner&#xA;ServiceAccount kube-system/storage-version-migrator-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.&#xA;warning at step 7: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:device-taint-eviction-controller get devicetaintrules.resource.k8s.io, list devicetaintrules.resource.k8s.io, patch devicetaintrules/status.resource.k8s.io, update devicetaintrules/status.resource.k8s.io, watch devicetaintrules.resource.k8s.io&#xA;ClusterRole system:controller:node-controller get leases.coordination.k8s.io, list leases.coordination.k8s.io, watch leases.coordination.k8s.io&#xA;ClusterRole system:kube-scheduler get devicetaintrules.resource.k8s.io, list devicetaintrules.resource.k8s.io, watch devicetaintrules.resource.k8s.io&#xA;ClusterRole system:node create podcertificaterequests.certificates.k8s.io, get clustertrustbundles.certificates.k8s.io, get podcertificaterequests.certificates.k8s.io, list clustertrustbundles.certificates.k8s.io, list podcertificaterequests.certificates.k8s.io, watch clustertrustbundles.certificates.k8s.io, watch podcertificaterequests.certificates.k8s.io&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: orphans/owner" classname="downgrade">
      <system-out>examined 164 owner references</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: orphans/finalizer" classname="downgrade">
      <system-out>examined 664 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: orphans/reference" classname="downgrade">
      <system-out>examined 183 references</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: orphans/node" classname="downgrade">
      <system-out>examined 28 objects tied to a node</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: objects/deleted" classname="downgrade">
      <system-out>examined 959 wanted objects</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: objects/field-lost" classname="downgrade">
      <system-out>examined 18596 applied fields</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: objects/unwritable" classname="downgrade">
      <system-out>examined 393 updates</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: objects/restarted" classname="downgrade">
      <system-out>examined 42 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: objects/flapping" classname="downgrade">
      <system-out>examined 757 writes to etcd</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: nodes/drain-blocked" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: nodes/stranded" classname="downgrade">
      <system-out>examined 36 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: traffic/lost-write" classname="downgrade">
      <system-out>examined 148 acknowledged writes</system-out>
    </testcase>
    <testcase name="downgrade 1.36 to 1.37 to 1.36 [local]: traffic/outage" classname="downgrade">
      <system-out>examined 166 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="gc-migration 1.36 to 1.37 [local]" tests="25" failures="0" errors="0" skipped="0" time="27.461" timestamp="2026-12-25T10:47:06Z">
    <properties>
      <property name="versions" value="1.36.8 1.37.3"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run gc-migration --from 1.36 --to 1.37 --backend local"></property>
    </properties>
    <testcase name="gc-migration 1.36 to 1.37 [local]: runs as expected" classname="gc-migration" time="27.461">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: health/start" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: health/version" classname="gc-migration">
      <system-out>examined 30 processes</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: health/canary" classname="gc-migration">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: health/step" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: storage/undecodable" classname="gc-migration">
      <system-out>examined 1285 reads of stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: storage/unserved" classname="gc-migration">
      <system-out>examined 1285 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: storage/no-namespace" classname="gc-migration">
      <system-out>examined 367 namespaced objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: storage/crd-versions" classname="gc-migration">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: storage/stale" classname="gc-migration">
      <system-out>examined 1285 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: storage/disagreement" classname="gc-migration">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: orphans/residue" classname="gc-migration">
      <system-out>examined 248 objects compared with the twin</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: orphans/owner" classname="gc-migration">
      <system-out>examined 22 owner references</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: orphans/finalizer" classname="gc-migration">
      <system-out>examined 269 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: orphans/reference" classname="gc-migration">
      <system-out>examined 113 references</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: orphans/node" classname="gc-migration">
      <system-out>examined 3 objects tied to a node</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: objects/deleted" classname="gc-migration">
      <system-out>examined 14 wanted objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: objects/field-lost" classname="gc-migration">
      <system-out>examined 48 applied fields</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: objects/unwritable" classname="gc-migration">
      <system-out>examined 3 updates</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: objects/restarted" classname="gc-migration">
      <system-out>examined 3 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: objects/flapping" classname="gc-migration">
      <system-out>examined 52 writes to etcd</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: nodes/drain-blocked" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: nodes/stranded" classname="gc-migration">
      <system-out>examined 4 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: traffic/lost-write" classname="gc-migration">
      <system-out>examined 63 acknowledged writes</system-out>
    </testcase>
    <testcase name="gc-migration 1.36 to 1.37 [local]: traffic/outage" classname="gc-migration">
      <system-out>examined 72 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]" tests="25" failures="0" errors="0" skipped="0" time="84.564" timestamp="2026-12-25T10:47:34Z">
    <properties>
      <property name="versions" value="1.36.8 1.37.3 1.36.8"></property>
      <property name="verdict" value="warn"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run ha-partial-rollback --from 1.36 --to 1.37 --variant two-new-leader --backend local"></property>
    </properties>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: runs as expected" classname="ha-partial-rollback" time="84.564">
      <system-out>verdict: warn</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: health/start" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: health/version" classname="ha-partial-rollback">
      <system-out>examined 84 processes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: health/canary" classname="ha-partial-rollback">
      <system-out>examined 9 canaries</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: health/step" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: storage/undecodable" classname="ha-partial-rollback">
      <system-out>examined 6224 reads of stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: storage/unserved" classname="ha-partial-rollback">
      <system-out>examined 2087 stored objects&#xA;warning at step 6: no API serves ClusterTrustBundle.certificates.k8s.io, stored as v1beta1&#xA;ClusterTrustBundle kubernetes.io:kube-apiserver-serving:447263a8bdf4b3a107fcf542&#xA;ClusterTrustBundle switchback.test:nobody:every-resource-late&#xA;ClusterTrustBundle switchback.test:nobody:rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 6: no API serves DeviceTaintRule.resource.k8s.io, stored as v1beta2&#xA;DeviceTaintRule every-resource-late&#xA;DeviceTaintRule rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 6: no API serves PodCertificateRequest.certificates.k8s.io, stored as v1beta1&#xA;PodCertificateRequest every-resource-late/kept&#xA;PodCertificateRequest every-resource-late/rewritten&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.&#xA;warning at step 6: no API serves StorageVersionMigration.storagemigration.k8s.io, stored as v1beta1&#xA;StorageVersionMigration every-resource-late&#xA;StorageVersionMigration rewritten-every-resource-late&#xA;remedy: Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: storage/no-namespace" classname="ha-partial-rollback">
      <system-out>examined 700 namespaced objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: storage/crd-versions" classname="ha-partial-rollback">
      <system-out>examined 14 custom objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: storage/stale" classname="ha-partial-rollback">
      <system-out>examined 2087 stored objects&#xA;note at step 6: mutatingadmissionpolicies.admissionregistration.k8s.io are still stored as v1; writes now use v1beta1&#xA;MutatingAdmissionPolicy every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 6: mutatingadmissionpolicybindings.admissionregistration.k8s.io are still stored as v1; writes now use v1beta1&#xA;MutatingAdmissionPolicyBinding every-resource-late&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: storage/disagreement" classname="ha-partial-rollback">
      <system-out>examined 365 resources served by several members&#xA;note at step 4: members write mutatingadmissionpolicies.admissionregistration.k8s.io as v1 and as v1beta1&#xA;remedy: Bring all members to one version before migrating storage.&#xA;note at step 4: members write mutatingadmissionpolicybindings.admissionregistration.k8s.io as v1 and as v1beta1&#xA;remedy: Bring all members to one version before migrating storage.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: orphans/residue" classname="ha-partial-rollback">
      <system-out>examined 376 objects compared with the twin&#xA;warning at step 6: a fresh install lacks these objects, which step 4 made (upgrade members 1, 2 to 1.37.3)&#xA;ClusterRoleBinding system:cluster-trust-bundle-discovery&#xA;ClusterRoleBinding system:controller:kube-apiserver-serving-clustertrustbundle-publisher&#xA;ClusterRoleBinding system:controller:podcertificaterequestcleaner&#xA;ClusterRoleBinding system:controller:storage-version-migrator-controller&#xA;ClusterRole system:cluster-trust-bundle-discovery&#xA;ClusterRole system:controller:kube-apiserver-serving-clustertrustbundle-publisher&#xA;ClusterRole system:controller:podcertificaterequestcleaner&#xA;ClusterRole system:controller:storage-version-migrator-controller&#xA;ServiceAccount kube-system/kube-apiserver-serving-clustertrustbundle-publisher&#xA;ServiceAccount kube-system/podcertificaterequestcleaner&#xA;ServiceAccount kube-system/storage-version-migrator-controller&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.&#xA;warning at step 6: these roles and bindings grant more than in a fresh install&#xA;ClusterRole system:controller:device-taint-eviction-controller get devicetaintrules.resource.k8s.io, list devicetaintrules.resource.k8s.io, patch devicetaintrules/status.resource.k8s.io, update devicetaintrules/status.resource.k8s.io, watch devicetaintrules.resource.k8s.io&#xA;ClusterRole system:controller:node-controller get leases.coordination.k8s.io, list leases.coordination.k8s.io, watch leases.coordination.k8s.io&#xA;ClusterRole system:kube-scheduler get devicetaintrules.resource.k8s.io, list devicetaintrules.resource.k8s.io, watch devicetaintrules.resource.k8s.io&#xA;ClusterRole system:node create podcertificaterequests.certificates.k8s.io, get clustertrustbundles.certificates.k8s.io, get podcertificaterequests.certificates.k8s.io, list clustertrustbundles.certificates.k8s.io, list podcertificaterequests.certificates.k8s.io, watch clustertrustbundles.certificates.k8s.io, watch podcertificaterequests.certificates.k8s.io&#xA;remedy: Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: orphans/owner" classname="ha-partial-rollback">
      <system-out>examined 84 owner references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: orphans/finalizer" classname="ha-partial-rollback">
      <system-out>examined 468 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: orphans/reference" classname="ha-partial-rollback">
      <system-out>examined 147 references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: orphans/node" classname="ha-partial-rollback">
      <system-out>examined 15 objects tied to a node</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: objects/deleted" classname="ha-partial-rollback">
      <system-out>examined 317 wanted objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: objects/field-lost" classname="ha-partial-rollback">
      <system-out>examined 5584 applied fields</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: objects/unwritable" classname="ha-partial-rollback">
      <system-out>examined 144 updates</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: objects/restarted" classname="ha-partial-rollback">
      <system-out>examined 24 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: objects/flapping" classname="ha-partial-rollback">
      <system-out>examined 358 writes to etcd</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: nodes/drain-blocked" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: nodes/stranded" classname="ha-partial-rollback">
      <system-out>examined 20 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: traffic/lost-write" classname="ha-partial-rollback">
      <system-out>examined 893 acknowledged writes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.36 to 1.37 to 1.36 [local]: traffic/outage" classname="ha-partial-rollback">
      <system-out>examined 929 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="node-group-replacement 1.36 to 1.37 [local]" tests="25" failures="0" errors="0" skipped="0" time="37.498" timestamp="2026-12-25T10:47:56Z">
    <properties>
      <property name="versions" value="1.36.8 1.37.3"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run node-group-replacement --from 1.36 --to 1.37 --backend local"></property>
    </properties>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: runs as expected" classname="node-group-replacement" time="37.498">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: health/start" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: health/version" classname="node-group-replacement">
      <system-out>examined 35 processes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: health/canary" classname="node-group-replacement">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: health/step" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: storage/undecodable" classname="node-group-replacement">
      <system-out>examined 1422 reads of stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: storage/unserved" classname="node-group-replacement">
      <system-out>examined 1422 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: storage/no-namespace" classname="node-group-replacement">
      <system-out>examined 395 namespaced objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: storage/crd-versions" classname="node-group-replacement">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: storage/stale" classname="node-group-replacement">
      <system-out>examined 1422 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: storage/disagreement" classname="node-group-replacement">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: orphans/residue" classname="node-group-replacement">
      <system-out>examined 255 objects compared with the twin</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: orphans/owner" classname="node-group-replacement">
      <system-out>examined 35 owner references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: orphans/finalizer" classname="node-group-replacement">
      <system-out>examined 302 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: orphans/reference" classname="node-group-replacement">
      <system-out>examined 120 references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: orphans/node" classname="node-group-replacement">
      <system-out>examined 6 objects tied to a node</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: objects/deleted" classname="node-group-replacement">
      <system-out>examined 16 wanted objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: objects/field-lost" classname="node-group-replacement">
      <system-out>examined 140 applied fields</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: objects/unwritable" classname="node-group-replacement">
      <system-out>examined 4 updates</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: objects/restarted" classname="node-group-replacement">
      <system-out>examined 9 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: objects/flapping" classname="node-group-replacement">
      <system-out>examined 178 writes to etcd</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: nodes/drain-blocked" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: nodes/stranded" classname="node-group-replacement">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: traffic/lost-write" classname="node-group-replacement">
      <system-out>examined 103 acknowledged writes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.36 to 1.37 [local]: traffic/outage" classname="node-group-replacement">
      <system-out>examined 112 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="upgrade 1.36 to 1.37 [local]" tests="25" failures="0" errors="0" skipped="0" time="34.620" timestamp="2026-12-25T10:48:34Z">
    <properties>
      <property name="versions" value="1.36.8 1.37.3"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="kubelets, pods, volumes"></property>
      <property name="command" value="switchback run upgrade --from 1.36 --to 1.37 --backend local"></property>
    </properties>
    <testcase name="upgrade 1.36 to 1.37 [local]: runs as expected" classname="upgrade" time="34.620">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: health/start" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: health/version" classname="upgrade">
      <system-out>examined 24 processes</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: health/canary" classname="upgrade">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: health/step" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: storage/undecodable" classname="upgrade">
      <system-out>examined 1428 reads of stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: storage/unserved" classname="upgrade">
      <system-out>examined 1428 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: storage/no-namespace" classname="upgrade">
      <system-out>examined 490 namespaced objects</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: storage/crd-versions" classname="upgrade">
      <system-out>examined 10 custom objects</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: storage/stale" classname="upgrade">
      <system-out>examined 1428 stored objects&#xA;note at step 4: mutatingadmissionpolicies.admissionregistration.k8s.io are still stored as v1beta1; writes now use v1&#xA;MutatingAdmissionPolicy every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: mutatingadmissionpolicybindings.admissionregistration.k8s.io are still stored as v1beta1; writes now use v1&#xA;MutatingAdmissionPolicyBinding every-resource&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: storage/disagreement" classname="upgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: orphans/residue" classname="upgrade">
      <system-out>examined 378 objects compared with the twin</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: orphans/owner" classname="upgrade">
      <system-out>examined 56 owner references</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: orphans/finalizer" classname="upgrade">
      <system-out>examined 455 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: orphans/reference" classname="upgrade">
      <system-out>examined 147 references</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: orphans/node" classname="upgrade">
      <system-out>examined 15 objects tied to a node</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: objects/deleted" classname="upgrade">
      <system-out>examined 275 wanted objects</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: objects/field-lost" classname="upgrade">
      <system-out>examined 5342 applied fields</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: objects/unwritable" classname="upgrade">
      <system-out>examined 131 updates</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: objects/restarted" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: objects/flapping" classname="upgrade">
      <system-out>examined 354 writes to etcd</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: nodes/drain-blocked" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: nodes/stranded" classname="upgrade">
      <system-out>examined 12 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: traffic/lost-write" classname="upgrade">
      <system-out>examined 77 acknowledged writes</system-out>
    </testcase>
    <testcase name="upgrade 1.36 to 1.37 [local]: traffic/outage" classname="upgrade">
      <system-out>examined 86 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="downgrade 1.33 to 1.34 to 1.33 [kind]" tests="25" failures="2" errors="0" skipped="1" time="469.880" timestamp="2026-12-25T10:55:41Z">
    <properties>
      <property name="versions" value="1.33.4 1.34.3 1.33.4"></property>
      <property name="verdict" value="fail"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="zones"></property>
      <property name="command" value="switchback run downgrade --from 1.33 --to 1.34 --backend kind"></property>
    </properties>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: runs as expected" classname="downgrade" time="469.880">
      <failure message="health/step in step 7 is not expected">health/step in step 7 is not expected</failure>
      <system-out>verdict: fail</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: health/start" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: health/version" classname="downgrade">
      <system-out>examined 49 processes</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: health/canary" classname="downgrade">
      <system-out>examined 6 canaries</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: health/step" classname="downgrade">
      <failure message="error at step 7: kubeadm upgrade node phase kubelet-config on member 1 failed">error at step 7: kubeadm upgrade node phase kubelet-config on member 1 failed&#xA;unable to fetch the kubeadm-config ConfigMap: failed to get node registration: node control-plane-1 doesn&#39;t have kubeadm.alpha.kubernetes.io/cri-socket annotation&#xA;remedy: Act on the words quoted. If the refusal is the point of the step, say so with expectRefusal.</failure>
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: storage/undecodable" classname="downgrade">
      <system-out>examined 5038 reads of stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: storage/unserved" classname="downgrade">
      <system-out>examined 5038 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: storage/no-namespace" classname="downgrade">
      <system-out>examined 1447 namespaced objects</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: storage/crd-versions" classname="downgrade">
      <system-out>examined 32 custom objects</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: storage/stale" classname="downgrade">
      <system-out>examined 5038 stored objects&#xA;note at step 4: ipaddresses.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;IPAddress 10.96.0.1&#xA;IPAddress 10.96.0.10&#xA;IPAddress 10.96.142.19&#xA;IPAddress 10.96.202.107&#xA;IPAddress 10.96.74.79&#xA;IPAddress 10.96.92.77&#xA;IPAddress 2001:db8:76ee:8eda:f2df:b744:6eb0:1&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: storage/disagreement" classname="downgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: orphans/residue" classname="downgrade">
      <skipped message="blocked by an error finding: step 7: the path did not reach its end, so no twin was built">blocked by an error finding: step 7: the path did not reach its end, so no twin was built</skipped>
      <system-out>examined 0 objects compared with the twin</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: orphans/owner" classname="downgrade">
      <system-out>examined 291 owner references</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: orphans/finalizer" classname="downgrade">
      <system-out>examined 1093 stored objects</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: orphans/reference" classname="downgrade">
      <system-out>examined 197 references</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: orphans/node" classname="downgrade">
      <system-out>examined 37 objects tied to a node</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: objects/deleted" classname="downgrade">
      <system-out>examined 865 wanted objects</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: objects/field-lost" classname="downgrade">
      <system-out>examined 17762 applied fields</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: objects/unwritable" classname="downgrade">
      <system-out>examined 361 updates</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: objects/restarted" classname="downgrade">
      <system-out>examined 76 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: objects/flapping" classname="downgrade">
      <system-out>examined 1444 writes to etcd</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: nodes/drain-blocked" classname="downgrade">
      <system-out>examined 7 steps</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: nodes/stranded" classname="downgrade">
      <system-out>examined 50 pods</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: traffic/lost-write" classname="downgrade">
      <system-out>examined 880 acknowledged writes</system-out>
    </testcase>
    <testcase name="downgrade 1.33 to 1.34 to 1.33 [kind]: traffic/outage" classname="downgrade">
      <system-out>examined 2341 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="gc-migration 1.33 to 1.34 [kind]" tests="25" failures="0" errors="0" skipped="0" time="471.324" timestamp="2026-12-25T10:55:41Z">
    <properties>
      <property name="versions" value="1.33.4 1.34.3"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="zones"></property>
      <property name="command" value="switchback run gc-migration --from 1.33 --to 1.34 --backend kind"></property>
    </properties>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: runs as expected" classname="gc-migration" time="471.324">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: health/start" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: health/version" classname="gc-migration">
      <system-out>examined 35 processes</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: health/canary" classname="gc-migration">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: health/step" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: storage/undecodable" classname="gc-migration">
      <system-out>examined 2189 reads of stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: storage/unserved" classname="gc-migration">
      <system-out>examined 2189 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: storage/no-namespace" classname="gc-migration">
      <system-out>examined 539 namespaced objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: storage/crd-versions" classname="gc-migration">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: storage/stale" classname="gc-migration">
      <system-out>examined 2189 stored objects&#xA;note at step 4: ipaddresses.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;IPAddress 10.96.0.1&#xA;IPAddress 10.96.0.10&#xA;IPAddress 10.96.34.133&#xA;IPAddress 10.96.7.104&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: storage/disagreement" classname="gc-migration">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: orphans/residue" classname="gc-migration">
      <system-out>examined 269 objects compared with the twin</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: orphans/owner" classname="gc-migration">
      <system-out>examined 106 owner references</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: orphans/finalizer" classname="gc-migration">
      <system-out>examined 543 stored objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: orphans/reference" classname="gc-migration">
      <system-out>examined 131 references</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: orphans/node" classname="gc-migration">
      <system-out>examined 16 objects tied to a node</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: objects/deleted" classname="gc-migration">
      <system-out>examined 14 wanted objects</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: objects/field-lost" classname="gc-migration">
      <system-out>examined 48 applied fields</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: objects/unwritable" classname="gc-migration">
      <system-out>examined 3 updates</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: objects/restarted" classname="gc-migration">
      <system-out>examined 19 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: objects/flapping" classname="gc-migration">
      <system-out>examined 358 writes to etcd</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: nodes/drain-blocked" classname="gc-migration">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: nodes/stranded" classname="gc-migration">
      <system-out>examined 14 pods</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: traffic/lost-write" classname="gc-migration">
      <system-out>examined 938 acknowledged writes</system-out>
    </testcase>
    <testcase name="gc-migration 1.33 to 1.34 [kind]: traffic/outage" classname="gc-migration">
      <system-out>examined 2419 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]" tests="25" failures="2" errors="0" skipped="1" time="598.494" timestamp="2026-12-25T11:23:19Z">
    <properties>
      <property name="versions" value="1.33.4 1.34.3 1.33.4"></property>
      <property name="verdict" value="fail"></property>
      <property name="upstreamSupported" value="false"></property>
      <property name="simulated" value="zones"></property>
      <property name="command" value="switchback run ha-partial-rollback --from 1.33 --to 1.34 --variant two-new-leader --backend kind"></property>
    </properties>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: runs as expected" classname="ha-partial-rollback" time="598.494">
      <failure message="health/step in step 6 is not expected">health/step in step 6 is not expected</failure>
      <system-out>verdict: fail</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: health/start" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: health/version" classname="ha-partial-rollback">
      <system-out>examined 102 processes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: health/canary" classname="ha-partial-rollback">
      <system-out>examined 9 canaries</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: health/step" classname="ha-partial-rollback">
      <failure message="error at step 6: kubeadm upgrade apply on member 1 failed">error at step 6: kubeadm upgrade apply on member 1 failed&#xA;[upgrade] FATAL: failed to get node registration: node control-plane-1 doesn&#39;t have kubeadm.alpha.kubernetes.io/cri-socket annotation&#xA;remedy: Act on the words quoted. If the refusal is the point of the step, say so with expectRefusal.</failure>
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: storage/undecodable" classname="ha-partial-rollback">
      <system-out>examined 10159 reads of stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: storage/unserved" classname="ha-partial-rollback">
      <system-out>examined 3393 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: storage/no-namespace" classname="ha-partial-rollback">
      <system-out>examined 973 namespaced objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: storage/crd-versions" classname="ha-partial-rollback">
      <system-out>examined 14 custom objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: storage/stale" classname="ha-partial-rollback">
      <system-out>examined 3393 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: storage/disagreement" classname="ha-partial-rollback">
      <system-out>examined 330 resources served by several members&#xA;note at step 4: members write ipaddresses.networking.k8s.io as v1 and as v1beta1&#xA;remedy: Bring all members to one version before migrating storage.&#xA;note at step 4: members write servicecidrs.networking.k8s.io as v1 and as v1beta1&#xA;remedy: Bring all members to one version before migrating storage.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: orphans/residue" classname="ha-partial-rollback">
      <skipped message="blocked by an error finding: step 6: the path did not reach its end, so no twin was built">blocked by an error finding: step 6: the path did not reach its end, so no twin was built</skipped>
      <system-out>examined 0 objects compared with the twin</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: orphans/owner" classname="ha-partial-rollback">
      <system-out>examined 268 owner references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: orphans/finalizer" classname="ha-partial-rollback">
      <system-out>examined 731 stored objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: orphans/reference" classname="ha-partial-rollback">
      <system-out>examined 169 references</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: orphans/node" classname="ha-partial-rollback">
      <system-out>examined 42 objects tied to a node</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: objects/deleted" classname="ha-partial-rollback">
      <system-out>examined 293 wanted objects</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: objects/field-lost" classname="ha-partial-rollback">
      <system-out>examined 5430 applied fields</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: objects/unwritable" classname="ha-partial-rollback">
      <system-out>examined 140 updates</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: objects/restarted" classname="ha-partial-rollback">
      <system-out>examined 59 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: objects/flapping" classname="ha-partial-rollback">
      <system-out>examined 620 writes to etcd&#xA;warning at step 4: these clients undo each other&#39;s writes: kube-apiserver/v1.33.4 as system:apiserver, kube-apiserver/v1.34.3 as system:apiserver&#xA;FlowSchema endpoint-controller deleted and created 4 times&#xA;FlowSchema workload-leader-election deleted and created 4 times&#xA;remedy: Keep the time in which both run short, or make one of them leave the object alone.</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: nodes/drain-blocked" classname="ha-partial-rollback">
      <system-out>examined 6 steps</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: nodes/stranded" classname="ha-partial-rollback">
      <system-out>examined 32 pods</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: traffic/lost-write" classname="ha-partial-rollback">
      <system-out>examined 5227 acknowledged writes</system-out>
    </testcase>
    <testcase name="ha-partial-rollback/two-new-leader 1.33 to 1.34 to 1.33 [kind]: traffic/outage" classname="ha-partial-rollback">
      <system-out>examined 7137 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="node-group-replacement 1.33 to 1.34 [kind]" tests="25" failures="0" errors="0" skipped="0" time="523.702" timestamp="2026-12-25T11:33:31Z">
    <properties>
      <property name="versions" value="1.33.4 1.34.3"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="zones"></property>
      <property name="command" value="switchback run node-group-replacement --from 1.33 --to 1.34 --backend kind"></property>
    </properties>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: runs as expected" classname="node-group-replacement" time="523.702">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: health/start" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: health/version" classname="node-group-replacement">
      <system-out>examined 40 processes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: health/canary" classname="node-group-replacement">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: health/step" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: storage/undecodable" classname="node-group-replacement">
      <system-out>examined 2441 reads of stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: storage/unserved" classname="node-group-replacement">
      <system-out>examined 2441 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: storage/no-namespace" classname="node-group-replacement">
      <system-out>examined 576 namespaced objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: storage/crd-versions" classname="node-group-replacement">
      <system-out>examined 0 custom objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: storage/stale" classname="node-group-replacement">
      <system-out>examined 2441 stored objects&#xA;note at step 3: ipaddresses.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;IPAddress 10.96.0.1&#xA;IPAddress 10.96.0.10&#xA;IPAddress 10.96.245.20&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: storage/disagreement" classname="node-group-replacement">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: orphans/residue" classname="node-group-replacement">
      <system-out>examined 281 objects compared with the twin</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: orphans/owner" classname="node-group-replacement">
      <system-out>examined 134 owner references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: orphans/finalizer" classname="node-group-replacement">
      <system-out>examined 586 stored objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: orphans/reference" classname="node-group-replacement">
      <system-out>examined 141 references</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: orphans/node" classname="node-group-replacement">
      <system-out>examined 21 objects tied to a node</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: objects/deleted" classname="node-group-replacement">
      <system-out>examined 16 wanted objects</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: objects/field-lost" classname="node-group-replacement">
      <system-out>examined 140 applied fields</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: objects/unwritable" classname="node-group-replacement">
      <system-out>examined 4 updates</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: objects/restarted" classname="node-group-replacement">
      <system-out>examined 27 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: objects/flapping" classname="node-group-replacement">
      <system-out>examined 413 writes to etcd</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: nodes/drain-blocked" classname="node-group-replacement">
      <system-out>examined 5 steps</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: nodes/stranded" classname="node-group-replacement">
      <system-out>examined 22 pods</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: traffic/lost-write" classname="node-group-replacement">
      <system-out>examined 1045 acknowledged writes</system-out>
    </testcase>
    <testcase name="node-group-replacement 1.33 to 1.34 [kind]: traffic/outage" classname="node-group-replacement">
      <system-out>examined 2589 requests</system-out>
    </testcase>
  </testsuite>
  <testsuite name="upgrade 1.33 to 1.34 [kind]" tests="25" failures="0" errors="0" skipped="0" time="479.684" timestamp="2026-12-25T11:42:22Z">
    <properties>
      <property name="versions" value="1.33.4 1.34.3"></property>
      <property name="verdict" value="pass"></property>
      <property name="upstreamSupported" value="true"></property>
      <property name="simulated" value="zones"></property>
      <property name="command" value="switchback run upgrade --from 1.33 --to 1.34 --backend kind"></property>
    </properties>
    <testcase name="upgrade 1.33 to 1.34 [kind]: runs as expected" classname="upgrade" time="479.684">
      <system-out>verdict: pass</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: health/start" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: health/version" classname="upgrade">
      <system-out>examined 28 processes</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: health/canary" classname="upgrade">
      <system-out>examined 3 canaries</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: health/step" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: storage/undecodable" classname="upgrade">
      <system-out>examined 2128 reads of stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: storage/unserved" classname="upgrade">
      <system-out>examined 2128 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: storage/no-namespace" classname="upgrade">
      <system-out>examined 622 namespaced objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: storage/crd-versions" classname="upgrade">
      <system-out>examined 10 custom objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: storage/stale" classname="upgrade">
      <system-out>examined 2128 stored objects&#xA;note at step 4: ipaddresses.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;IPAddress 10.96.0.1&#xA;IPAddress 10.96.0.10&#xA;IPAddress 10.96.108.121&#xA;IPAddress 10.96.45.220&#xA;IPAddress 10.96.70.167&#xA;IPAddress 10.96.78.37&#xA;IPAddress 2001:db8:76ee:8eda:f2df:b744:6eb0:1&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.&#xA;note at step 4: servicecidrs.networking.k8s.io are still stored as v1beta1; writes now use v1&#xA;ServiceCIDR every-resource&#xA;ServiceCIDR kubernetes&#xA;remedy: Rewrite them (migrateStorage) once you no longer need to go back, and before a release drops their encoding.</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: storage/disagreement" classname="upgrade">
      <system-out>examined 0 resources served by several members</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: orphans/residue" classname="upgrade">
      <system-out>examined 385 objects compared with the twin</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: orphans/owner" classname="upgrade">
      <system-out>examined 125 owner references</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: orphans/finalizer" classname="upgrade">
      <system-out>examined 769 stored objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: orphans/reference" classname="upgrade">
      <system-out>examined 163 references</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: orphans/node" classname="upgrade">
      <system-out>examined 25 objects tied to a node</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: objects/deleted" classname="upgrade">
      <system-out>examined 247 wanted objects</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: objects/field-lost" classname="upgrade">
      <system-out>examined 5070 applied fields</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: objects/unwritable" classname="upgrade">
      <system-out>examined 117 updates</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: objects/restarted" classname="upgrade">
      <system-out>examined 24 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: objects/flapping" classname="upgrade">
      <system-out>examined 765 writes to etcd</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: nodes/drain-blocked" classname="upgrade">
      <system-out>examined 4 steps</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: nodes/stranded" classname="upgrade">
      <system-out>examined 20 pods</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: traffic/lost-write" classname="upgrade">
      <system-out>examined 914 acknowledged writes</system-out>
    </testcase>
    <testcase name="upgrade 1.33 to 1.34 [kind]: traffic/outage" classname="upgrade">
      <system-out>examined 2346 requests</system-out>
    </testcase>
  </testsuite>
</testsuites>
