package observe

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// markEncryption notes, from an EncryptionConfiguration, the key that a server writes each resource with.
func markEncryption(server *evidence.Server, config []byte) error {
	var parsed struct {
		Resources []struct {
			Resources []string
			Providers []map[string]struct {
				// Name is that of a KMS plugin, which stands where other providers put their key's.
				Name string
				Keys []struct{ Name string }
			}
		}
	}
	if len(config) > 0 && yaml.Unmarshal(config, &parsed) != nil {
		return errors.New("the encryption configuration is malformed") // The parser's words could quote a key.
	}
	for i := range server.Resources {
		resource := &server.Resources[i]
		names := []string{resource.Name(), "*." + resource.Group, "*.*"}
		for _, rule := range parsed.Resources {
			if len(rule.Providers) == 0 || !slices.ContainsFunc(rule.Resources,
				func(name string) bool { return slices.Contains(names, name) }) {
				continue
			}
			for provider, settings := range rule.Providers[0] {
				if len(settings.Keys) > 0 {
					resource.Encryption = provider + ":" + settings.Keys[0].Name
				} else if settings.Name != "" {
					resource.Encryption = provider + ":" + settings.Name
				}
			}
			break
		}
	}
	return nil
}
