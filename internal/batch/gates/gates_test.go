package gates

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/report/publish"
	"github.com/switchback-k8s/switchback/reports"
)

func listed() []reports.Gate {
	gates, _ := parse(`kube:AllAlpha=true|false (ALPHA - default=false)
		kube:Apple=true|false (ALPHA - default=false)
		Birch=true|false (BETA - default=true)
		kube:Cedar=true|false (DEPRECATED - default=false)`, "")
	return gates
}

func TestGatesAreReadFromHelpAndMetrics(t *testing.T) {
	_, unlisted := parse("Birch=true|false (BETA - default=true)", `kubernetes_feature_enabled{name="Birch",stage="BETA"} 1
		kubernetes_feature_enabled{name="Date",stage=""} 1`)
	var got []string
	for _, g := range append(listed(), unlisted...) {
		if got = append(got, fmt.Sprint(g.Name, " ", g.Stage, " ", g.Default)); g.Answered() {
			t.Errorf("%s has an answer before it has run", g.Name)
		}
	}
	if want := []string{"Apple alpha false", "Birch beta true", "Cedar deprecated false", "Date stable true"}; !slices.Equal(got, want) {
		t.Error(got)
	}
	if _, err := Choose(listed(), []string{"Brich"}, reports.Shard{}); err == nil || !strings.Contains(err.Error(), `(try "Birch")`) {
		t.Error(err)
	}
}

func TestOnlyObjectsThatCameThroughPass(t *testing.T) {
	problem := []reports.GateProblem{{}}
	for _, c := range []struct {
		trial reports.GateTrial
		gaps  []string
		want  reports.Verdict
	}{
		{reports.GateTrial{Objects: 1}, nil, reports.Pass},
		{reports.GateTrial{}, nil, reports.NotExercised},
		{reports.GateTrial{}, []string{"gap"}, reports.Inconclusive},
		{reports.GateTrial{Objects: 1}, []string{"gap"}, reports.Inconclusive},
		{reports.GateTrial{Objects: 1, Problems: problem}, []string{"gap"}, reports.Fail},
	} {
		if got := verdict(c.trial, c.gaps); got != c.want {
			t.Errorf("%+v is %s", c, got)
		}
	}
}

func answered(shard reports.Shard, digest string) *reports.GateTable {
	gates, _ := Choose(listed(), nil, shard)
	for i := range gates {
		gates[i].Toggle.Verdict, gates[i].RoundTrip.Verdict = reports.Pass, reports.Fail
	}
	return &reports.GateTable{
		APIVersion: reports.APIVersion, Kind: "GateTable", Version: "1.34.3", Binaries: []reports.Binary{{Digest: digest}},
		Shard: shard, Gates: gates,
	}
}

func TestShardsMergeIntoTheWhole(t *testing.T) {
	dir := t.TempDir()
	write := func(name string, index, count int, digest string) string {
		path := filepath.Join(dir, name)
		if err := publish.Gates(path, answered(reports.Shard{Index: index, Count: count}, digest)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	first, second := write("shards/1", 1, 2, "a"), write("shards/2", 2, 2, "a")
	whole, err := Merge([]string{filepath.Dir(first)})
	if err != nil || !slices.Equal(names(whole.Gates), names(listed())) || !Conclusive(whole) {
		t.Errorf("%+v, %v", whole, err)
	}
	if part, err := Merge([]string{second}); err != nil || Conclusive(part) || !slices.Equal(part.MissingShards, []int{1}) {
		t.Errorf("%+v, %v", part, err)
	}
	for want, other := range map[string]string{
		"both shard 1/2": first, "not shards of one table": write("rebuilt", 2, 2, "b"), "is a whole table": write("whole", 0, 0, "a"),
	} {
		if _, err := Merge([]string{first, other}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestResumeKeepsOnlyAnswersOfTheSameBinaries(t *testing.T) {
	earlier := answered(reports.Shard{}, "a")
	earlier.Gates[1].RoundTrip.Verdict = reports.Inconclusive
	for digest, want := range map[string]int{"a": 2, "b": 0} {
		table := &reports.GateTable{Binaries: []reports.Binary{{Digest: digest}}, Gates: listed()}
		if kept := Resume(table, earlier); kept != want || table.Gates[1].Answered() || table.Gates[0].Answered() != (want > 0) {
			t.Errorf("with %s it kept %d: %+v", digest, kept, table.Gates)
		}
	}
}
