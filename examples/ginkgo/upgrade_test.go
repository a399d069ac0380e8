//go:build !unit

// This example runs a scenario as Ginkgo specs: go test ./examples/ginkgo -ginkgo.v
package ginkgo_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/suites"
	"github.com/switchback-k8s/switchback/suites/spec"
)

func TestUpgrade(t *testing.T) {
	spec.Scenario("../settings.yaml", suites.Options{Artifacts: t.TempDir()},
		spec.After("seed", "the old version serves", func(_ SpecContext, access clusters.Access) {
			Expect(kubernetes.NewForConfigOrDie(access.API).Discovery().ServerVersion()).To(HaveField("GitVersion", "v1.33.4"))
		}),
		spec.After("up", "the new version has the settings", func(ctx SpecContext, access clusters.Access) {
			client := kubernetes.NewForConfigOrDie(access.API)
			Expect(client.Discovery().ServerVersion()).To(HaveField("GitVersion", "v1.34.3"))
			Expect(client.CoreV1().ConfigMaps("default").Get(ctx, "settings", metav1.GetOptions{})).
				To(HaveField("Data", HaveKeyWithValue("colour", "green")))
		}),
	)
	RegisterFailHandler(Fail)
	RunSpecs(t, "Upgrade")
}
