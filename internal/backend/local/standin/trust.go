package standin

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/internal/base/pki"
)

func (s *Server) certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if chosen := s.presented[serviceOf(hello.ServerName)]; chosen != nil {
		return chosen, nil
	}
	// The check of an APIService's availability names no host, and verifies nothing.
	own, err := s.issue("stand-in")
	return &own, err
}

func (s *Server) issue(host string) (tls.Certificate, error) {
	pair, err := s.authority.Issue(pki.Identity{User: "stand-in", Hosts: []string{host}})
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(pair.Cert, pair.Key)
}

// chooseCertificate takes the stand-in's own, or one that the Service's pods would find in a Secret, whichever most callers trust.
// If they trust none of those in Secrets, the real pods' would be refused too, and so is the stand-in's.
func (s *Server) chooseCertificate(ctx context.Context, name types.NamespacedName, callers []caller) error {
	own, err := s.issue(hostName(name))
	if err != nil {
		return err
	}
	inSecrets, err := s.certificatesInSecrets(ctx, name)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.known(name)
	trusting := func(certificate tls.Certificate) int {
		return len(slices.DeleteFunc(slices.Clone(callers), func(c caller) bool { return !s.trusts(c, certificate) }))
	}
	// Pods keep the certificate that they started with, while an upgrade replaces the Secret before the caBundle.
	candidates := append(slices.Clip(inSecrets), own)
	if known.certificate != nil {
		candidates = append(candidates, *known.certificate)
	}
	best := slices.MaxFunc(candidates, func(a, b tls.Certificate) int { return trusting(a) - trusting(b) })
	if trusting(best) == 0 && len(callers) > 0 && len(inSecrets) == 0 {
		return ErrUntrusted
	}
	known.certificate, s.presented[name] = &best, &best
	return nil
}

func (s *Server) trusts(c caller, certificate tls.Certificate) bool {
	options := x509.VerifyOptions{Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool()}
	if options.Roots.AppendCertsFromPEM(c.bundle); len(c.bundle) == 0 {
		options.Roots.AppendCertsFromPEM(s.authority.Cert)
	}
	for _, der := range certificate.Certificate[1:] {
		if intermediate, err := x509.ParseCertificate(der); err == nil {
			options.Intermediates.AddCert(intermediate)
		}
	}
	_, err := certificate.Leaf.Verify(options)
	return err == nil
}

// certificatesInSecrets returns the key pairs for a Service's name that its namespace holds, under whatever keys.
func (s *Server) certificatesInSecrets(ctx context.Context, name types.NamespacedName) (found []tls.Certificate, err error) {
	secrets, err := s.admin.CoreV1().Secrets(name.Namespace).List(ctx, metav1.ListOptions{FieldSelector: "type!=helm.sh/release.v1"})
	if err != nil {
		return nil, fmt.Errorf("look for the certificate of Service %s: %w", name, err)
	}
	for _, secret := range secrets.Items {
		found = append(found, slices.DeleteFunc(keyPairs(secret), func(pair tls.Certificate) bool {
			return pair.Leaf.VerifyHostname(hostName(name)) != nil
		})...)
	}
	return found, nil
}

func keyPairs(secret corev1.Secret) (pairs []tls.Certificate) {
	for _, key := range secret.Data {
		if !bytes.Contains(key, []byte("PRIVATE KEY")) {
			continue
		}
		for _, certificate := range secret.Data {
			if pair, err := tls.X509KeyPair(certificate, key); err == nil {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// InjectAuthority does what a CA injector would, for the callers whose caBundle is a placeholder, or belongs to a key that is
// nowhere in the cluster. It leaves alone those of the Services for which skip is true.
func (s *Server) InjectAuthority(ctx context.Context, skip func(types.NamespacedName) bool) error {
	callers, err := s.callers(ctx, false)
	if err != nil {
		return err
	}
	for _, c := range callers {
		if len(c.bundle) == 0 || bytes.Contains(c.bundle, s.authority.Cert) || skip(c.service) {
			continue
		}
		inSecrets, err := s.certificatesInSecrets(ctx, c.service)
		if err == nil && (len(inSecrets) == 0 || !x509.NewCertPool().AppendCertsFromPEM(c.bundle)) {
			err = s.inject(ctx, c)
		}
		if err != nil {
			return fmt.Errorf("make %s trust the stand-in: %w", c.omission.What, err)
		}
	}
	return nil
}

// inject then gives the field back to its manager, whose next server-side apply would otherwise conflict.
func (s *Server) inject(ctx context.Context, c caller) error {
	client := s.admin.Discovery().RESTClient()
	var before metav1.PartialObjectMetadata
	err := decode(ctx, client.Get().AbsPath(c.path), &before)
	replace := func(pointer string, value any) {
		var body []byte
		if err == nil {
			body, err = json.Marshal([]map[string]any{{"op": "add", "path": pointer, "value": value}})
		}
		if err == nil {
			err = client.Patch(types.JSONPatchType).AbsPath(c.path).Body(body).Do(ctx).Error()
		}
	}
	replace(c.pointer, s.authority.Cert)
	replace("/metadata/managedFields", before.ManagedFields)
	return err
}
