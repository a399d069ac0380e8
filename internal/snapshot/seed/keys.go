package seed

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"

	"golang.org/x/crypto/nacl/secretbox"
	"sigs.k8s.io/yaml"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/snapshot"
)

// keyring is an EncryptionConfiguration that needs nothing outside itself.
type keyring struct {
	config []byte
	// secrets holds the keys by their names, such as aescbc:first. Two resources may use one name for two keys.
	secrets map[string][][]byte
}

type encryptionConfig struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Resources  []struct {
		Resources []string              `json:"resources"`
		Providers []map[string]provider `json:"providers"`
	} `json:"resources"`
}

type provider struct {
	Keys []struct {
		Name   string `json:"name"`
		Secret string `json:"secret"`
	} `json:"keys,omitempty"`
}

// readConfig decodes the file. Its errors quote no value of it.
func readConfig(name string) (config encryptionConfig, err error) {
	data, err := yamlfile.ReadFile(name)
	if err != nil {
		return config, snapshot.Refuse("read the encryption config %s: %w", name, err)
	}
	documents, err := yamlfile.Parse(name, data)
	if err != nil {
		return config, snapshot.Refuse("%w", err)
	}
	if len(documents) == 1 {
		if data, err = json.Marshal(documents[0].Value()); err == nil {
			err = yaml.Unmarshal(data, &config) // Unlike json's, it takes a number for a name.
		}
	}
	if err != nil || !slices.Contains([]string{"EncryptionConfiguration", "EncryptionConfig"}, config.Kind) || len(config.Resources) == 0 {
		return config, snapshot.Refuse("%s is no EncryptionConfiguration: give the file that the apiserver's --encryption-provider-config names", name)
	}
	for i, item := range config.Resources {
		if len(item.Resources) == 0 || len(item.Providers) == 0 {
			return config, snapshot.Refuse("%s: the item needs both resources and providers: check their spelling", documents[0].Locate("resources", strconv.Itoa(i)))
		}
	}
	return config, nil
}

// readKeys drops each KMS provider, whose socket may lead to the original's.
func readKeys(name string) (keyring, error) {
	keys := keyring{secrets: map[string][][]byte{}}
	if name == "" {
		return keys, nil
	}
	config, err := readConfig(name)
	if err != nil {
		return keys, err
	}
	config.APIVersion, config.Kind = "apiserver.config.k8s.io/v1", "EncryptionConfiguration" // Talos has the older names.
	for i := range config.Resources {
		providers := &config.Resources[i].Providers
		*providers = slices.DeleteFunc(*providers, func(p map[string]provider) bool { _, kms := p["kms"]; return kms })
		if !slices.ContainsFunc(*providers, func(p map[string]provider) bool { _, plain := p["identity"]; return plain }) {
			*providers = append(*providers, map[string]provider{"identity": {}})
		}
		for _, choice := range *providers {
			for kind, p := range choice {
				for n, key := range p.Keys {
					secret, err := base64.StdEncoding.DecodeString(key.Secret)
					// The key goes by its place, since a slip may have made a name of its secret.
					if err != nil || !slices.Contains([]int{16, 24, 32}, len(secret)) {
						return keys, snapshot.Refuse("%s: the secret of %s key %d, in item %d of resources, is not 16, 24 or 32 bytes in base64: copy it again", name, kind, n+1, i+1)
					}
					keys.secrets[kind+":"+key.Name] = append(keys.secrets[kind+":"+key.Name], secret)
				}
			}
		}
	}
	keys.config, err = json.Marshal(config)
	return keys, err
}

// open decrypts a value as an apiserver would, or returns nil. A wrong key is then an error at once, and not a start that never ends.
func (k keyring) open(sealed census.Ciphertext, etcdKey string) []byte {
	for _, secret := range k.secrets[sealed.Name()] {
		var head census.Head
		plain := decrypt(sealed, secret, etcdKey)
		if head.Read(plain); head.Encoding != evidence.Unrecognised {
			return plain
		}
	}
	return nil
}

// decrypt follows k8s.io/apiserver/pkg/storage/value/encrypt. Each ciphertext begins with its nonce. It returns nil for a failure.
func decrypt(sealed census.Ciphertext, secret []byte, etcdKey string) (plain []byte) {
	const boxKey, boxNonce = 32, 24
	text := sealed.Bytes
	block, err := aes.NewCipher(secret)
	if err != nil || len(text) < 2*aes.BlockSize {
		return nil
	}
	switch sealed.Provider {
	case "aescbc":
		if len(text)%aes.BlockSize == 0 {
			plain = bytes.Clone(text[aes.BlockSize:])
			cipher.NewCBCDecrypter(block, text[:aes.BlockSize]).CryptBlocks(plain, plain)
			plain = plain[:max(0, len(plain)-int(plain[len(plain)-1]))]
		}
	case "aesgcm":
		if gcm, err := cipher.NewGCM(block); err == nil {
			plain, _ = gcm.Open(nil, text[:gcm.NonceSize()], text[gcm.NonceSize():], []byte(etcdKey))
		}
	case "secretbox":
		if len(secret) == boxKey {
			plain, _ = secretbox.Open(nil, text[boxNonce:], (*[boxNonce]byte)(text), (*[boxKey]byte)(secret))
		}
	}
	return plain
}
