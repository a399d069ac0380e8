package cli

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/switchback-k8s/switchback/internal/report/progress"
	"github.com/switchback-k8s/switchback/reports"
)

func TestEveryCommandHasAnExampleAndIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		if command.Hidden {
			return
		}
		name := command.CommandPath()
		if !strings.Contains(command.Example, name) {
			t.Errorf("the help of %q has no example", name)
		}
		if command.HasParent() && command.Parent().Name() == "completion" {
			return
		}
		if !strings.Contains(string(manual), name) {
			t.Errorf("docs/commands.md does not show %q", name)
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !strings.Contains(string(manual), "--"+flag.Name) {
				t.Errorf("docs/commands.md does not show %s --%s", name, flag.Name)
			}
		})
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit((&app{}).root())
}

func TestTheFirstStatusThatAppliesIsGiven(t *testing.T) {
	var (
		expectedFailure = &reports.Result{Verdict: reports.Fail, AsExpected: true, Conclusive: true}
		unexpected      = &reports.Result{}
		inconclusive    = &reports.Result{AsExpected: true}
		interrupted     = &reports.Result{Run: reports.Run{Interrupted: true}}
		diskFull        = errors.New("disk full")
	)
	a := &app{display: progress.Plain(io.Discard)}
	for i, test := range []struct {
		results []*reports.Result
		failure error
		want    int
	}{
		{[]*reports.Result{expectedFailure}, nil, 0},
		{[]*reports.Result{expectedFailure}, diskFull, 3},
		{[]*reports.Result{expectedFailure, inconclusive}, nil, 3},
		{[]*reports.Result{inconclusive, unexpected}, diskFull, 1},
		{[]*reports.Result{unexpected, interrupted}, nil, 130},
	} {
		if got := a.reportError(a.root(), statusOf(test.results, test.failure)); got != test.want {
			t.Errorf("case %d gives status %d, want %d", i, got, test.want)
		}
	}
}
