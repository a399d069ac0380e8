package release

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

var errOtherVersion = errors.New("another version runs")

// Probe asks a release which version runs. It keeps asking while there is no answer or, just after a change, the wrong one.
func (i *Installer) Probe(ctx context.Context, release *scenario.Release, changed bool) evidence.Process {
	probed := evidence.Process{Name: "release " + release.Name, Asked: release.Version}
	err := kube.Until(ctx, i.Actor.Deadlines.Assert, func(ctx context.Context) error {
		output, err := i.output(ctx, release, release.VersionProbe.Value.Command...)
		switch answer := strings.TrimSpace(string(output)); {
		case err != nil:
			return err
		case answer == "":
			return errors.New("its probe printed nothing")
		case names(answer, release.Version):
			probed.Running, probed.Said = release.Version, ""
			return nil
		default:
			probed.Running, probed.Said = evidence.OtherVersion, evidence.Quote(answer[strings.LastIndexByte(answer, '\n')+1:])
			return errOtherVersion
		}
	}, func(err error) bool { return errors.Is(err, errOtherVersion) && !changed })
	if probed.Running == "" {
		probed.Problem = evidence.QuoteOf(err)
	}
	return probed
}

// names reports whether a text has a version as a word of its own, with or without a leading v.
func names(text, version string) bool {
	bare := regexp.QuoteMeta(strings.TrimPrefix(version, "v"))
	return regexp.MustCompile(`(^|[^\w.])v?` + bare + `($|[^\w.-]|\.(\s|$))`).MatchString(text)
}
