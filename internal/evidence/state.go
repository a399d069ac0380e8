package evidence

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/reports"
)

// State is what etcd held at one revision, and what each apiserver made of it.
type State struct {
	Revision int64 `json:"revision,omitempty"`
	// Objects are in order of key. Switchback's own probes are left out, as are keys that have no API by design.
	Objects []*Object `json:"objects,omitempty"`
	// Servers holds the members that answered.
	Servers []*Server `json:"servers,omitempty"`
}

// ID identifies an object across API versions and clusters.
type ID struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// IDOf is the identity of a reported object.
func IDOf(object reports.Object) ID {
	return ID{schema.FromAPIVersionAndKind(object.APIVersion, object.Kind).Group, object.Kind, object.Namespace, object.Name}
}

// Is reports whether the object is of a kind.
func (id ID) Is(group, kind string) bool { return id.Group == group && id.Kind == kind }

// String gives "Service shop/web".
func (id ID) String() string {
	return reports.Object{Kind: id.Kind, Namespace: id.Namespace, Name: id.Name}.String()
}

// Object is one stored object.
type Object struct {
	ID
	Key string `json:"key"`
	// Resource is such as deployments.apps. It is empty if no apiserver has served the kind.
	Resource string `json:"resource,omitempty"`
	// Version is the version in the bytes; for an encrypted object, the one that it was read in.
	Version string `json:"version,omitempty"`
	// Encoding is protobuf, json, cbor, encrypted or unknown.
	Encoding string `json:"encoding"`
	// Encryption is the provider and key name, such as aescbc:first.
	Encryption string `json:"encryption,omitempty"`
	// Created and Modified are etcd revisions.
	Created  int64 `json:"created"`
	Modified int64 `json:"modified"`
	// Expires is whether etcd will drop it by itself, as it does Events.
	Expires bool `json:"expires,omitempty"`

	Meta
	Facts
}

// Protobuf is the encoding in which apiservers store built-in objects.
const Protobuf = "protobuf"

// The encodings of objects whose bytes say nothing.
const (
	Encrypted    = "encrypted"
	Unrecognised = "unknown"
)

// ShowsVersion reports whether Version was taken from the stored bytes.
func (o *Object) ShowsVersion() bool { return o.Encoding != Encrypted && o.Encoding != Unrecognised }

// Reported names the object for a finding.
func (o *Object) Reported(detail string) reports.Object {
	apiVersion := schema.GroupVersion{Group: o.Group, Version: o.Version}.String()
	return reports.Object{APIVersion: apiVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name, Detail: detail}
}

// Meta is the part of an object's metadata that rules use.
type Meta struct {
	UID          string    `json:"uid,omitempty"`
	GenerateName string    `json:"generateName,omitempty"`
	Generation   int64     `json:"generation,omitempty"`
	Owners       []Owner   `json:"owners,omitempty"`
	Finalizers   []string  `json:"finalizers,omitempty"`
	Deleting     time.Time `json:"deleting,omitzero"`
	// Overdue is whether the object has been due to go for longer than the deletion deadline.
	Overdue bool `json:"overdue,omitempty"`
}

// Owner is an owner reference.
type Owner struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	UID        string `json:"uid"`
	Controller bool   `json:"controller,omitempty"`
}

// Facts are what rules use of an object's content. They are empty if no apiserver could read it.
type Facts struct {
	// PodTemplate is a digest of spec.template; Spec is one of the spec of any other object with a generation.
	PodTemplate string `json:"podTemplate,omitempty"`
	Spec        string `json:"spec,omitempty"`

	// Replicas describes a workload that keeps a number of pods.
	Replicas *Replicas `json:"replicas,omitempty"`
	// ByAPIServer is whether, by its managed fields, nobody but an apiserver has written it.
	ByAPIServer bool `json:"byAPIServer,omitempty"`

	// Node is where a pod is bound, or the one node that another object is of use to.
	Node string `json:"node,omitempty"`
	// Ready, Finished, Restarts and Unplaced describe a pod. One that is being deleted is not Ready.
	Unplaced *Unplaced `json:"unplaced,omitempty"`
	Ready    bool      `json:"ready,omitempty"`
	Finished bool      `json:"finished,omitempty"`
	Restarts int64     `json:"restarts,omitempty"`
	// Abandoned is whether a pod has stayed on a deleted node for longer than its collection can take.
	Abandoned bool `json:"abandoned,omitempty"`
	// HasToken is whether a pod mounts a token of its ServiceAccount.
	HasToken bool `json:"hasToken,omitempty"`
	// Cordoned describes a node.
	Cordoned bool `json:"cordoned,omitempty"`

	// Service describes one.
	Service *Service `json:"service,omitempty"`
	// Volume names the PersistentVolume of a bound claim.
	Volume string `json:"volume,omitempty"`
	// Keys holds a salted digest of each value of a Secret that some pod uses, or has used.
	Keys map[string]string `json:"keys,omitempty"`

	// Grants holds a role's rules, one verb on one thing each, or a binding's subjects.
	Grants []string `json:"grants,omitempty"`
	// References are the objects that it cannot work without.
	References []ID `json:"references,omitempty"`
	// Links are the backends of an Ingress or a route, or the target of an autoscaler.
	Links []Link `json:"links,omitempty"`
	// Manifest holds the objects of a deployed Helm release.
	Manifest []reports.Object `json:"manifest,omitempty"`
	// Defines describes a CustomResourceDefinition.
	Defines *Definition `json:"defines,omitempty"`
	// Blocked is what the object's own status says holds up its deletion.
	Blocked Quote `json:"blocked,omitempty"`
}

