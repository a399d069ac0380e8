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
	"github.com/switchback-k8s/switchback/internal/kube"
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
		try := func(_ context.Context, object *evidence.Object) (bool, error) {
			tried.Add(1)
			return object.Name != bad, nil
		}
		if err := round.sampled(t.Context(), evidence.Writes, reading.Objects, try); err != nil || tried.Load() != want {
			t.Errorf("with %q refused, %d were tried (%v), want %d", bad, tried.Load(), err, want)
		}
	}
}

func TestACopyAsksAgainOnlyWhatAnotherBuildOrAChangeMayAnswerDifferently(t *testing.T) {
	const objects = 50
	bodies := map[evidence.ID]*unstructured.Unstructured{}
	reading := &observe.Reading{Bodies: map[int]map[evidence.ID]*unstructured.Unstructured{1: bodies}}
	reading.Servers = []*evidence.Server{{Member: 1}}
	for i := range objects {
		object := &evidence.Object{ID: evidence.ID{Kind: "Service", Name: fmt.Sprint(i)}}
		object.UID, reading.Objects = object.Name, append(reading.Objects, object)
		bodies[object.ID] = &unstructured.Unstructured{Object: parse(t, fmt.Sprintf("{metadata: {uid: '%d'}, spec: {port: %d}}", i, i))}
	}
	course := func(build string) Course {
		return Course{Copy: true, LeavesObjects: true, Builds: map[int]string{1: build}}
	}
	prober := &Prober{}
	for _, test := range []struct {
		name, refused string
		course        Course
		written       int
		want          int32
	}{
		{name: "the first time", course: course("old"), want: objects},
		{name: "another build", course: course("new"), want: objects},
		{name: "the first build again", course: course("old"), want: sampleSize},
		{name: "some were written", course: course("old"), written: 5, want: sampleSize + 5},
		{name: "the sample fails", course: course("old"), refused: "0", want: objects},
		{name: "an unknown build", course: Course{Copy: true, LeavesObjects: true}, want: objects},
		{name: "no copy", course: Course{LeavesObjects: true, Builds: map[int]string{1: "old"}}, want: objects},
		{name: "the scenario changed something", course: Course{Copy: true, Builds: map[int]string{1: "old"}}, want: objects},
	} {
		for _, object := range reading.Objects[:test.written] {
			object.Modified++
		}
		round := &Round{Prober: prober, Reading: reading, View: reading.View(), Step: &evidence.Step{}, Course: test.course}
		round.Begin()
		var tried atomic.Int32
		err := round.sampled(t.Context(), evidence.Writes, reading.Objects, func(_ context.Context, o *evidence.Object) (bool, error) {
			tried.Add(1)
			return o.Name != test.refused, nil
		})
		if err != nil || tried.Load() != test.want {
			t.Errorf("%s: %d were tried (%v), want %d", test.name, tried.Load(), err, test.want)
		}
	}
}

func TestMembersThatAreBuiltAlikeShareTheObjects(t *testing.T) {
	reading := &observe.Reading{Bodies: map[int]map[evidence.ID]*unstructured.Unstructured{1: {}, 2: {}, 3: {}}}
	for member := 1; member <= 3; member++ {
		reading.Servers = append(reading.Servers, &evidence.Server{Member: member, Resources: []evidence.Resource{{Kind: "Pod"}}})
	}
	for want, builds := range map[string]map[int]string{
		"[1] [2] [3]": {1: "a", 2: "a", 3: "a"},
		"[1 2] [1 3]": {1: "b", 2: "a", 3: "a"},
		"[1 3] [2 3]": {1: "a", 2: "a"},
		"[1 2 3]":     nil,
	} {
		round, asked := &Round{Reading: reading, Clients: make(kube.Clients, 4), Course: Course{Builds: builds}}, []string{}
		for i := range 50 {
			var numbers []int
			for _, m := range round.askedAbout(&evidence.Object{Key: fmt.Sprint(i), ID: evidence.ID{Kind: "Pod"}}) {
				numbers = append(numbers, m.number)
			}
			asked = append(asked, fmt.Sprint(numbers))
		}
		if got := strings.Join(slices.Compact(slices.Sorted(slices.Values(asked))), " "); got != want {
			t.Errorf("with the builds %v, objects went to %s, want %s", builds, got, want)
		}
	}
}

func TestOnlyAFinishedJobsStatusIsFinal(t *testing.T) {
	for _, c := range []struct {
		group, condition string
		want             evidence.Cause
	}{
		{"batch", "{type: Complete, status: 'True'}", evidence.FinalStatusRefused},
		{"batch", "{type: Failed, status: 'True'}", evidence.FinalStatusRefused},
		{"batch", "{type: Complete, status: 'False'}", evidence.StatusRefused},
		{"batch", "{type: SuccessCriteriaMet, status: 'True'}", evidence.StatusRefused},
		{"other.test", "{type: Complete, status: 'True'}", evidence.StatusRefused},
	} {
		body := &unstructured.Unstructured{Object: parse(t, "{status: {conditions: ["+c.condition+"]}}")}
		if got := statusCause(&evidence.Object{ID: evidence.ID{Group: c.group, Kind: "Job"}}, body); got != c.want {
			t.Errorf("%s %s: got %s", c.group, c.condition, got)
		}
	}
}
