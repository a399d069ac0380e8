package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// path writes the evidence of a run, step by step. Each step starts with the objects, servers and wanted objects
// that the one before left. Objects are named as findings print them, such as "Pod shop/web".
type path struct {
	*evidence.Run
	// now is the step being written. Set its fields for whatever has no method here.
	now      *evidence.Step
	revision int64
}

// stepLength is how long every step takes, and epoch is when the first begins.
const stepLength = time.Minute

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// newPath starts step 1: a healthy cluster with the namespace shop and the node n1.
func newPath(members int) *path {
	p := &path{Run: &evidence.Run{Members: members, Edition: evidence.Edition}, now: &evidence.Step{}}
	for member := 1; member <= members; member++ {
		p.now.Servers = append(p.now.Servers, &evidence.Server{Member: member, Version: "1.33.4"})
	}
	p.step()
	p.create("v1 Namespace shop")
	p.create("v1 Node n1")
	return p
}

// step starts the next step.
func (p *path) step() {
	before := p.now
	p.revision++
	p.now = &evidence.Step{Began: epoch.Add(time.Duration(len(p.Steps)) * stepLength)}
	p.now.Step = reports.Step{Number: len(p.Steps) + 1, Title: "a step", Outcome: reports.Done}
	p.now.Ended, p.now.State = p.now.Began.Add(stepLength), copyOf(before.State)
	p.now.Revision = p.revision
	for _, wanted := range before.Wanted {
		// A lost object is reported once, and then no longer followed.
		if before.View().WithUID(wanted.UID) != nil {
			p.now.Wanted = append(p.now.Wanted, evidence.Wanted{
				Object: wanted.Object, UID: wanted.UID, AppliedAt: wanted.AppliedAt, Fields: wanted.Fields,
			})
		}
	}
	p.Steps = append(p.Steps, p.now)
}

// move starts a step that changes versions.
func (p *path) move() {
	p.step()
	p.now.Restarts, p.now.Moves = true, true
}

// install starts a step that installs or upgrades a release, and uninstall one that removes it.
func (p *path) install(name string) {
	p.uninstall(name)
	p.now.Installs = true
}

func (p *path) uninstall(name string) {
	p.step()
	p.now.Release, p.now.Withdraws = name, true
}

// addNode starts a step in which a node joins.
func (p *path) addNode(name string) {
	p.byHand()
	p.create("v1 Node " + name)
}

// removeNode starts a step that removes a node with its pods.
func (p *path) removeNode(name string) {
	p.step()
	p.now.Vacates, p.now.Withdraws = true, true
	p.remove("Node " + name)
	p.now.Objects = slices.DeleteFunc(p.now.Objects, func(o *evidence.Object) bool { return o.Node == name })
}

// byHand starts a step in which the scenario writes objects of its own.
func (p *path) byHand() {
	p.step()
	p.audit("Namespace shop", request("patch", evidence.HarnessAgent))
}

// problem is the answers in which one object has one.
func problem(text string, cause evidence.Cause, fields ...string) evidence.Answers {
	found := evidence.Problem{Object: reported(text), Cause: cause, Fields: fields}
	if len(fields) == 0 {
		found.Words = "so they say"
	}
	return evidence.Answers{Asked: 1, Problems: []evidence.Problem{found}}
}

// exec starts a step that runs a command.
func (p *path) exec() {
	p.step()
	p.now.Opaque = true
}

// lack marks parts of this step's evidence as missing.
func (p *path) lack(parts ...evidence.Part) {
	for _, part := range parts {
		p.now.AddGap(part, fmt.Errorf("no %s", part))
	}
}

// twin makes a fresh install that holds what the cluster holds now.
func (p *path) twin() { p.Twin = &evidence.Twin{State: copyOf(p.now.State)} }

func copyOf(state evidence.State) evidence.State {
	copied := evidence.State{Revision: state.Revision}
	for _, object := range state.Objects {
		copied.Objects = append(copied.Objects, new(*object))
	}
	for _, server := range state.Servers {
		copied.Servers = append(copied.Servers, &evidence.Server{
			Member: server.Member, Version: server.Version, Resources: slices.Clone(server.Resources),
		})
	}
	return copied
}

// id reads "apps/v1 Deployment shop/web".
func id(text string) evidence.ID { return evidence.IDOf(reported(text)) }

func reported(text string) reports.Object {
	words := strings.Fields(text)
	object := reports.Object{APIVersion: words[0], Kind: words[1], Name: words[2]}
	if namespace, name, ok := strings.Cut(words[2], "/"); ok {
		object.Namespace, object.Name = namespace, name
	}
	return object
}

// create stores an object, given as "apps/v1 Deployment shop/web", and serves its kind if no member does.
func (p *path) create(text string, edits ...edit) *evidence.Object {
	named := reported(text)
	gvk := schema.FromAPIVersionAndKind(named.APIVersion, named.Kind)
	if len(p.now.View().Serving(gvk.Group, gvk.Kind)) == 0 {
		p.serve(named.APIVersion, named.Kind, named.Namespace != "")
	}
	p.revision++
	object := &evidence.Object{ID: id(text), Version: gvk.Version, Encoding: "protobuf", Created: p.revision}
	object.Resource = p.now.View().Serving(gvk.Group, gvk.Kind)[0].Name()
	object.Key, object.UID = "/registry/"+object.Resource+"/"+strings.Fields(text)[2], fmt.Sprint("uid-", p.revision)
	p.now.Objects = append(p.now.Objects, object)
	slices.SortFunc(p.now.Objects, func(a, b *evidence.Object) int { return strings.Compare(a.Key, b.Key) })
	return p.write(evidence.Created, object, edits)
}

