package seed

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/crypto/nacl/secretbox"
	"sigs.k8s.io/yaml"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/snapshot"
)

// keyring is an EncryptionConfiguration without KMS providers.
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
	rightKind := config.Kind == "EncryptionConfiguration" || config.Kind == "EncryptionConfig"
	if err != nil || !rightKind || len(config.Resources) == 0 {
		const remedy = "give the file that the apiserver's --encryption-provider-config names"
		return config, snapshot.Refuse("%s is no EncryptionConfiguration: %s", name, remedy)
	}
	for i, item := range config.Resources {
		if len(item.Resources) == 0 || len(item.Providers) == 0 {
			at := documents[0].Locate("resources", strconv.Itoa(i))
			return config, snapshot.Refuse("%s: the item needs both resources and providers: check their spelling", at)
		}
	}
	return config, nil
}

// readKeys drops each KMS provider, whose socket may lead to the original cluster's KMS.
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
			if key, ok := keys.add(choice); !ok {
				const format = "%s: the secret of %s, in item %d of resources, is not 16, 24 or 32 bytes in base64: copy it again"
				return keys, snapshot.Refuse(format, name, key, i+1)
			}
		}
	}
	keys.config, err = json.Marshal(config)
	return keys, err
}

// add stores a provider's keys. It names an invalid one by its position, since a typo may have put the secret in its name.
func (k keyring) add(choice map[string]provider) (invalid string, ok bool) {
	for kind, p := range choice {
		for n, key := range p.Keys {
			secret, err := base64.StdEncoding.DecodeString(key.Secret)
			if err != nil || !slices.Contains([]int{16, 24, 32}, len(secret)) {
				return fmt.Sprintf("%s key %d", kind, n+1), false
			}
			k.secrets[kind+":"+key.Name] = append(k.secrets[kind+":"+key.Name], secret)
		}
	}
	return "", true
}

// open decrypts a value as an apiserver would, or returns nil. A wrong key is then an error at once, and not a start that never ends.
func (k keyring) open(encrypted census.Ciphertext, etcdKey string) []byte {
	for _, secret := range k.secrets[encrypted.Name()] {
		var head census.Head
		plain := decrypt(encrypted, secret, etcdKey)
		if head.Read(plain); head.Encoding != evidence.Unrecognised {
			return plain
		}
	}
	return nil
}

// decrypt follows k8s.io/apiserver/pkg/storage/value/encrypt. Each ciphertext begins with its nonce. It returns nil for a failure.
func decrypt(encrypted census.Ciphertext, secret []byte, etcdKey string) (plain []byte) {
	const boxKey, boxNonce = 32, 24
	text := encrypted.Bytes
	block, err := aes.NewCipher(secret)
	if err != nil || len(text) < 2*aes.BlockSize {
		return nil
	}
	switch encrypted.Provider {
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
