// Package build says which Switchback this is.
package build

import (
	"runtime"
	"runtime/debug"
)

const module = "github.com/switchback-k8s/switchback"

// stamp is set by the Makefile, which builds without the go command's own.
var stamp string

// Version is that stamp, or else the module's version, which the go command derives from the tag or the commit.
// In a user's test it is that of the dependency.
func Version() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}

// Platform is such as linux/amd64.
const Platform = runtime.GOOS + "/" + runtime.GOARCH
