package evidence

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// fill gives every list and map one item, and every Quote a text.
func fill(value reflect.Value, text string) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == quoteType {
			value.SetString(text)
		}
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), text)
	case reflect.Struct:
		for _, field := range value.Fields() {
			if field.CanSet() {
				fill(field, text)
			}
		}
	case reflect.Uint8: // It is a byte of raw JSON.
		value.SetUint('1')
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0), text)
	case reflect.Map:
		item := reflect.New(value.Type().Elem()).Elem()
		fill(item, text)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(reflect.Zero(value.Type().Key()), item)
	default:
	}
}

func TestScreenReachesEveryQuote(t *testing.T) {
	run := &Run{}
	fill(reflect.ValueOf(run).Elem(), "sesame")
	run.Failure, run.Notes = "sesame", []string{"sesame"}
	before, _ := json.Marshal(run)
	run.Screen(strings.ToUpper)
	after, _ := json.Marshal(run)
	if string(after) != strings.ReplaceAll(string(before), "sesame", "SESAME") || !strings.Contains(string(after), `"logTail":"SESAME"`) {
		t.Errorf("the run is now %s", after)
	}
}

func TestEvidenceOfTheFirstReleaseIsCompleted(t *testing.T) {
	run := &Run{}
	const steps = `{"steps": [
		{"number": 1, "release": "op", "wanted": [{"release": "op", "dryRun": {"refusal": ".a: field not declared in schema"}}]},
		{"number": 2, "release": "op", "wanted": [{"missing": [{"path": "a", "value": "1"}], "dryRun": {"refusal": "immutable"}}]}]}`
	dir := t.TempDir()
	if err := json.Unmarshal([]byte(steps), run); err != nil || run.Save(dir) != nil {
		t.Fatal(err)
	}
	run, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []bool{true, false} {
		if step := run.Steps[i]; step.Installs != want || step.Wanted[0].DryRun.Undeclared != want {
			t.Errorf("step %d is %+v, with the dry run %+v", i+1, step.Effects, step.Wanted[0].DryRun)
		}
	}
}
