package dryrun

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/nextpod"
	"github.com/switchback-k8s/switchback/internal/run/observe"
)

func parse(t *testing.T, text string) map[string]any {
	t.Helper()
	var content map[string]any
	if err := yaml.Unmarshal([]byte(text), &content); err != nil {
		t.Fatal(err)
	}
	return content
}

func TestAPodIsComparedWithItsTemplateAndWithThePodBefore(t *testing.T) {
	const web = "containers: [{name: web}]"
	for _, test := range []struct {
		name string
		// sent and made are specs, for two steps.
		sent, made     [2]string
		moved, changed bool
		want           string
	}{
		{name: "a field is dropped", sent: [2]string{"hostUsers: false", "hostUsers: false"}, made: [2]string{"hostUsers: false", ""},
			moved: true, want: "dropped spec.hostUsers"},
		{name: "the template hides it too", sent: [2]string{"a: {b: 1, c: 2}", ""}, made: [2]string{"a: {b: 1, c: 2}", ""},
			moved: true, want: "dropped spec.a"},
		{name: "the template no longer has it", sent: [2]string{"a: 1", ""}, made: [2]string{"a: 1", ""}, changed: true},
		{name: "another version's default", made: [2]string{"a: 1", ""}, moved: true},
		{name: "what admission added", made: [2]string{"a: 1", ""}, want: "not-added spec.a"},
		{name: "a sidecar, even in a move", sent: [2]string{web, web},
			made:  [2]string{"containers: [{name: proxy, image: a}, {name: web}]", web},
			moved: true, want: "not-added spec.containers[name=proxy]"},
		{name: "a sidecar's content", sent: [2]string{web, web}, made: [2]string{
			"containers: [{name: web}, {name: proxy, image: a, args: [b]}]", "containers: [{name: web}, {name: proxy, image: c}]"}},
		{name: "the token's volume", made: [2]string{"volumes: [{name: kube-api-access-a}]", "volumes: [{name: kube-api-access-b}]"}},
		{name: "another value", made: [2]string{"priority: 1", "priority: 2"}, want: "altered spec.priority"},
	} {
		var record podRecord
		for i := range 2 {
			workload := &evidence.Object{Facts: evidence.Facts{PodTemplate: test.sent[i]}}
			if test.changed {
				workload.Generation = int64(i)
			}
			pod := func(spec string) *unstructured.Unstructured {
				return &unstructured.Unstructured{Object: parse(t, "{spec: {dnsPolicy: None, "+spec+"}}")}
			}
			record.follow(workload)
			record.compare(workload, []nextpod.Attempt{{Sent: pod(test.sent[i]), Made: pod(test.made[i])}}, test.moved)
		}
		var got []string
		for _, problem := range record.problems {
			got = append(append(got, string(problem.Cause)), problem.Fields...)
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestOnlyAFieldThatStaysAsItWasHasDrifted(t *testing.T) {
	for _, test := range []struct{ name, before, now, live, want string }{
		{"added", "a: 1", "a: 1, b: {c: 2, d: 3}", "a: 1", "b"},
		{"an empty map is added", "a: {b: 1}", "a: {b: 1, status: {}}", "a: {b: 1}", "a.status"},
		{"removed", "a: 1, b: 2", "a: 1", "a: 1, b: 2", "b"},
		{"changed", "a: [{name: x, v: 1}]", "a: [{name: w}, {name: x, v: 2}]", "a: [{name: x, v: 1}, {name: w}]", "a[name=x].v"},
		{"followed", "a: 1", "a: 2, b: 1", "a: 2, b: 1", ""},
		{"allocated", "ip: 1", "ip: 2", "ip: 3", ""},
		{"another's field", "a: 1", "a: 1", "a: 1, b: 2", ""},
		{"removed by another", "a: 1, b: 2", "a: 1, b: 2", "a: 1", ""},
	} {
		_, unfollowed := differences(parse(t, "{"+test.before+"}"), parse(t, "{"+test.now+"}"), parse(t, "{"+test.live+"}"))
		if got := strings.Join(slices.Compact(unfollowed), " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestObjectsThatAreAlikeAreAllTriedOnlyIfTheSampleFails(t *testing.T) {
	bodies := map[evidence.ID]*unstructured.Unstructured{}
	reading := &observe.Reading{Bodies: map[int]map[evidence.ID]*unstructured.Unstructured{1: bodies}}
	reading.Servers = []*evidence.Server{{Member: 1}}
	for i := range 100 {
		object := &evidence.Object{ID: evidence.ID{Kind: "ConfigMap", Name: fmt.Sprint(i)}}
		key := "same"
		if i == 99 {
			key = "other"
		}
		reading.Objects = append(reading.Objects, object)
		bodies[object.ID] = &unstructured.Unstructured{Object: parse(t, fmt.Sprintf("{data: {%s: v%d}}", key, i))}
	}
	for bad, want := range map[string]int32{"": sampleSize + 1, "99": sampleSize + 1, "3": 100} {
		var tried atomic.Int32
		round := &Round{Prober: &Prober{}, Reading: reading}
		if err := round.sampled(t.Context(), reading.Objects, func(_ context.Context, object *evidence.Object) (bool, error) {
			tried.Add(1)
			return object.Name != bad, nil
		}); err != nil || tried.Load() != want {
			t.Errorf("with %q refused, %d were tried (%v), want %d", bad, tried.Load(), err, want)
		}
	}
}
