package placement

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	resourcehelpers "k8s.io/component-helpers/resource"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// The filters in this file depend on other pods. Those that are on their way out, or could be preempted, do not count.

func stays(other, pod *corev1.Pod) bool {
	polite := pod.Spec.PreemptionPolicy != nil && *pod.Spec.PreemptionPolicy == corev1.PreemptNever
	return Active(other) && (polite || schedulinghelpers.PodPriority(other) >= schedulinghelpers.PodPriority(pod))
}

func (c *Cluster) spread(pod *corev1.Pod, node *corev1.Node) *evidence.Obstacle {
	for _, constraint := range pod.Spec.TopologySpreadConstraints {
		if constraint.WhenUnsatisfiable != corev1.DoNotSchedule {
			continue
		}
		key := constraint.TopologyKey
		obstacle := &evidence.Obstacle{Cause: "a spread constraint over " + key}
		domain, labelled := node.Labels[key]
		if !labelled {
			obstacle.Detail, obstacle.Need = "nodes lack that label", "a node with the label "+key
			return obstacle
		}
		d := c.distribution(pod, constraint)
		crowd, floor := d.staying[domain]+d.self, d.floor()
		tooFew := constraint.MinDomains != nil && len(d.placed) < int(*constraint.MinDomains)
		if tooFew {
			floor = 0
		}
		if crowd-floor > int(constraint.MaxSkew) {
			obstacle.Detail, obstacle.Need = fmt.Sprintf("maxSkew is %d, and the pods are spread as %s", constraint.MaxSkew, d), d.need(key)
			if tooFew {
				obstacle.Need = fmt.Sprintf("nodes with %d different values of %s", *constraint.MinDomains, key)
			}
			return obstacle
		}
	}
	return nil
}

// distribution is how the pods of one spread constraint lie, by domain.
type distribution struct {
	placed, staying map[string]int
	// open holds the domains with a node that can take more pods.
	open map[string]bool
	// self is 1 if the pod counts towards its own constraint, and coming is how many others may yet be placed.
	self, coming int
}

func (c *Cluster) distribution(pod *corev1.Pod, constraint corev1.TopologySpreadConstraint) distribution {
	peers := scopeOf(pod.Namespace, constraint.LabelSelector)
	for _, key := range constraint.MatchLabelKeys {
		if value, has := pod.Labels[key]; has {
			same, _ := labels.SelectorFromValidatedSet(labels.Set{key: value}).Requirements()
			peers.selector = peers.selector.Add(same...)
		}
	}
	d := distribution{placed: map[string]int{}, staying: map[string]int{}, open: map[string]bool{}}
	if peers.covers(pod.Namespace, pod.Labels) {
		d.self = 1
	}
	pods := c.active(peers)
	d.coming = max(0, c.expected(peers)-count(pods, func(p *corev1.Pod) bool { return p.Spec.NodeName != "" })-d.self)
	for i := range c.Nodes {
		node := &c.Nodes[i]
		if !counted(pod, constraint, node) {
			continue
		}
		domain := node.Labels[constraint.TopologyKey]
		d.placed[domain] += count(pods, func(p *corev1.Pod) bool { return p.Spec.NodeName == node.Name })
		d.staying[domain] += count(pods, func(p *corev1.Pod) bool { return p.Spec.NodeName == node.Name && stays(p, pod) })
		d.open[domain] = d.open[domain] || c.closed(pod, node) == nil && c.taint(pod, node) == nil
	}
	return d
}

