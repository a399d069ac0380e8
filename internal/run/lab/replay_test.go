//go:build !unit

package lab_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/lab"
	"github.com/switchback-k8s/switchback/internal/scenario/fixture"
	"github.com/switchback-k8s/switchback/reports"
)

// TestEveryFindingReplays confirms each finding without the lab: one etcd, whose apiserver is swapped, and a plain client.
// With -short it takes two kinds of one pair. Without, it builds Kubernetes 1.35 to 1.37 from source.
func TestEveryFindingReplays(t *testing.T) {
	versions, kinds := []string{"1.29.4", "1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3", "1.35.12", "1.36.8", "1.37.3"}, []string(nil)
	if testing.Short() {
		versions, kinds = []string{"1.33.4", "1.34.3"}, []string{"Pod", "Service"}
	}
	// These were first found with kubectl, going back from each version.
	known := map[string]struct {
		subject, value string
		effect         reports.EffectType
	}{
		"1.32.3": {"Pod spec.containers[].env[].name", `"a:b"`, reports.RefusedOnCreate},
		"1.33.4": {"Pod spec.hostUsers", `"hostUsers":false`, reports.DroppedOnCreate},
		"1.34.3": {"Service spec.trafficDistribution", `"PreferSameNode"`, reports.Unwritable},
	}
	for i, to := range versions[1:] {
		from := versions[i]
		t.Run(from+"-"+to, func(t *testing.T) {
			comparison := compare(t, lab.Request{From: side(from), To: side(to), Kinds: kinds})
			if want, has := known[to]; has && !slices.ContainsFunc(comparison.Differences, func(d evidence.Difference) bool {
				return d.Direction == reports.Back && d.Kind+" "+d.Path == want.subject && slices.Contains(d.Types(), want.effect) &&
					strings.Contains(fmt.Sprintf("%s %s", d.Values, d.Object), want.value)
			}) {
				t.Errorf("nothing says %v", want)
			}
			for _, d := range comparison.Differences {
				t.Logf("%s: %s %s %s %.40s %v", d.Direction, d.APIVersion, d.Kind, d.Path, d.Values, d.Types())
			}
			up := replay(t, from, to, claimsOf(comparison, reports.Up))
			back := replay(t, to, from, claimsOf(comparison, reports.Back))
			if back == 0 {
				t.Error("nothing was found on the way back")
			}
			t.Logf("%d findings; %d objects replayed up, and %d back", len(comparison.Differences), up, back)
		})
	}
}

// claim is an object, and what a finding says happens to it.
type claim struct {
	name string
	evidence.Reception
	object *unstructured.Unstructured
	// made is the first version's answer to a dry run, and stored its answer to a create.
	made, stored *unstructured.Unstructured
}

func claimsOf(comparison *evidence.Comparison, direction reports.Direction) (claims []*claim) {
	add := func(name string, text json.RawMessage, r evidence.Reception) {
		c := &claim{name: name, Reception: r, object: &unstructured.Unstructured{}}
		// A finding's object is JSON, or the replay fails for want of a kind.
		_ = c.object.UnmarshalJSON([]byte(fixture.Rename(string(text), fmt.Sprintf("replay%d", len(claims)))))
		claims = append(claims, c)
	}
	for _, d := range comparison.Differences {
		if d.Direction == direction {
			add(d.Kind+" "+d.Path, d.Object, d.Reception)
			for _, template := range d.Templates {
				add(d.Kind+" "+d.Path+" in a "+template.Kind, template.Object, template.Reception)
			}
		}
	}
	return claims
}

// plain is a client that knows nothing of surveys.
type plain struct {
	*testing.T
	*kube.Client
}

func (p plain) create(object *unstructured.Unstructured, dryRun ...string) (answer *unstructured.Unstructured, err error) {
	err = kube.Retry(p.Context(), func(ctx context.Context) error {
		objects, err := p.For(ctx, object)
		if err == nil {
			answer, err = objects.Create(ctx, object, metav1.CreateOptions{DryRun: dryRun})
		}
		return err
	})
	return answer, err
}

