// Command switchback drives a real Kubernetes cluster along a version path, and says what the path did to the data.
package main

import (
	"os"

	"github.com/switchback-k8s/switchback/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
