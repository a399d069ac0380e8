package kubeadm

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/switchback-k8s/switchback/internal/base/version"
)

func TestWords(t *testing.T) {
	const trailer = "\nTo see the stack trace of this error execute with --v=5 or higher\n"
	for _, c := range []struct{ name, output, want string }{
		{
			"a last line",
			"[upgrade] Reading configuration\nerror execution phase preflight: no" + trailer,
			"error execution phase preflight: no",
		},
		{"a verdict", "[upgrade] Reading\n[upgrade/config] FATAL: no\n\t- because" + trailer, "[upgrade/config] FATAL: no\n\t- because"},
		{
			"checks before the last line",
			"[upgrade] Running\n[preflight] Some fatal errors occurred:\n\t[ERROR CreateJob]: late\n" +
				"error: preflight checks failed" + trailer,
			"[preflight] Some fatal errors occurred:\n\t[ERROR CreateJob]: late\nerror: preflight checks failed",
		},
		{
			"plain words",
			"W1225 05:30:14 old\n[upgrade] Reading\nunable to fetch:\n  no annotation" + trailer,
			"unable to fetch:\n  no annotation",
		},
		{"only progress", "[upgrade] Reading\n[upgrade] Waiting\n", "[upgrade] Waiting"},
		{"a token", "error: token abcdef.0123456789abcdef is invalid", "error: token abcdef.<redacted> is invalid"},
	} {
		if got := Words([]byte(c.output)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOnlyIgnoredChecksAreListed(t *testing.T) {
	got := IgnoredChecks([]byte("\t[WARNING Hostname]: unknown\n\t[WARNING NumCPU]: only 1\n\t[ERROR Port-6443]: in use\n"))
	if want := []string{"NumCPU: only 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyAPreReleaseIsAllowedAsExperimental(t *testing.T) {
	for text, want := range map[string]bool{"1.34.3": false, "1.34.3+vendor": false, "1.35.0-rc.1": true} {
		line := UpgradeApply(version.MustParse(text)).Line
		if slices.Contains(line, "--allow-experimental-upgrades") != want || slices.Contains(line, "--force") {
			t.Errorf("%s: %q", text, line)
		}
	}
}

func TestRewriteReplacesOnlyItsOwnAdditions(t *testing.T) {
	manifest := []byte(`
spec:
  containers:
    - name: kube-apiserver
      image: old
      command: [kube-apiserver, --secure-port=6443]
      volumeMounts: [{name: certs, mountPath: /certs}]
  volumes: [{name: certs, hostPath: {path: /certs}}]`)
	for start, step := range []struct {
		args             []string
		image, wantImage string
	}{{[]string{"--v=4", "--a=b"}, "", "old"}, {[]string{"--v=2"}, "new", "new"}, {nil, "", "new"}} {
		before := string(manifest)
		var err error
		if manifest, err = (StaticPod{"kube-apiserver", step.args, start}).Rewrite(manifest, step.image); err != nil {
			t.Fatal(err)
		}
		var pod corev1.Pod
		if err := yaml.UnmarshalStrict(manifest, &pod); err != nil {
			t.Fatal(err)
		}
		container := pod.Spec.Containers[0]
		if string(manifest) == before || container.Image != step.wantImage || !slices.Equal(container.Args, step.args) ||
			len(container.Command) != 2 || len(container.VolumeMounts) != 3 || len(pod.Spec.Volumes) != 3 {
			t.Errorf("start %d:\n%s", start, manifest)
		}
	}
}