func replay(t *testing.T, first, then string, claims []*claim) int {
	if len(claims) == 0 {
		return 0
	}
	l := newLab(t)
	cluster, err := l.Replayer.Replay(t.Context(), clusters.Spec{Release: side(first).Release, Binaries: l, Seed: &clusters.Seed{}}, nil)
	if cluster != nil {
		defer cluster.Close(t.Context())
	}
	check(t, err)
	client, err := kube.New(cluster.Access().API)
	check(t, err)
	p := plain{t, client}
	stage, err := fixture.Stage("default")
	check(t, err)
	account := stage[1].DeepCopy()
	account.SetName("default")
	delete(account.Object, "automountServiceAccountToken")
	for _, object := range append(stage[1:], account) {
		check(t, kube.Await(t.Context(), deadline, func(context.Context) error { _, err := p.create(object); return err }))
	}
	for _, c := range claims {
		if c.made, err = p.create(c.object, metav1.DryRunAll); err == nil {
			c.stored, err = p.create(c.object)
		}
		if err != nil {
			t.Fatalf("%s: %s does not accept the object: %v", c.name, first, err)
		}
	}
	place := clusters.Place{Component: clusters.APIServer, Member: 1}
	check(t, cluster.Change(t.Context(), []clusters.Instance{{Place: place, Release: side(then).Release}}))
	kube.Clients{client}.Forget()
	for _, c := range claims {
		for _, problem := range p.confirm(c) {
			t.Errorf("%s, from %s to %s: %s", c.name, first, then, problem)
		}
	}
	return len(claims)
}

// confirm lists where the second version does other than the claim says, by what it does and by what it does not.
func (p plain) confirm(c *claim) (problems []string) {
	agree := func(what string, claimed, seen bool, detail any) {
		if claimed != seen {
			problems = append(problems, fmt.Sprintf("%s is claimed %t and seen %t (%v)", what, claimed, seen, detail))
		}
	}
	objects, err := p.For(p.Context(), c.object)
	if agree("unserved", c.Unserved, errors.Is(err, kube.ErrUnserved), err); err != nil {
		return problems
	}
	updated, err := objects.Patch(p.Context(), c.object.GetName(), types.MergePatchType, []byte(`{"metadata": {"labels": {"a": "b"}}}`),
		metav1.PatchOptions{})
	if agree("unwritable", c.UpdateRefusal != "", err != nil, err); err == nil {
		lost := texts(tree.Missing(c.object.Object, c.stored.Object, updated.Object))
		agree("the loss of exactly "+fmt.Sprint(c.Lost), true, slices.Equal(c.Lost, lost), lost)
	}
	// The stored object has the name, so a create that gets as far as storage needs another.
	renamed := func(object *unstructured.Unstructured) *unstructured.Unstructured {
		other := &unstructured.Unstructured{}
		check(p.T, other.UnmarshalJSON([]byte(strings.ReplaceAll(tree.Text(object.Object), "replay", "second"))))
		return other
	}
	request, made := renamed(c.object), renamed(c.made)
	met, err := p.create(request, metav1.DryRunAll)
	if agree("a refusal", c.Refusal != "", err != nil, err); err != nil {
		return problems
	}
	dropped := texts(tree.Missing(request.Object, made.Object, met.Object))
	agree("the drop of exactly "+fmt.Sprint(c.Dropped), true, slices.Equal(c.Dropped, dropped), dropped)
	for _, d := range c.Defaults {
		agree("the default at "+d.Path, true, slices.ContainsFunc(tree.Diff(made.Object, met.Object), func(change tree.Change) bool {
			return change.Path.String() == d.Path && same(d.Was, change.Was) && same(d.Is, change.Is)
		}), tree.Diff(made.Object, met.Object))
	}
	if len(c.Defaults) > 0 {
		_, err := p.create(made, metav1.DryRunAll)
		agree("a refusal of what was added", c.AdditionRefusal != "", err != nil, err)
	}
	return problems
}

func texts(paths []tree.Path) (all []string) {
	for _, path := range paths {
		all = append(all, path.String())
	}
	return slices.Compact(all)
}

// same overlooks times and the client's fingerprint, for which a finding has stand-ins.
func same(claimed json.RawMessage, seen any) bool {
	var value any
	if claimed == nil || utiljson.Unmarshal(claimed, &value) != nil {
		return seen == nil
	}
	return madeUp.ReplaceAllString(tree.Text(value), "") == madeUp.ReplaceAllString(tree.Text(seen), "")
}

var madeUp = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]{8}Z|X509SHA256=\w+`)
