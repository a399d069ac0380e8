//go:build kind && !unit

package kind_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/clusters/clustertest"
	"github.com/switchback-k8s/switchback/clusters/kind"
)

func TestContract(t *testing.T) {
	clustertest.Run(t, kind.New(kind.Options{}))
}