// apply creates a wanted object.
func (p *path) apply(text string, edits ...edit) *evidence.Object {
	object := p.create(text, edits...)
	p.now.Wanted = append(p.now.Wanted, evidence.Wanted{Object: reported(text), UID: object.UID, AppliedAt: p.now.Number, Fields: 1})
	return object
}

// update writes an object again.
func (p *path) update(name string, edits ...edit) *evidence.Object {
	return p.write(evidence.Updated, p.get(name), edits)
}

// remove takes an object out of etcd. The audit log gets the requests, such as deletion("kubectl").
func (p *path) remove(name string, requests ...evidence.Request) {
	object := p.write(evidence.Deleted, p.get(name), nil)
	p.audit(name, requests...)
	p.now.Objects = slices.DeleteFunc(p.now.Objects, func(o *evidence.Object) bool { return o == object })
}

func (p *path) write(operation evidence.Operation, object *evidence.Object, edits []edit) *evidence.Object {
	for _, change := range edits {
		change(p, object)
	}
	p.revision++
	object.Modified, p.now.Revision = p.revision, p.revision
	// The journal sees etcd's bytes alone.
	written := *object
	written.Resource, written.Facts = "", evidence.Facts{Node: object.Node, Finished: object.Finished, Cordoned: object.Cordoned}
	p.now.Changes = append(p.now.Changes, evidence.Change{Operation: operation, Object: written, Content: object.Spec})
	return object
}

// audit logs requests about an object.
func (p *path) audit(name string, requests ...evidence.Request) {
	object := p.get(name)
	for _, request := range requests {
		request.Resource, request.Namespace, request.Name = object.Resource, object.Namespace, object.Name
		p.now.Requests = append(p.now.Requests, request)
	}
}

// request is one by a program, or by the controller of that name if it has the form "controller:NAME".
func request(verb, client string) evidence.Request {
	if name, ok := strings.CutPrefix(client, "controller:"); ok {
		return evidence.Request{Verb: verb, Agent: "kube-controller-manager/v1.33.4", User: "system:serviceaccount:kube-system:" + name}
	}
	return evidence.Request{Verb: verb, Agent: client, User: "admin"}
}

func byAPIServer(verb string) evidence.Request {
	return evidence.Request{Verb: verb, Agent: "kube-apiserver/v1.34.3", User: "system:apiserver"}
}

func deletion(client string) evidence.Request { return request("delete", client) }

func eviction() evidence.Request {
	evict := request("create", evidence.HarnessAgent)
	evict.Subresource = "eviction"
	return evict
}

// get returns this step's own copy of an object.
func (p *path) get(name string) *evidence.Object {
	i := slices.IndexFunc(p.now.Objects, func(o *evidence.Object) bool { return o.String() == name })
	if i < 0 {
		panic("the path holds no " + name)
	}
	return p.now.Objects[i]
}

// wanted returns this step's record of a wanted object.
func (p *path) wanted(name string) *evidence.Wanted {
	return &p.now.Wanted[slices.IndexFunc(p.now.Wanted, func(w evidence.Wanted) bool { return w.String() == name })]
}

// serve makes every member serve and store a kind in this API version alone.
func (p *path) serve(apiVersion, kind string, namespaced bool) {
	gvk := schema.FromAPIVersionAndKind(apiVersion, kind)
	p.unserve(kind)
	for _, server := range p.now.Servers {
		server.Resources = append(server.Resources, evidence.Resource{
			Group: gvk.Group, Kind: kind, Plural: strings.ToLower(kind) + "s", Namespaced: namespaced,
			Versions: []string{gvk.Version}, StorageHash: evidence.StorageHash(gvk.Group, gvk.Version, kind),
		})
	}
}

// unserve makes some members, or all, stop serving a kind.
func (p *path) unserve(kind string, members ...int) {
	for _, server := range p.now.Servers {
		if len(members) == 0 || slices.Contains(members, server.Member) {
			server.Resources = slices.DeleteFunc(server.Resources, func(r evidence.Resource) bool { return r.Kind == kind })
		}
	}
}

// unreadable makes a member fail to read an object in this step.
func (p *path) unreadable(member int, name string) {
	server := p.now.Servers[member-1]
	if server.Unreadable == nil {
		server.Unreadable = map[string]evidence.Quote{}
	}
	server.Unreadable[p.get(name).Key] = "cannot decode"
}

// edit changes an object as it is written.
type edit func(*path, *evidence.Object)

// ownedBy makes another object the controller.
func ownedBy(name string) edit {
	return func(p *path, o *evidence.Object) {
		owner := p.get(name)
		reference := evidence.Owner{
			APIVersion: owner.Reported("").APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.UID, Controller: len(o.Owners) == 0,
		}
		o.Owners = append(slices.Clone(o.Owners), reference)
	}
}

// facts replaces all the facts.
func facts(f evidence.Facts) edit { return func(_ *path, o *evidence.Object) { o.Facts = f } }

func onNode(name string) edit { return func(_ *path, o *evidence.Object) { o.Node = name } }

// template gives a workload a new pod template, and with it a new generation.
func template(digest string) edit {
	return func(_ *path, o *evidence.Object) { o.PodTemplate, o.Generation = digest, o.Generation+1 }
}

// deleting begins a deletion that waits on the finalizers.
func deleting(finalizers ...string) edit {
	return func(p *path, o *evidence.Object) { o.Deleting, o.Finalizers = p.now.Began, finalizers }
}

func overdue(_ *path, o *evidence.Object)  { o.Overdue = true }
func expiring(_ *path, o *evidence.Object) { o.Expires = true }
func finished(_ *path, o *evidence.Object) { o.Finished = true }

func encrypted(key string) edit {
	return func(_ *path, o *evidence.Object) { o.Encoding, o.Encryption = evidence.Encrypted, key }
}
