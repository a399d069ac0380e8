// Package rehearsal writes the scenario that takes a copy of a cluster to another version, and back.
package rehearsal

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/snapshot/seed"
	"github.com/switchback-k8s/switchback/reports"
)

// Name is the scenario's, and that of its folder among the artifacts.
const Name = "rehearsal"

// Path is what to rehearse. The paths of its files are absolute.
type Path struct {
	seed.Options
	From, To      clusters.Release
	FeatureGates  map[string]bool
	RuntimeConfig map[string]string
	Deadlines     map[string]string
}

type file struct {
	APIVersion  string            `yaml:"apiVersion"`
	Kind        string            `yaml:"kind"`
	Name        string            `yaml:"name"`
	Description string            `yaml:"description"`
	Cluster     cluster           `yaml:"cluster"`
	Deadlines   map[string]string `yaml:"deadlines,omitempty,flow"`
	Steps       []step            `yaml:"steps"`
}

type cluster struct {
	Version          string            `yaml:"version"`
	Snapshot         string            `yaml:"snapshot"`
	EncryptionConfig string            `yaml:"encryptionConfig,omitempty"`
	EtcdPrefix       string            `yaml:"etcdPrefix,omitempty"`
	ServiceRange     string            `yaml:"serviceRange,omitempty"`
	FeatureGates     map[string]bool   `yaml:"featureGates,omitempty,flow"`
	RuntimeConfig    map[string]string `yaml:"runtimeConfig,omitempty,flow"`
}

type step struct {
	ID        string    `yaml:"id,omitempty"`
	Upgrade   *move     `yaml:"upgrade,omitempty,flow"`
	Rewrite   *struct{} `yaml:"rewrite,omitempty"`
	Downgrade *move     `yaml:"downgrade,omitempty,flow"`
}

type move struct {
	To string `yaml:"to"`
}

// Scenario returns the text of the file. Going up, the step that arrives is "up", and then come "rewritten" and "back".
func (p Path) Scenario() ([]byte, error) {
	from, to := version.MustParse(p.From.Version), version.MustParse(p.To.Version)
	if p.From == p.To {
		return nil, fmt.Errorf("the cluster is at %s already: give another --to", from)
	}
	f := file{
		APIVersion: reports.APIVersion, Kind: "Scenario", Name: Name, Deadlines: p.Deadlines,
		Cluster: cluster{versionOf(p.From), p.Snapshot, p.EncryptionConfig, p.Prefix, p.ServiceRange, p.FeatureGates, p.RuntimeConfig},
	}
	low, high, up := p.From, p.To, to.Compare(from) >= 0
	if !up {
		low, high = high, low
	}
	stops := []string{versionOf(low)}
	for minor := min(from.Minor, to.Minor) + 1; minor < max(from.Minor, to.Minor); minor++ {
		stops = append(stops, fmt.Sprintf("%d.%d", from.Major, minor))
	}
	stops = append(stops, versionOf(high))

	f.Description = "Take a copy of a real cluster's data down to an earlier version."
	if up {
		f.Description = "Take a copy of a real cluster's data up, write every object again, and go back."
		for _, stop := range stops[1:] {
			f.Steps = append(f.Steps, step{Upgrade: &move{stop}})
		}
		f.Steps[len(f.Steps)-1].ID = "up"
		f.Steps = append(f.Steps, step{ID: "rewritten", Rewrite: &struct{}{}})
	}
	for _, stop := range slices.Backward(stops[:len(stops)-1]) {
		f.Steps = append(f.Steps, step{Downgrade: &move{stop}})
	}
	f.Steps[len(f.Steps)-1].ID = "back"

	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(f)
	return []byte(text.String()), err
}

func versionOf(release clusters.Release) string {
	if release.Dir != "" {
		return release.Dir
	}
	return release.Version
}
