package component

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/switchback-k8s/switchback/clusters"
)

// reaching matches the flags that can give a component another way out, or undo what keeps a copy apart.
var reaching = regexp.MustCompile(`egress|^etcd-|webhook|oidc|config|cloud|master|peer|^controllers$|admission|signing-endpoint|plugin-dir`)

// CheckSealable refuses the settings under which a copy of a real cluster might reach the original.
func CheckSealable(settings clusters.Settings) error {
	for name, flags := range settings.ExtraArgs {
		for flag := range flags {
			// Kubernetes takes an underscore for a dash.
			if spelt := strings.ReplaceAll(flag, "_", "-"); reaching.MatchString(spelt) && spelt != "runtime-config" {
				return fmt.Errorf("with the %s's flag %s, a copy might reach the real cluster: remove it from extraArgs", name, flag)
			}
		}
	}
	return nil
}
