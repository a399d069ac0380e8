package placement

import (
	"cmp"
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
	"k8s.io/utils/ptr"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// The filters in this file depend on other pods. Those that are on their way out, or could be preempted, do not count.

func stays(other, pod *corev1.Pod) bool {
	neverPreempts := ptr.Deref(pod.Spec.PreemptionPolicy, "") == corev1.PreemptNever
	return Active(other) && (neverPreempts || schedulinghelpers.PodPriority(other) >= schedulinghelpers.PodPriority(pod))
}

// spread returns the filter for one pod's constraints, having counted their pods once for all nodes.
func (c *Cluster) spread(pod *corev1.Pod) filter {
	var all []distribution
	for _, constraint := range pod.Spec.TopologySpreadConstraints {
		if constraint.WhenUnsatisfiable == corev1.DoNotSchedule {
			all = append(all, c.distribution(pod, constraint))
		}
	}
	return func(_ *corev1.Pod, node *corev1.Node) *evidence.Obstacle {
		for _, d := range all {
			cause := "a spread constraint over " + d.TopologyKey
			if domain, labelled := node.Labels[d.TopologyKey]; !labelled {
				return &evidence.Obstacle{Cause: cause, Detail: "nodes lack that label", Need: "a node with the label " + d.TopologyKey}
			} else if d.staying[domain]+d.self-d.floor > int(d.MaxSkew) {
				return &evidence.Obstacle{Cause: cause, Detail: d.detail, Need: d.remedy}
			}
		}
		return nil
	}
}

// distribution is how the pods of one spread constraint lie, by domain.
type distribution struct {
	corev1.TopologySpreadConstraint
	placed, staying map[string]int
	// open holds the domains with a node that can take more pods.
	open map[string]bool
	// self is 1 if the pod counts towards its own constraint.
	self int
	// floor is the most pods that the emptiest domain can come to hold.
	floor          int
	detail, remedy string
}

func (c *Cluster) distribution(pod *corev1.Pod, constraint corev1.TopologySpreadConstraint) distribution {
	d := distribution{TopologySpreadConstraint: constraint, placed: map[string]int{}, staying: map[string]int{}, open: map[string]bool{}}
	peers := peersOf(pod, constraint)
	if peers.covers(pod.Namespace, pod.Labels) {
		d.self = 1
	}
	onNode, coming := map[string][]*corev1.Pod{}, c.expected(peers)-d.self
	for _, peer := range c.active(peers) {
		if peer.Spec.NodeName != "" {
			onNode[peer.Spec.NodeName] = append(onNode[peer.Spec.NodeName], peer)
			coming--
		}
	}
	for i := range c.Nodes {
		if node := &c.Nodes[i]; counted(pod, constraint, node) {
			domain := node.Labels[constraint.TopologyKey]
			d.placed[domain] += len(onNode[node.Name])
			d.staying[domain] += count(onNode[node.Name], func(peer *corev1.Pod) bool { return stays(peer, pod) })
			d.open[domain] = d.open[domain] || c.closed(pod, node) == nil && c.taint(pod, node) == nil
		}
	}
	d.floor = d.lowest(coming)
	d.detail, d.remedy = d.describe(), d.need()
	return d
}

func peersOf(pod *corev1.Pod, constraint corev1.TopologySpreadConstraint) scope {
	peers := scopeOf(pod.Namespace, constraint.LabelSelector)
	for _, key := range constraint.MatchLabelKeys {
		if value, has := pod.Labels[key]; has {
			same, _ := labels.SelectorFromValidatedSet(labels.Set{key: value}).Requirements()
			peers.selector = peers.selector.Add(same...)
		}
	}
	// The scheduler counts no pod for a selector that asks for nothing.
	if peers.selector.Empty() {
		peers.selector = labels.Nothing()
	}
	return peers
}

// counted reports whether the scheduler counts a node for a constraint. By default it counts a cordoned one.
func counted(pod *corev1.Pod, constraint corev1.TopologySpreadConstraint, node *corev1.Node) bool {
	for _, other := range pod.Spec.TopologySpreadConstraints {
		if _, labelled := node.Labels[other.TopologyKey]; !labelled && other.WhenUnsatisfiable == corev1.DoNotSchedule {
			return false
		}
	}
	byAffinity := ptr.Deref(constraint.NodeAffinityPolicy, corev1.NodeInclusionPolicyHonor) == corev1.NodeInclusionPolicyHonor
	byTaints := ptr.Deref(constraint.NodeTaintsPolicy, corev1.NodeInclusionPolicyIgnore) == corev1.NodeInclusionPolicyHonor
	// The taint of a cordon follows it by a moment.
	taints := node.Spec.Taints
	if node.Spec.Unschedulable {
		taints = append(slices.Clone(taints), cordon)
	}
	untolerated := slices.ContainsFunc(taints, func(taint corev1.Taint) bool { return isUntolerated(taint, pod) })
	return (!byAffinity || selects(pod, node)) && (!byTaints || !untolerated)
}

func (d distribution) tooFewDomains() bool {
	return d.MinDomains != nil && len(d.placed) < int(*d.MinDomains)
}

// lowest supposes that all the pods that are still to come go to the emptiest domain, if it can take any.
func (d distribution) lowest(coming int) int {
	if d.tooFewDomains() {
		return 0
	}
	lowest := math.MaxInt32
	for domain, pods := range d.placed {
		if d.open[domain] {
			pods += max(0, coming)
		}
		lowest = min(lowest, pods)
	}
	return lowest
}

func (d distribution) need() string {
	harmless := func(domain string) bool { return d.open[domain] || d.placed[domain] > d.floor }
	closed := slices.DeleteFunc(slices.Sorted(maps.Keys(d.placed)), harmless)
	switch {
	case d.tooFewDomains():
		return fmt.Sprintf("nodes with %d different values of %s", *d.MinDomains, d.TopologyKey)
	case len(closed) == 0:
		return "a larger maxSkew in the pods' spread constraint"
	case d.TopologyKey == corev1.LabelHostname:
		return "more nodes, unless the constraint gets nodeTaintsPolicy: Honor, so that closed nodes do not count as empty"
	}
	return "a node " + describeRequirement(d.TopologyKey, corev1.NodeSelectorOpIn, closed...)
}

// describe gives "maxSkew is 1, and the pods lie as c=0, a=1, b=1", with the emptiest domains first.
func (d distribution) describe() string {
	const shown = 8
	var counts []string
	emptiestFirst := func(a, b string) int { return cmp.Or(d.placed[a]-d.placed[b], cmp.Compare(a, b)) }
	for _, domain := range slices.SortedFunc(maps.Keys(d.placed), emptiestFirst) {
		counts = append(counts, fmt.Sprintf("%s=%d", domain, d.placed[domain]))
	}
	if len(counts) > shown {
		counts = append(counts[:shown], "...")
	}
	return fmt.Sprintf("maxSkew is %d, and the pods lie as %s", d.MaxSkew, strings.Join(counts, ", "))
}

// antiAffinity judges the pod's own terms, within its own namespace.
func (c *Cluster) antiAffinity(pod *corev1.Pod, node *corev1.Node) *evidence.Obstacle {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	for _, term := range pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
		domain, labelled := node.Labels[term.TopologyKey]
		sameNamespace := len(term.Namespaces) == 0 && term.NamespaceSelector == nil || slices.Contains(term.Namespaces, pod.Namespace)
		conflicts := func(other *corev1.Pod) bool {
			return stays(other, pod) && slices.ContainsFunc(c.Nodes, func(n corev1.Node) bool {
				theirs, has := n.Labels[term.TopologyKey]
				return n.Name == other.Spec.NodeName && has && theirs == domain
			})
		}
		if labelled && sameNamespace && slices.ContainsFunc(c.active(scopeOf(pod.Namespace, term.LabelSelector)), conflicts) {
			return &evidence.Obstacle{Cause: "anti-affinity over " + term.TopologyKey, Need: "a node with another " + term.TopologyKey}
		}
	}
	return nil
}

// resourcesFit judges CPU, memory and the number of pods. Other resources appear when their plug-ins start.
func (c *Cluster) resourcesFit(pod *corev1.Pod, node *corev1.Node) *evidence.Obstacle {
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
			request := fmt.Sprintf("%s: %s", name, &wanted)
			return &evidence.Obstacle{Cause: "a lack of room", Detail: "it requests " + request, Need: "a node with room for " + request}
		}
	}
	return nil
}
