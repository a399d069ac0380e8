//go:build !unit

package lab_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/lab"
	"github.com/switchback-k8s/switchback/internal/run/survey"
	"github.com/switchback-k8s/switchback/internal/scenario/manifest"
)

const deadline = time.Minute

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLab(t *testing.T) *lab.Lab {
	options, err := binaries.FromEnv()
	check(t, err)
	store, err := binaries.New(options)
	check(t, err)
	return &lab.Lab{Replayer: backend.Replayer(), Binary: store.Get, CacheDir: store.CacheDir()}
}

func side(version string) lab.Side { return lab.Side{Release: clusters.Release{Version: version}} }

func compare(t *testing.T, request lab.Request) *evidence.Comparison {
	t.Helper()
	comparison, _, err := newLab(t).Compare(t.Context(), request)
	check(t, err)
	if len(comparison.Gaps) > 0 || comparison.Tried == 0 {
		t.Fatalf("%d objects were tried, and these were not: %v", comparison.Tried, comparison.Gaps)
	}
	return comparison
}

func lighthouses(t *testing.T) []unstructured.Unstructured {
	text, err := os.ReadFile("testdata/lighthouses.yaml")
	check(t, err)
	objects, err := manifest.Parse("lighthouses.yaml", text)
	check(t, err)
	return []unstructured.Unstructured{*objects[0]}
}

// The kinds of -short are those whose answers hold something that is made up anew. No kept answer is used.
func TestAVersionDoesNotDifferFromItself(t *testing.T) {
	request, l := lab.Request{From: side("1.34.3"), To: side("1.34.3"), CRDs: lighthouses(t)}, newLab(t)
	if l.CacheDir = ""; testing.Short() {
		request.Kinds = []string{"Service", "Job", "CertificateSigningRequest", "Lighthouse"}
	}
	comparison, coverage, err := l.Compare(t.Context(), request)
	check(t, err)
	if len(comparison.Differences) > 0 || len(comparison.Gaps) > 0 || comparison.Tried < 100 || comparison.Stored < 100 {
		t.Errorf("%+v", comparison)
	}
	if diff := cmp.Diff(coverage[0], coverage[1]); diff != "" {
		t.Errorf("two surveys differ:\n%s", diff)
	}
}

func TestAKindThatNeitherStoresIsAnError(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts two apiservers for one message")
	}
	_, _, err := newLab(t).Compare(t.Context(), lab.Request{From: side("1.34.3"), To: side("1.34.3"), Kinds: []string{"Servise"}})
	if _, unknown := errors.AsType[lab.UnknownKindError](err); !unknown || !strings.Contains(err.Error(), `(try "Service")`) {
		t.Error(err)
	}
}

func TestPackedObjectsHoldNineFieldsInTenAndAllOfACRD(t *testing.T) {
	server, err := newLab(t).Start(t.Context(), side("1.34.3"), lighthouses(t))
	check(t, err)
	defer server.Close(t.Context())
	kinds, err := server.Survey(t.Context(), survey.Options{})
	check(t, err)
	objects, err := server.Pack(t.Context(), kinds)
	check(t, err)
	var held []survey.Held
	for _, object := range objects {
		answer := server.Create(t.Context(), object.Object, "All")
		if !answer.Accepted() {
			t.Errorf("%s %s: %s", object.GetKind(), object.GetName(), answer.Refusal)
		}
		held = append(held, survey.Held{Manifest: object.Object, Live: answer.Object})
	}
	custom := func(k *survey.Kind) bool { return k.Custom() }
	builtIn := survey.CoverageBy(slices.DeleteFunc(slices.Clone(kinds), custom), held)
	if builtIn.Fields < 1300 || len(builtIn.Missing)*10 > builtIn.Fields {
		t.Errorf("of %d fields, %d are missing: %v", builtIn.Fields, len(builtIn.Missing), builtIn.Missing)
	}
	own := survey.CoverageBy(kinds[slices.IndexFunc(kinds, custom):], held)
	if own.Fields != 26 || len(own.Missing) != 1 || own.Missing[0].Path != "spec.retired" || own.Missing[0].Words == "" {
		t.Errorf("of the CRD, only the field that it forbids should be missing: %+v", own)
	}
}
