package tree

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func parse(t *testing.T, text string) (object Object) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestSet(t *testing.T) {
	const before = `{"a":[{"b":1},2]}`
	for _, c := range []struct {
		path  Path
		value any
		want  string
	}{
		{Path{"a", First, "b"}, "x", `{"a":[{"b":"x"},2]}`},
		{Path{"a", Index(7)}, 3, `{"a":[{"b":1},2,3]}`},
		{Path{"c", First, "d"}, true, `{"a":[{"b":1},2],"c":[{"d":true}]}`},
		{Path{"a", First}, nil, `{"a":[2]}`},
		{Path{"a", First, "b"}, nil, `{"a":[{},2]}`},
		{Path{"c", "d"}, nil, before},
	} {
		object := parse(t, before)
		if got := Text(Set(object, c.path, c.value)); got != c.want || Text(object) != before {
			t.Errorf("%v = %v gives %s and leaves %s; want %s", c.path, c.value, got, Text(object), c.want)
		}
	}
}

func TestMissingIsWhatWasAskedForAndThenDroppedOrReplaced(t *testing.T) {
	request := parse(t, `{"dropped": {"x": 1}, "replaced": "a", "ignored": "a", "defaulted": "", "own": {"a": 1}, "list": [{"x": 1}]}`)
	with := parse(t, `{"dropped": {"x": 1}, "replaced": "a", "defaulted": "one", "added": 1, "own": {"b": 1}, "list": [{"x": 1}]}`)
	without := parse(t, `{"replaced": "b", "ignored": "a", "defaulted": "two", "list": [{}]}`)
	var got []string
	for _, path := range Missing(request, with, without) {
		got = append(got, path.String())
	}
	if want := []string{"dropped", "list[].x", "replaced"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func objects(depth int) *rapid.Generator[Object] {
	values := []*rapid.Generator[any]{rapid.IntRange(0, 2).AsAny()}
	if depth > 0 {
		inner := objects(depth - 1).AsAny()
		values = append(values, inner, rapid.SliceOfN(inner, 1, 2).AsAny())
	}
	return rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "c"}), rapid.OneOf(values...), 0, 3)
}

func TestAMergeHoldsBothOrFails(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := objects(2).Draw(t, "a"), objects(2).Draw(t, "b")
		merged, ok := Merge(a, b)
		if _, reversed := Merge(b, a); ok != reversed {
			t.Fatal("the order decides whether they go together")
		}
		if ok && len(Missing(a, a, merged))+len(Missing(b, b, merged)) > 0 {
			t.Fatalf("%s lacks something", Text(merged))
		}
	})
}

func TestNothingMoreCanGoFromAShrunkObject(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		object := Set(objects(3).Draw(t, "object"), Path{"a", "needle"}, "x")
		if got := Text(Shrink(object, func(o Object) bool { return strings.Contains(Text(o), `"x"`) })); got != `{"a":{"needle":"x"}}` {
			t.Fatal(got)
		}
	})
}
