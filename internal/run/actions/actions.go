// Package actions carries out the steps that work through the API or run a command.
package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/run/settle"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/reports"
)

// Actor acts on one cluster for one scenario. Its methods return a *clusters.Refusal when the system
// under test declines; any other error is a failure of the environment.
type Actor struct {
	Cluster   clusters.Cluster
	Reader    *observe.Reader
	Settler   *settle.Settler
	Ledger    *ledger.Ledger
	Deadlines scenario.Deadlines
	Step      int
	// Note records something that readers of the result should know.
	Note func(string)
}

// API leads through the balancer.
func (a *Actor) API() *kube.Client { return a.Reader.Clients[evidence.Balancer] }

// As returns a member's client, or the balancer's, that asks as someone else, if a user or groups are given.
func (a *Actor) As(member int, user string, groups []string) (*kube.Client, error) {
	if user == "" && len(groups) == 0 {
		return a.Reader.Clients[member], nil
	}
	return a.Reader.Clients[member].As(cmp.Or(user, "switchback:member"), groups)
}

// Rejection is a Refusal of a request about one object.
type Rejection struct {
	*clusters.Refusal
	Object reports.Object
	// Update is whether the object exists and is wanted, and is served in the request's version.
	Update bool
	// answer is the server's error, if there was one.
	answer error
}

func (r *Rejection) Unwrap() error { return r.Refusal }

// Abort is a step that Switchback itself gives up on. It ends the path as a Refusal does, but no expectRefusal matches it.
type Abort struct{ *clusters.Refusal }

func (a *Abort) Unwrap() error { return a.Refusal }

// rejected turns the server's answer to a request into a Rejection, and passes other errors on.
func (a *Actor) rejected(verb string, object *unstructured.Unstructured, err error) error {
	named := kube.Reported(object)
	switch {
	case err == nil:
		return nil
	case kube.IsSimulated(err):
		return fmt.Errorf("%s %s: %w", verb, named, kube.ErrSimulated)
	case !kube.IsResponse(err):
		return fmt.Errorf("%s %s: %w", verb, named, err)
	}
	return &Rejection{
		Refusal: &clusters.Refusal{By: verb + " " + named.String(), Words: kube.Message(err)},
		Object:  named,
		answer:  err,
		Update:  verb != "delete" && a.existing(object) != nil && !errors.Is(err, kube.ErrUnserved),
	}
}

// request sends one request about an object, again while it fails in passing.
func request(
	ctx context.Context, client *kube.Client, object *unstructured.Unstructured, send func(context.Context, kube.Objects) error,
) error {
	return kube.Retry(ctx, func(ctx context.Context) error {
		objects, err := client.For(ctx, object)
		if err != nil {
			return err
		}
		return send(ctx, objects)
	})
}

// stub makes an object that has only its identity.
func stub(apiVersion, kind, namespace, name string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": apiVersion, "kind": kind}}
	object.SetNamespace(namespace)
	object.SetName(name)
	return object
}

// TrustStandIns lets the webhooks and APIServices that have just been written reach the stand-ins for their simulated pods.
// The cluster's own policies may refuse that, which then shows when they are called.
func (a *Actor) TrustStandIns(ctx context.Context) error {
	if host, ok := a.Cluster.(clusters.StandInHost); ok {
		if err := host.TrustStandIns(ctx); !kube.IsResponse(err) {
			return err
		}
	}
	return nil
}
