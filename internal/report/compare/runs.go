package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// Repeat is how a run compares with the one that it repeats.
type Repeat struct {
	// Recurred is Yes if the verdict is the same and every error and warning came again.
	Recurred reports.Possibility
	// Missing are the findings that did not, and Extra those that only the repeat has.
	Missing, Extra []reports.BriefFinding
	// Differences lists what else was not the same.
	Differences []string
}

// Runs compares a repeat with its original.
func Runs(original, repeat *reports.Result) Repeat {
	was, now := Brief(original.Findings), Brief(repeat.Findings)
	taken := len(repeat.Steps)
	shorter := taken < len(original.Steps)
	if shorter {
		// What is left behind shows only at the end of a path.
		was = slices.DeleteFunc(was, func(f reports.BriefFinding) bool { return f.Step > taken || f.Rule == "orphans/residue" })
	}
	r := Repeat{Recurred: reports.Yes, Missing: Subtract(was, now), Extra: Subtract(now, was)}
	switch {
	case !repeat.Conclusive:
		r.Recurred = reports.Unknown
	case len(r.Missing) > 0, !shorter && original.Conclusive && original.Verdict != repeat.Verdict:
		r.Recurred = reports.No
	}
	differs := func(what, was, now string) {
		if was != now {
			r.Differences = append(r.Differences, fmt.Sprintf("%s: %s, and was %s", what, now, was))
		}
	}
	if shorter {
		const cutShort = "this run ended after step %d of %d, so later findings were not looked for"
		r.Differences = append(r.Differences, fmt.Sprintf(cutShort, taken, len(original.Steps)))
	} else {
		differs("verdict", string(original.Verdict), string(repeat.Verdict))
		differs("Kubernetes", strings.Join(original.Versions, ", "), strings.Join(repeat.Versions, ", "))
		differs("etcd", strings.Join(original.Etcd, ", "), strings.Join(repeat.Etcd, ", "))
	}
	differs("backend", original.Backend, repeat.Backend)
	differs("platform", original.Platform, repeat.Platform)
	differs("Switchback", original.Switchback, repeat.Switchback)
	for _, then := range original.Binaries {
		sameRelease := func(b reports.Binary) bool { return b.Program == then.Program && b.Version == then.Version }
		if i := slices.IndexFunc(repeat.Binaries, sameRelease); i >= 0 && !slices.Contains(repeat.Binaries, then) {
			differs(then.Program+" "+then.Version, build(then), build(repeat.Binaries[i]))
		}
	}
	return r
}

func build(b reports.Binary) string { return fmt.Sprintf("%.19s from %s", b.Digest, b.Source) }
