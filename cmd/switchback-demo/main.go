// Command switchback-demo is the deploy tool and the operator that shipped scenarios test.
package main

import (
	"os"

	"github.com/switchback-k8s/switchback/internal/cli/demo"
)

func main() { os.Exit(demo.Main()) }
