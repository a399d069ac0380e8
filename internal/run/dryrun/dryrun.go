// Package dryrun asks every apiserver what would happen next: to each workload's next pod, to a change of each object,
// and to each manifest if it were created anew. Nothing that it sends is stored.
package dryrun

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/run/observe"
)

const (
	concurrency = 6
	// patience is an apiserver's own limit for a request, which a large CRD on a busy host comes near.
	patience = time.Minute
)

var dryRun = []string{metav1.DryRunAll}

// Prober follows one cluster from step to step. It remembers earlier answers, to compare with, and so as to ask again
// only where they may have changed. The zero value is ready.
type Prober struct {
	pods      map[string]*podRecord
	writes    map[string]*writeRecord
	manifests map[evidence.ID]*manifestRecord
	// writers holds the ServiceAccount that last wrote each object, by its resource, namespace and name.
	writers map[[3]string]string
	// seen holds each Secret, ConfigMap, key and claim that a workload has needed and had.
	seen map[string]bool
	// passed holds what was found fine since the scenario last changed an object.
	passed map[pass]bool
	// stale is whether something has been written since every object was last asked about.
	stale bool
}

// Course is what the plan says of a step.
type Course struct {
	// Copy is whether the cluster came from a snapshot, whose objects then stand in for manifests.
	Copy bool
	// BeforeChange is whether the next step may be one under test.
	BeforeChange bool
	// Contained is whether the step only applied a fixture that has no say about other objects.
	Contained bool
	// LeavesObjects is whether the step changes the content of no object.
	LeavesObjects bool
	// Builds is the same for members that are known to have one release and one set of flags. It lacks any other member.
	Builds map[int]string
}

// Round is the questions after one step.
type Round struct {
	*Prober
	Clients kube.Clients
	Ledger  *ledger.Ledger
	Reading *observe.Reading
	View    *evidence.View
	// Step has its effects, changes and requests.
	Step *evidence.Step
	Course

	// all is whether earlier answers about unchanged objects no longer hold, and allCRDs whether that goes for CRDs too.
	all, allCRDs bool
	// redefined holds the CRDs that the step wrote, by name, and autoscaled the workloads whose count an autoscaler sets.
	redefined  map[string]bool
	autoscaled map[evidence.ID]bool
}

// Begin prepares a round.
func (r *Round) Begin() {
	if r.pods == nil {
		*r.Prober = Prober{
			pods: map[string]*podRecord{}, writes: map[string]*writeRecord{}, manifests: map[evidence.ID]*manifestRecord{},
			writers: map[[3]string]string{}, seen: map[string]bool{}, passed: map[pass]bool{},
		}
	}
	r.stale = r.stale || len(r.Step.Changes) > 0 && !r.Contained
	r.all = r.Step.Restarts || r.Step.Reconfigures() && !r.Contained || r.Step.Gaps[evidence.Journal] != "" || r.BeforeChange && r.stale
	if !r.LeavesObjects {
		r.passed = map[pass]bool{}
	}
	r.stale = r.stale && !r.all
	// Validating a large CRD takes seconds. A webhook that refuses all shows on other objects.
	r.allCRDs = r.Step.Moves || r.Step.Wrote(func(id evidence.ID) bool { return strings.Contains(id.Kind, "AdmissionPolicy") })
	r.redefined, r.autoscaled = map[string]bool{}, map[evidence.ID]bool{}
	for _, change := range r.Step.Changes {
		if change.Object.Is("apiextensions.k8s.io", "CustomResourceDefinition") {
			r.redefined[change.Object.Name] = true
		}
	}
	for _, object := range r.Reading.Objects {
		for _, link := range object.Links {
			r.autoscaled[link.ID] = r.autoscaled[link.ID] || object.Group == "autoscaling"
		}
	}
	for _, request := range r.Step.Requests {
		if request.Subresource == "" && strings.HasPrefix(request.User, "system:serviceaccount:") {
			r.writers[[3]string{request.Resource, request.Namespace, request.Name}] = request.User
		}
	}
}

// outdated reports whether an earlier answer about an object may no longer hold, though the object is unchanged.
func (r *Round) outdated(object *evidence.Object) bool {
	return r.all && (object.Defines == nil || r.allCRDs)
}

// member is one apiserver that serves some kind.
type member struct {
	*kube.Client
	number   int
	resource *evidence.Resource
}

// serving returns the members that were read, and serve a kind.
func (r *Round) serving(group, kind string) (members []member) {
	for _, server := range r.Reading.Servers {
		if resource := server.Resource(group, kind); resource != nil && r.Reading.Bodies[server.Member] != nil {
			members = append(members, member{r.Clients[server.Member], server.Member, resource})
		}
	}
	return members
}

// askedAbout is serving, with one member for all that are built alike. Those share the objects, so that a fault of one still shows.
func (r *Round) askedAbout(object *evidence.Object) (chosen []member) {
	serving := r.serving(object.Group, object.Kind)
	for _, m := range serving {
		alike := slices.DeleteFunc(slices.Clone(serving), func(other member) bool {
			return other.number != m.number && (r.Builds[m.number] == "" || r.Builds[other.number] != r.Builds[m.number])
		})
		if alike[len(alike)-1].number == m.number {
			chosen = append(chosen, alike[int(crc32.ChecksumIEEE([]byte(object.Key))>>1)%len(alike)])
		}
	}
	return chosen
}

// live reports whether an object can be read, and neither it nor its namespace is on its way out.
func (r *Round) live(object *evidence.Object) bool {
	return !r.View.Leaving(object) && !r.View.Unreadable(object) && r.Reading.Returned(object)
}

// ask sends a request. Its refusal is the server's answer, and its error means that there was none.
func ask(ctx context.Context, request func(context.Context) error) (refusal, err error) {
	err = kube.Until(ctx, patience, request, func(err error) bool { return !kube.IsTransient(err) })
	switch noDryRun := apierrors.IsBadRequest(err) && kube.ErrorContains(err, "does not support dry run"); {
	case kube.IsSimulated(err):
		return nil, kube.ErrSimulated
	case err == nil, !kube.IsResponse(err), kube.IsTransient(err), noDryRun:
		return nil, err
	}
	return err, nil
}

// each asks about some things side by side. It gives up at the first that gets no answer, since each may take a minute.
func each[Thing fmt.Stringer](ctx context.Context, things []Thing, try func(context.Context, Thing) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(concurrency)
	for _, thing := range things {
		workers.Go(func() error {
			if err := try(ctx, thing); err != nil {
				return fmt.Errorf("%s: %w", thing, err)
			}
			return nil
		})
	}
	return workers.Wait()
}

func refused(object *evidence.Object, cause evidence.Cause, refusal error) evidence.Problem {
	return evidence.Problem{Object: object.Reported(""), Cause: cause, Words: evidence.Quote(kube.Message(refusal))}
}

// atFields is a problem with some fields, or none if there are none.
func atFields(object *evidence.Object, cause evidence.Cause, fields []string) []evidence.Problem {
	if len(fields) == 0 {
		return nil
	}
	return []evidence.Problem{{Object: object.Reported(""), Cause: cause, Fields: slices.Compact(slices.Sorted(slices.Values(fields)))}}
}

func overQuota(refusal error) bool {
	return apierrors.IsForbidden(refusal) && kube.ErrorContains(refusal, "exceeded quota: ")
}