// counted reports whether the scheduler takes a node into a constraint's reckoning. By default a cordoned one is.
func counted(pod *corev1.Pod, constraint corev1.TopologySpreadConstraint, node *corev1.Node) bool {
	for _, other := range pod.Spec.TopologySpreadConstraints {
		if _, labelled := node.Labels[other.TopologyKey]; !labelled && other.WhenUnsatisfiable == corev1.DoNotSchedule {
			return false
		}
	}
	byAffinity := constraint.NodeAffinityPolicy == nil || *constraint.NodeAffinityPolicy == corev1.NodeInclusionPolicyHonor
	byTaints := constraint.NodeTaintsPolicy != nil && *constraint.NodeTaintsPolicy == corev1.NodeInclusionPolicyHonor
	// The taint of a cordon follows it by a moment.
	taints := node.Spec.Taints
	if node.Spec.Unschedulable {
		taints = append(slices.Clone(taints), cordon)
	}
	repelled := slices.ContainsFunc(taints, func(taint corev1.Taint) bool { return repels(taint, pod) })
	return (!byAffinity || selects(pod, node)) && (!byTaints || !repelled)
}

// floor is the most pods that the emptiest domain can come to hold.
func (d distribution) floor() int {
	floor := math.MaxInt32
	for domain, pods := range d.placed {
		if d.open[domain] {
			pods += d.coming
		}
		floor = min(floor, pods)
	}
	return floor
}

func (d distribution) need(key string) string {
	var shut []string
	for _, domain := range slices.Sorted(maps.Keys(d.placed)) {
		if !d.open[domain] && d.placed[domain] == d.floor() {
			shut = append(shut, domain)
		}
	}
	switch {
	case len(shut) == 0:
		return "a larger maxSkew in the pods' spread constraint"
	case key == corev1.LabelHostname:
		return "more nodes, unless the constraint gets nodeTaintsPolicy: Honor, so that closed nodes do not count as empty"
	}
	return "a node " + wish(corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: shut})
}

// String gives "a=1, b=1, c=0".
func (d distribution) String() string {
	var counts []string
	for _, domain := range slices.Sorted(maps.Keys(d.placed)) {
		counts = append(counts, fmt.Sprintf("%s=%d", domain, d.placed[domain]))
	}
	return strings.Join(counts, ", ")
}

// antiAffinity judges the pod's own terms, within its own namespace.
func (c *Cluster) antiAffinity(pod *corev1.Pod, node *corev1.Node) *evidence.Obstacle {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	for _, term := range pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
		domain, labelled := node.Labels[term.TopologyKey]
		atHome := len(term.Namespaces) == 0 && term.NamespaceSelector == nil || slices.Contains(term.Namespaces, pod.Namespace)
		rival := func(other *corev1.Pod) bool {
			return stays(other, pod) && slices.ContainsFunc(c.Nodes, func(n corev1.Node) bool {
				theirs, has := n.Labels[term.TopologyKey]
				return n.Name == other.Spec.NodeName && has && theirs == domain
			})
		}
		if labelled && atHome && slices.ContainsFunc(c.active(scopeOf(pod.Namespace, term.LabelSelector)), rival) {
			return &evidence.Obstacle{Cause: "anti-affinity over " + term.TopologyKey, Need: "a node with another " + term.TopologyKey}
		}
	}
	return nil
}

// room judges CPU, memory and the number of pods. Other resources appear when their plug-ins start.
func (c *Cluster) room(pod *corev1.Pod, node *corev1.Node) *evidence.Obstacle {
	requests := func(p *corev1.Pod, name corev1.ResourceName) resource.Quantity {
		if name == corev1.ResourcePods {
			return resource.MustParse("1")
		}
		return resourcehelpers.PodRequests(p, resourcehelpers.PodResourcesOptions{})[name]
	}
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods} {
		allocatable, known := node.Status.Allocatable[name]
		free, wanted := allocatable.DeepCopy(), requests(pod, name)
		for i := range c.Pods {
			if other := &c.Pods[i]; other.Spec.NodeName == node.Name && stays(other, pod) {
				free.Sub(requests(other, name))
			}
		}
		if known && !wanted.IsZero() && free.Cmp(wanted) < 0 {
			return &evidence.Obstacle{Cause: "a lack of room", Detail: fmt.Sprintf("it requests %s: %s", name, &wanted), Need: fmt.Sprintf("a node with room for %s: %s", name, &wanted)}
		}
	}
	return nil
}