// Replicas is how many pods a workload should have, and how many are Ready.
type Replicas struct {
	Wanted int64 `json:"wanted"`
	Ready  int64 `json:"ready"`
	// MayLose is how many of them its update strategy may take down at once.
	MayLose int64 `json:"mayLose,omitempty"`
	// Shortage is nil unless some are missing, and the cluster has come to rest without them.
	Shortage *Shortage `json:"shortage,omitempty"`
}

// Shortage says why a workload does not get its pods.
type Shortage struct {
	Cause ShortageCause `json:"cause"`
	Words Quote         `json:"words,omitempty"`
}

// ShortageCause is how far a missing pod gets.
type ShortageCause string

// The causes.
const (
	PodsRefused     ShortageCause = "refused"
	PodsUnscheduled ShortageCause = "unscheduled"
	PodsUnready     ShortageCause = "unready"
)

// Definition is a custom resource's kind and versions.
type Definition struct {
	Group          string   `json:"group"`
	Kind           string   `json:"kind"`
	Versions       []string `json:"versions"`
	StoredVersions []string `json:"storedVersions"`
	// Served is whether it is established, and serves any version.
	Served bool `json:"served"`
}

// Complaint says what is wrong with an object that is stored in a version, or nothing.
func (d *Definition) Complaint(name, version string) string {
	lacking := "spec.versions"
	if slices.Contains(d.Versions, version) {
		lacking = "status.storedVersions"
		if slices.Contains(d.StoredVersions, version) {
			return ""
		}
	}
	return fmt.Sprintf("%s has objects stored as %s, which its %s lacks", name, version, lacking)
}

// Server is what one apiserver offers, and what it could not read.
type Server struct {
	Member    int        `json:"member"`
	Version   string     `json:"version"`
	Resources []Resource `json:"resources"`
	// Undiscovered lists the API groups whose discovery failed, so that it is unknown what they serve.
	Undiscovered []string `json:"undiscovered,omitempty"`
	// Unreadable holds the error for each etcd key that it could not read.
	Unreadable map[string]Quote `json:"unreadable,omitempty"`
}

// Resource returns the server's resource for a kind, or nil.
func (s *Server) Resource(group, kind string) *Resource {
	if i := slices.IndexFunc(s.Resources, func(r Resource) bool { return r.Kind == kind && r.Group == group }); i >= 0 {
		return &s.Resources[i]
	}
	return nil
}

// Resource is one served resource.
type Resource struct {
	Group      string `json:"group,omitempty"`
	Plural     string `json:"plural"`
	Kind       string `json:"kind"`
	Namespaced bool   `json:"namespaced,omitempty"`
	// Versions are those served, the preferred one first.
	Versions []string `json:"versions"`
	// StorageHash is discovery's storageVersionHash. It is empty for a resource with no storage of its own.
	StorageHash string `json:"storageHash,omitempty"`
	// Encryption is the provider and key name that the server writes it with.
	Encryption string `json:"encryption,omitempty"`
}

// Name is such as deployments.apps.
func (r *Resource) Name() string { return strings.TrimSuffix(r.Plural+"."+r.Group, ".") }

// Writes reports whether the server would store an object as it is stored now.
func (r *Resource) Writes(object *Object) bool {
	return object.Encryption == r.Encryption && (object.Encoding == Encrypted || r.storesAs(object.Version))
}

// StorageVersion names the version behind StorageHash, which need not be a served one.
func (r *Resource) StorageVersion() string {
	candidates := slices.Clone(r.Versions)
	for major := 1; major <= 3; major++ {
		candidates = append(candidates, fmt.Sprintf("v%d", major))
		for minor := 1; minor <= 9; minor++ {
			candidates = append(candidates, fmt.Sprintf("v%dbeta%d", major, minor), fmt.Sprintf("v%dalpha%d", major, minor))
		}
	}
	if i := slices.IndexFunc(candidates, r.storesAs); i >= 0 {
		return candidates[i]
	}
	return "the version with hash " + r.StorageHash
}

// Storage is how the server stores the resource, such as "v1" or "v1, encrypted with aescbc:first".
func (r *Resource) Storage() string {
	if r.Encryption == "" {
		return r.StorageVersion()
	}
	return r.StorageVersion() + ", encrypted with " + r.Encryption
}

func (r *Resource) storesAs(version string) bool {
	return r.StorageHash == StorageHash(r.Group, version, r.Kind)
}

// StorageHash computes what discovery calls storageVersionHash.
func StorageHash(group, version, kind string) string {
	sum := sha256.Sum256([]byte(group + "/" + version + "/" + kind))
	return base64.StdEncoding.EncodeToString(sum[:8])
}
