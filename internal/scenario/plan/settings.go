package plan

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/component"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// adopt replaces, whole, each setting that is given.
func (b *builder) adopt(given scenario.Settings) {
	if given.FeatureGates.Given {
		b.settings.FeatureGates = given.FeatureGates.Value
	}
	if given.RuntimeConfig.Given {
		b.settings.RuntimeConfig = given.RuntimeConfig.Value
	}
	if given.EmulatedVersion.Given {
		b.settings.EmulatedVersion = given.EmulatedVersion.Value
	}
	if given.ExtraArgs.Given {
		b.settings.ExtraArgs = nil
		for component, flags := range given.ExtraArgs.Value {
			if b.settings.ExtraArgs == nil {
				b.settings.ExtraArgs = map[clusters.Component]map[string]string{}
			}
			b.settings.ExtraArgs[clusters.Component(component)] = flags
		}
	}
	if given.Encryption.Given {
		b.settings.EncryptionConfig = encryptionConfig(given.Encryption.Value, b.in.KeySeed)
	}
}

// other describes the apiserver of a comparison, which leaves the cluster's settings as they are.
func (b *builder) other(c *scenario.CompareAPIs) (other clusters.Instance, err error) {
	other = b.OldestAPIServer()
	if c.With != "" {
		if other.Release, err = b.resolve("with", c.With); err != nil {
			return other, err
		}
	}
	own := b.settings
	b.adopt(c.Settings)
	other, b.settings = b.instance(other.Place, other.Release), own
	if err := component.CheckSealable(other.Settings); err != nil {
		b.mistakef("extraArgs", "the apiservers that are compared are sealed as copies are, and %v", err)
	}
	return other, nil
}

// instance gives a release the current settings. Only a later binary emulates, and a kubelet never does.
func (w *world) instance(place clusters.Place, release clusters.Release) clusters.Instance {
	settings := w.settings
	if settings.EmulatedVersion != "" {
		own := version.MustParse(release.Version)
		if place.Component == clusters.Kubelet || version.MustParse(settings.EmulatedVersion).AtLeast(own.Major, own.Minor) {
			settings.EmulatedVersion = ""
		}
	}
	return clusters.Instance{Place: place, Release: release, Settings: settings}
}

// alike reports whether two instances of one component would run the same way.
func alike(a, b clusters.Instance) bool {
	x, y := a.Settings, b.Settings
	if a.Component == clusters.APIServer &&
		(!maps.Equal(x.RuntimeConfig, y.RuntimeConfig) || !bytes.Equal(x.EncryptionConfig, y.EncryptionConfig)) {
		return false
	}
	return a.Release == b.Release && x.EmulatedVersion == y.EmulatedVersion &&
		maps.Equal(x.FeatureGates, y.FeatureGates) && maps.Equal(x.ExtraArgs[a.Component], y.ExtraArgs[b.Component])
}

// encryptionConfig writes an EncryptionConfiguration, or nothing if there are no keys.
func encryptionConfig(encryption scenario.Encryption, seed []byte) []byte {
	if len(encryption.Keys) == 0 {
		return nil
	}
	var resources, keys []string
	for _, resource := range encryption.Resources {
		resources = append(resources, strconv.Quote(resource))
	}
	for _, name := range encryption.Keys {
		// 32 bytes suit every provider.
		key := hmac.New(sha256.New, seed)
		key.Write([]byte(name))
		keys = append(keys, fmt.Sprintf("{name: %q, secret: %q}", name, base64.StdEncoding.EncodeToString(key.Sum(nil))))
	}
	return fmt.Appendf(nil, `apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
  - resources: [%s]
    providers:
      - %s: {keys: [%s]}
      - identity: {}
`, strings.Join(resources, ", "), encryption.Provider, strings.Join(keys, ", "))
}
