// Command switchback drives a real Kubernetes cluster along a version path, and says what the path did to the data.
package main

import (
	"os"
	"path/filepath"

	"github.com/switchback-k8s/switchback/internal/cli"
	"github.com/switchback-k8s/switchback/internal/cli/demo"
)

func main() {
	if filepath.Base(os.Args[0]) == demo.Program {
		os.Exit(demo.Main())
	}
	os.Exit(cli.Main())
}
