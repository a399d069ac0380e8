//go:build !unit

package local_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/clusters/clustertest"
	"github.com/switchback-k8s/switchback/clusters/local"
)

func TestContract(t *testing.T) {
	clustertest.Run(t, local.New())
}
