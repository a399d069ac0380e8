package version

import (
	"cmp"
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed of the property tests. -rapid.seed still overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestParse(t *testing.T) {
	for text, want := range map[string]Version{
		"1.34.3":                {1, 34, 3, ""},
		"v1.34.0":               {1, 34, 0, ""},
		"1.30":                  {1, 30, AnyPatch, ""},
		"v3.5":                  {3, 5, AnyPatch, ""},
		"1.35.0-rc.1":           {1, 35, 0, "-rc.1"},
		"1.36.0-alpha.0.7+4f2c": {1, 36, 0, "-alpha.0.7+4f2c"},
		"1.34.1+k3s1":           {1, 34, 1, "+k3s1"},
	} {
		if got, err := Parse(text); err != nil || got != want {
			t.Errorf("Parse(%q) = %#v, %v; want %#v", text, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{
		"", "1", "1.", "1.34.", "1.34.3.1", "1.034", "1.34.x", "1.34-rc.1", "1.34.3-", "1.34.3-a/../b",
		" 1.34", "1.34\n", "V1.34", "vv1.34", "-1.34", "1,34", "1.99999999999999999999",
	} {
		if got, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %v, want an error", text, got)
		}
	}
}

func TestParseSpec(t *testing.T) {
	for text, want := range map[string]Spec{
		"v1.34.3":     {Version: Version{1, 34, 3, ""}},
		"1.30":        {Version: Version{1, 30, AnyPatch, ""}},
		"stable":      {Channel: "stable"},
		"ci/latest":   {Channel: "ci/latest"},
		"./1.34":      {Folder: "./1.34"},
		"../my build": {Folder: "../my build"},
		"/opt/k8s":    {Folder: "/opt/k8s"},
	} {
		if got, err := ParseSpec(text); err != nil || got != want {
			t.Errorf("ParseSpec(%q) = %+v, %v; want %+v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "latest", "Stable", "_output/bin", "~/k8s"} {
		if _, err := ParseSpec(text); err == nil || !strings.Contains(err.Error(), "a folder that starts with") {
			t.Errorf("ParseSpec(%q) gives %v, want the forms that are allowed", text, err)
		}
	}
}

func TestCompare(t *testing.T) {
	ascending := strings.Fields(`1.9.9 1.34 1.34.0-alpha.0 1.34.0-alpha.0.9+ffff 1.34.0-alpha.0.10+0000 1.34.0-alpha.2
		1.34.0-alpha.10 1.34.0-beta.0 1.34.0-rc.1 1.34.0 1.34.2 1.34.10 1.35 2.0.0`)
	for i, a := range ascending {
		for j, b := range ascending {
			if got := MustParse(a).Compare(MustParse(b)); got != cmp.Compare(i, j) {
				t.Errorf("%s compared with %s gives %d", a, b, got)
			}
		}
	}
}

// versions draws from few values, so that ties in every part are common.
var versions = rapid.Custom(func(t *rapid.T) Version {
	v := Version{
		Major: rapid.IntRange(1, 2).Draw(t, "major"),
		Minor: rapid.IntRange(9, 10).Draw(t, "minor"),
		Patch: rapid.IntRange(AnyPatch, 1).Draw(t, "patch"),
	}
	if v.Patch != AnyPatch {
		v.Suffix = rapid.StringMatching(`(-(alpha|rc)(\.(0|2|10)){0,2})?(\+[a-c])?`).Draw(t, "suffix")
	}
	return v
})

func TestSpellingRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := versions.Draw(t, "version")
		text := rapid.SampledFrom([]string{"", "v"}).Draw(t, "prefix") + want.String()
		if got, err := ParseSpec(text); err != nil || got != (Spec{Version: want}) {
			t.Fatalf("%s reads as %+v, %v", text, got, err)
		}
	})
}

func TestCompareIsAnOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawn := rapid.SliceOfN(versions, 3, 8).Draw(t, "versions")
		for _, a := range drawn {
			for _, b := range drawn {
				if a.Compare(b) != -b.Compare(a) {
					t.Fatalf("%s and %s disagree on their order", a, b)
				}
				for _, c := range drawn {
					if a.Compare(b) <= 0 && b.Compare(c) <= 0 && a.Compare(c) > 0 {
						t.Fatalf("%s <= %s <= %s, yet the first is the greatest", a, b, c)
					}
				}
			}
		}
	})
}

func TestAtLeastAgreesWithSeries(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v, floor := versions.Draw(t, "version"), versions.Draw(t, "floor")
		if got, want := v.AtLeast(floor.Major, floor.Minor), v.Compare(floor.Series()) >= 0; got != want {
			t.Fatalf("%s at least %s gives %t", v, floor.Series(), got)
		}
	})
}

func FuzzParseSpec(f *testing.F) {
	for _, seed := range []string{"1.30", "v1.34.3", "1.38.0-rc.0", "1.35.0-alpha.1.20+abc", "stable", "./build"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := ParseSpec(text)
		if err != nil || spec.Channel != "" || spec.Folder != "" {
			return
		}
		if again, err := Parse(spec.Version.String()); err != nil || again.Compare(spec.Version) != 0 {
			t.Errorf("%q is spelt %s, which reads as %s (%v)", text, spec.Version, again, err)
		}
	})
}

func TestEtcdFor(t *testing.T) {
	for release, want := range map[string]string{
		"1.24.3": "3.5", "1.33.4": "3.5", "1.34": "3.6", "1.36.8": "3.6", "1.37.0-rc.0": "3.7", "1.45.0": "3.7",
	} {
		if got := EtcdFor(MustParse(release)).String(); got != want {
			t.Errorf("Kubernetes %s gets etcd %s, want %s", release, got, want)
		}
	}
}
