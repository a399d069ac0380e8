package rules

import (
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

func TestStableName(t *testing.T) {
	long := strings.Repeat("a", 62) + "-"
	for _, test := range []struct{ name, generateName, want string }{
		{name: "web-7d4b9c8f6", want: "web-*"},
		{name: "web-7d4b9c8f6-bcdfg", generateName: "web-7d4b9c8f6-", want: "web-*-*"},
		{name: "jobqwxzt", generateName: "job", want: "job*"},
		{name: long[:58] + "bcdfg", generateName: long, want: long[:58] + "*"},
		{name: "pvc-0f8fad5b-d9cb-469f-a165-70867728950e", want: "pvc-*"},
		{name: "nightly-29461320", want: "nightly-*"},
		{name: "cache-e3b0c442a8", want: "cache-*"},
		{name: "apiserver-c7uylvfxlbqccnk6myfkwetzze", want: "apiserver-*"},
		{name: "example.com:serving:9c6f2ab0844f1944ee1ee458", want: "example.com:serving:*"},
		{name: "settings.e3b0c442a8.v2", want: "settings.*.v2"},

		{name: "db-0"},
		{name: "web-https"},
		{name: "worker-config-1.33"},
		{name: "gateway-v1beta1"},
		{name: "kube-root-ca.crt"},
		{name: "7d4b9c8f6"},
		{name: "web-chosen", generateName: "web-"},
	} {
		if test.want == "" {
			test.want = test.name
		}
		got := stableName(&evidence.Object{ID: evidence.ID{Name: test.name}, Meta: evidence.Meta{GenerateName: test.generateName}})
		if got != test.want {
			t.Errorf("%s becomes %s, want %s", test.name, got, test.want)
		}
	}
}
