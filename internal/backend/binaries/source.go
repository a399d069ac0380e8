package binaries

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/version"
)

// source is somewhere to get programs from. Its methods return a *notFoundError for what it does not
// have, and an *unreachableError when it is not worth asking again.
type source interface {
	// site names what must be reached to get a project. Projects on one site are given up together.
	site(p project) string
	// find turns a version, a minor or a channel into a release that the source has.
	find(ctx context.Context, t target, spec version.Spec) (version.Version, error)
	// fetch puts the verified program in the job's out folder, with any others that come along.
	fetch(ctx context.Context, j job) error
}

// platform is an operating system and an architecture, as Go spells them.
type platform struct{ os, arch string }

// target is a program for one platform.
type target struct {
	program
	platform
}

// job is a request to fetch one program.
type job struct {
	target
	version version.Version
	// scratch and out are empty folders, which are removed afterwards.
	scratch, out string
	report       reporter
}

// reporter passes on Progress.
type reporter func(Progress)

// begin announces work of unknown size, and returns the function that announces its end.
func (r reporter) begin(what string) (finish func()) {
	r(Progress{What: what})
	return func() { r(Progress{What: what, Finished: true}) }
}

// notFoundError means that a source answered, and does not have what was asked for.
type notFoundError struct {
	reason string
	// others are versions that it does have.
	others []version.Version
}

func (e *notFoundError) Error() string { return e.reason }

func noBuildsOf(p project) error {
	return &notFoundError{reason: fmt.Sprintf("does not carry %s", p)}
}

func isNotFound(err error) bool {
	var absent *notFoundError
	return errors.As(err, &absent)
}

// unreachableError means that a source cannot be used from this machine at present.
type unreachableError struct{ cause error }

func (e *unreachableError) Error() string { return "cannot be reached: " + e.cause.Error() }
func (e *unreachableError) Unwrap() error { return e.cause }

// failures collects why each source could not help.
type failures struct {
	reasons []error
	others  []version.Version
}

func (f *failures) add(source string, err error) {
	indented := strings.ReplaceAll(err.Error(), "\n", "\n    ")
	f.reasons = append(f.reasons, fmt.Errorf("  %s: %s", source, indented))
	if absent, ok := errors.AsType[*notFoundError](err); ok {
		f.others = append(f.others, absent.others...)
	}
}

// explain gives one line for each source, and then the versions to try instead.
func (f *failures) explain(what string, p project, spec version.Spec) error {
	usable := slices.DeleteFunc(f.others, func(v version.Version) bool { return p.checkSupported(v) != nil })
	advice := "SWITCHBACK_SOURCES chooses among " + strings.Join(defaultSources, ", ")
	if near := nearest(usable, spec); len(near) > 0 {
		advice = "the nearest versions to be had are " + strings.Join(near, ", ")
	}
	return fmt.Errorf("no source can supply %s %s:\n%w\n%s", what, spec, errors.Join(f.reasons...), advice)
}
