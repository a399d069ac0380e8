package runner

import (
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/run/recipe"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/manifest"
)

// learnInputs teaches the hider all that the user wrote. The cluster's objects follow as they are seen.
func (j *journey) learnInputs() {
	s := j.plan.Scenario
	for _, version := range j.plan.Versions() {
		j.hider.Allow(version, "v"+version)
	}
	for name := range s.Origin.Overrides {
		if !recipe.IsPublic(j.plan, name) {
			j.hider.LearnValue(s.Params[name])
		}
	}
	if s.Origin.Files == nil {
		j.learnSettings(s.Cluster.Settings)
		for _, step := range s.Steps {
			j.learnStep(step)
		}
	}
	own := "/" + s.Origin.File.Path
	for name, content := range recipe.UserFiles(j.plan, j.options.Kind) {
		// A chart's templates are learnt as they are rendered.
		if name != own && !strings.Contains(name, "/templates/") && path.Base(name) != "Chart.yaml" {
			j.learnFile(name, content)
		}
	}
}

func (j *journey) learnSettings(settings scenario.Settings) {
	for _, flags := range settings.ExtraArgs.Value {
		for _, value := range flags {
			j.hider.LearnValue(value)
		}
	}
}

func (j *journey) learnStep(step scenario.Step) {
	objects := step.Objects()
	if step.Assert != nil {
		objects = slices.Concat(step.Assert.Objects, step.Assert.Absent)
	}
	if patch := step.Patch; patch != nil {
		object := &unstructured.Unstructured{Object: maps.Clone(patch.Merge)}
		object.SetAPIVersion(patch.Object.APIVersion)
		object.SetKind(patch.Object.Kind)
		objects = append(objects, object)
	}
	for _, object := range objects {
		j.hider.Learn(object)
	}
	for _, move := range []*scenario.Move{step.Upgrade, step.Downgrade} {
		if move != nil {
			j.learnSettings(move.Settings)
		}
	}
	words := slices.Concat(step.Commands()...)
	if r := step.Release; r != nil {
		j.hider.Allow(r.Name, r.Namespace, r.Version)
		words = append(words, r.Controller.Value.Args...)
		for _, value := range r.Controller.Value.Env {
			j.hider.LearnValue(value)
		}
		if r.Helm != nil {
			words = append(words, r.Helm.Chart)
			j.hider.LearnValue(r.Helm.Values)
		}
	}
	for _, word := range words {
		j.hider.LearnText(word)
	}
}

// learnFile takes a file for manifests, for other YAML or JSON, or else for text. A lone line may be a bare token.
func (j *journey) learnFile(name string, content []byte) {
	documents, err := yamlfile.Parse(name, content)
	if err != nil || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) {
		if text := strings.TrimSpace(string(content)); strings.Contains(text, "\n") {
			j.hider.LearnText(text)
		} else {
			j.hider.LearnValue(text)
		}
		return
	}
	for _, document := range documents {
		objects, err := manifest.Objects(document)
		if err != nil {
			j.hider.LearnValue(document.Value())
		}
		for _, object := range objects {
			j.hider.Learn(object)
		}
	}
}
