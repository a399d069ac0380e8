package local

import (
	"strings"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/component"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

// seal changes the flags of a copy's component, so that it reaches nothing that the data names and misses nothing of it.
// An apiserver can dial only through the gate. The other components dial only their apiserver, once the volume drivers are off.
func (c *cluster) seal(instance clusters.Instance, set flags) error {
	if err := component.CheckSealable(instance.Settings); err != nil {
		return err
	}
	seed := c.spec.Seed
	if _, takes := set["service-cluster-ip-range"]; takes && seed.ServiceRange != "" {
		set["service-cluster-ip-range"] = seed.ServiceRange
	}
	v, err := version.Parse(instance.Release.Version)
	switch instance.Component {
	case clusters.Etcd:
		set["quota-backend-bytes"], set["max-request-bytes"] = "17179869184", "10485760"
	case clusters.APIServer:
		if seed.Prefix != "" {
			set["etcd-prefix"] = seed.Prefix
		}
		// This must be of the first range's family. It is only ever told to others, and is one that discards all.
		if first, _, _ := strings.Cut(seed.ServiceRange, ","); strings.Contains(first, ":") {
			set["advertise-address"] = "100::1"
		}
		// The last would taint each new node until the node controller, which is off, has seen it.
		set["disable-admission-plugins"] = "MutatingAdmissionWebhook,ValidatingAdmissionWebhook,TaintNodesByCondition" +
			since(v, 26, ",ValidatingAdmissionPolicy") + since(v, 32, ",MutatingAdmissionPolicy")
	case clusters.ControllerManager:
		// No kubelet reports, so the node controller would evict. CronJobs and autoscalers would change the workloads by the clock.
		set["controllers"] = "*,-nodelifecycle,-cronjob,-horizontalpodautoscaling,-attachdetach,-persistentvolume-expander" + since(v, 29, ",-taint-eviction-controller")
		if !c.bindsVolumes {
			set["controllers"] += ",-persistentvolume-binder"
		}
	}
	return err
}

func since(v version.Version, minor int, text string) string {
	if v.AtLeast(1, minor) {
		return text
	}
	return ""
}
