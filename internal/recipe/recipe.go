// Package recipe records what it takes to repeat a run, and sets that out again elsewhere.
package recipe

import (
	"cmp"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/switchback-k8s/switchback/fixtures"
	"github.com/switchback-k8s/switchback/internal/plan"
	"github.com/switchback-k8s/switchback/internal/secrets"
	"github.com/switchback-k8s/switchback/internal/version"
	"github.com/switchback-k8s/switchback/reports"
)

// Of reads a plan's inputs. The choices of how to run it are the caller's to add.
func Of(p *plan.Plan, kind reports.KindSetup) (*reports.Recipe, error) {
	c := newCollector(p.Scenario)
	if err := c.collect(kind); err != nil {
		return nil, fmt.Errorf("record the inputs of %s: %w", p.Scenario.Name, err)
	}
	r := c.recipe()
	r.Kind, r.Fixtures = kind, fixturesDigest()
	for name, value := range p.Scenario.Origin.Overrides {
		if secrets.Suspected(name+": "+value) || c.scenarioIsSecret() && !isHarmless(value) && r.Moved[value] == "" {
			put(&r.WithheldParams, name, paramDigest(name, value))
		} else {
			put(&r.Params, name, value)
		}
	}
	// A flag that repeats a default path is no override, but it makes the path relative to the working directory.
	for name, value := range p.Scenario.Params {
		if written, ok := value.(string); ok && r.Moved[written] != "" && !filepath.IsAbs(written) && r.WithheldParams[name] == "" {
			put(&r.Params, name, cmp.Or(r.Params[name], written))
		}
	}
	for _, resolved := range p.Resolved {
		if resolved.Dir != "" {
			r.Builds = append(r.Builds, resolved.Version)
		} else if resolved.Asked != resolved.Version {
			put(&r.Resolved, resolved.Asked, resolved.Version)
		}
	}
	return r, nil
}

// Withhold takes out of a recipe the files and params that turn out to hold the value of a Secret.
func Withhold(r *reports.Recipe, known *secrets.Hider) {
	for i, input := range r.Inputs {
		if known.Holds(input.Text) {
			sum := sha256.Sum256([]byte(input.Text))
			r.Inputs[i] = (&file{sum: sum[:], executable: input.Executable, withheld: maySecret}).input(input.Path)
		}
	}
	for name, value := range r.Params {
		if known.Holds(value) {
			put(&r.WithheldParams, name, paramDigest(name, value))
			delete(r.Params, name)
		}
	}
}

func put(into *map[string]string, key, value string) {
	if *into == nil {
		*into = map[string]string{}
	}
	(*into)[key] = value
}

var smallValue = regexp.MustCompile(`^(true|false|null|\d{1,3}|\[[\d, ]*\])$`)

// isHarmless knows the values that are no secret, wherever they go.
func isHarmless(value string) bool {
	spec, err := version.ParseSpec(value)
	if spec.Folder != "" {
		_, err = os.Stat(spec.Folder) // Base64 may begin with a slash too.
	}
	return err == nil || smallValue.MatchString(value)
}

// Fingerprint is the same for two runs of the same files, fixtures and params, whatever their versions.
func Fingerprint(r *reports.Recipe) string {
	params := maps.Clone(r.Params)
	maps.DeleteFunc(params, func(name, _ string) bool { return name == "from" || name == "to" })
	hash := sha256.New()
	for _, input := range r.Inputs {
		fmt.Fprintln(hash, input.Digest)
	}
	fmt.Fprintln(hash, params, r.WithheldParams, r.Fixtures, r.RollbackCheck, r.Kind.NodeImage)
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

func plainDigest(sum []byte) string { return fmt.Sprintf("sha256:%x", sum) }

// slowDigest is salted and costly, so that a password cannot be had by trying guesses in a file of known shape.
func slowDigest(salt string, sum []byte) string {
	const rounds = 100_000
	key, _ := pbkdf2.Key(sha256.New, string(sum), []byte("switchback input "+salt), rounds, sha256.Size) // It refuses only other lengths.
	return fmt.Sprintf("pbkdf2:%x", key)
}

func paramDigest(name, value string) string {
	sum := sha256.Sum256([]byte(value))
	return slowDigest(name, sum[:])
}

// Reading the embedded files cannot fail.
var fixturesDigest = sync.OnceValue(func() string {
	hash := sha256.New()
	names, _ := fs.Glob(fixtures.FS(), "*/*")
	for _, name := range names {
		content, _ := fs.ReadFile(fixtures.FS(), name)
		_ = json.NewEncoder(hash).Encode([]string{name, string(content)})
	}
	return plainDigest(hash.Sum(nil))
})
