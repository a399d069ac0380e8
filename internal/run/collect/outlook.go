package collect

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/run/access"
	"github.com/switchback-k8s/switchback/internal/run/dryrun"
	"github.com/switchback-k8s/switchback/internal/run/probe"
)

// Memory is what collectors keep from one step of a run to the next. The zero value is ready.
type Memory struct {
	// Attempts are the audited requests that no review has yet taken in.
	Attempts []access.Attempt

	prober   dryrun.Prober
	tokens   access.Tokens
	reviewer access.Reviewer
	// revision is that of the last reading.
	revision int64
}

// collectOutlook asks what would happen next. Once a component has failed it only tries the manifests, through whatever still answers.
func collectOutlook(ctx context.Context, in Input, step *evidence.Step) {
	round := dryrun.Round{
		Prober: &in.prober, Clients: in.Reader.Clients, Ledger: in.Ledger, Reading: in.Reading, View: in.View, Step: step,
		Course: in.Course,
	}
	round.Begin()
	var err error
	if len(step.Failures) == 0 || step.Moves {
		step.Creations, step.Drift, err = round.Manifests(ctx)
		step.AddGap(evidence.DryRuns, err)
	}
	step.Warnings, in.revision = warnings(in), in.Reading.Revision
	if len(step.Failures) > 0 {
		for _, part := range []evidence.Part{evidence.NextPods, evidence.Writes, evidence.Addresses, evidence.Tokens, evidence.Access} {
			step.AddGap(part, errors.New("a component had failed"))
		}
		return
	}
	step.NextPods, err = round.NextPods(ctx)
	step.AddGap(evidence.NextPods, err)
	step.Writes, err = round.Writes(ctx)
	step.AddGap(evidence.Writes, err)

	var members []*kube.Client
	numbered := map[int]*kube.Client{}
	for number := range in.Reading.Bodies {
		members, numbered[number] = append(members, in.Reader.Clients[number]), in.Reader.Clients[number]
	}
	rbac := step.Wrote(func(id evidence.ID) bool { return id.Group == rbacv1.GroupName })
	step.Denials, step.Reviewed, err = in.reviewer.Review(ctx, members, in.Reading, in.Attempts, step.Restarts || rbac)
	in.Attempts = nil
	step.AddGap(evidence.Access, err)
	if step.Restarts || step.Number == 1 {
		step.Tokens, err = in.tokens.Check(ctx, members, step.Number)
		step.AddGap(evidence.Tokens, err)
	}
	// Members that differ may keep different records of what is allocated.
	if step.Restarts || len(members) > 1 && step.Wrote(func(id evidence.ID) bool { return id.Is("", "Service") }) {
		step.Addresses, err = probe.Addresses(ctx, numbered, in.Reading.Objects)
		step.AddGap(evidence.Addresses, err)
	}
}

// warnings returns the Warning events written since the last reading, one for each object and reason.
func warnings(in Input) (found []evidence.Warning) {
	seen := map[[2]string]bool{}
	for _, object := range in.Reading.Objects {
		if !object.Is("", "Event") || object.Modified <= in.revision || !in.Reading.Returned(object) {
			continue
		}
		field := func(path ...string) string { return census.Field[string](in.Reading.Body(object).Object, path...) }
		key := [2]string{field("involvedObject", "uid"), field("reason")}
		if field("type") == corev1.EventTypeWarning && !seen[key] {
			seen[key] = true
			found = append(found, evidence.Warning{About: key[0], Words: evidence.Quote(key[1] + ": " + field("message"))})
		}
	}
	return found
}
