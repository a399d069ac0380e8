package evidence

import "slices"

// Unplaced says why a pod has no node, though its workload once had more pods on nodes than it has now.
type Unplaced struct {
	// Words is what the scheduler last said of it.
	Words Quote `json:"words,omitempty"`
	// Obstacles is empty unless every node is ruled out by something that will not pass by itself.
	Obstacles []Obstacle `json:"obstacles,omitempty"`
	// Overdue is whether it was waited for until the settle deadline.
	Overdue bool `json:"overdue,omitempty"`
}

// Obstacle is one thing that keeps a pod off some nodes, or on the node that it has.
type Obstacle struct {
	// Cause is worded alike for all pods that it hinders, such as "a volume in zone c".
	Cause string `json:"cause"`
	// Detail is particular to the pod, such as the volume's name.
	Detail string `json:"detail,omitempty"`
	// Nodes are those that it rules out.
	Nodes []string `json:"nodes,omitempty"`
	// Need is what would overcome it. It is empty for an obstacle that left other nodes to choose from.
	Need string `json:"need,omitempty"`
}

// Drain is a drain that could not finish.
type Drain struct {
	Node string `json:"node"`
	// Pods are those that were still on the node.
	Pods []HeldPod `json:"pods"`
}

// HeldPod is a pod that a drain could not remove.
type HeldPod struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Obstacle
}

// ControllerIndex returns the place of the controller among the owners, or -1.
func (o *Object) ControllerIndex() int {
	return slices.IndexFunc(o.Owners, func(owner Owner) bool { return owner.Controller })
}

// Controller returns the stored object that controls another, or nil.
func (v *View) Controller(object *Object) *Object {
	if i := object.ControllerIndex(); i >= 0 {
		return v.WithUID(object.Owners[i].UID)
	}
	return nil
}

// Workload returns what would replace a pod on another node: its controller, or the controller of its ReplicaSet.
// It is nil for anything but a pod, and for the pods of DaemonSets and nodes, which never move.
func (v *View) Workload(pod *Object) *Object {
	controller := v.Controller(pod)
	if !pod.Is("", "Pod") || controller == nil || controller.Is("apps", "DaemonSet") || controller.Is("", "Node") {
		return nil
	}
	if above := v.Controller(controller); above != nil && controller.Is("apps", "ReplicaSet") {
		return above
	}
	return controller
}

// Node returns the stored node of a name, or nil.
func (v *View) Node(name string) *Object { return v.Named(ID{Kind: "Node", Name: name}) }

// Cordoned returns the names of the nodes that the step wrote while they were unschedulable.
func (s *Step) Cordoned() map[string]bool {
	nodes := map[string]bool{}
	for _, change := range s.Changes {
		if change.Object.Cordoned {
			nodes[change.Object.Name] = true
		}
	}
	return nodes
}
