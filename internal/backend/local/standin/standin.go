// Package standin answers for the webhooks and aggregated APIs of simulated pods, for as long as their Services have Ready ones.
package standin

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/pki"
)

// ErrNoPods means that a call would fail on any cluster. All other errors of Address are the stand-in's own.
var ErrNoPods = errors.New("has no pods that are Ready")

// ErrUntrusted means that a Service's callers trust only an authority whose key is nowhere in the cluster.
var ErrUntrusted = errors.New("no certificate that its callers trust")

// Server stands in for any number of Services of one cluster, which it tells apart by the name that a caller asks for.
type Server struct {
	admin     kubernetes.Interface
	authority *pki.Authority
	listener  net.Listener
	server    *http.Server

	// reading guards read, which holds the callers of each revision of an object.
	reading sync.Mutex
	read    map[string][]caller

	mu       sync.Mutex
	services map[types.NamespacedName]*service
	stoodIn  map[clusters.Omission]bool
	// presented holds the certificate that was last chosen for each Service.
	presented map[types.NamespacedName]*tls.Certificate
	// definitions holds the path of the CRD of each kind that is converted.
	definitions map[schema.GroupKind]string
}

// service is what is known of one Service.
type service struct {
	// certificate is the one that its pods have, if that is known.
	certificate *tls.Certificate
	// pod is the last that was seen Ready, if any has been. Its successor reads the certificate's Secret again.
	pod types.UID
}

// Start serves on loopback. The apiservers must trust the authority where a caller has no caBundle.
func Start(ctx context.Context, admin kubernetes.Interface, authority *pki.Authority) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the stand-in for webhooks: %w", err)
	}
	s := &Server{
		admin: admin, authority: authority, listener: listener, read: map[string][]caller{},
		services: map[types.NamespacedName]*service{}, stoodIn: map[clusters.Omission]bool{},
		presented: map[types.NamespacedName]*tls.Certificate{}, definitions: map[schema.GroupKind]string{},
	}
	s.server = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	config := &tls.Config{GetCertificate: s.certificate, MinVersion: tls.VersionTLS12}
	go func() { _ = s.server.Serve(tls.NewListener(listener, config)) }() // It ends with Close.
	return s, nil
}

// Close stops the server.
func (s *Server) Close() error { return s.server.Close() }

// Disconnect closes idle connections, so that the next call to each Service is routed anew.
func (s *Server) Disconnect() {
	s.server.SetKeepAlivesEnabled(false)
	s.server.SetKeepAlivesEnabled(true)
}

// Address returns where a connection to a Service should go.
func (s *Server) Address(ctx context.Context, target *corev1.Service) (string, error) {
	if err := s.reachable(ctx, target); err != nil {
		return "", err
	}
	name := types.NamespacedName{Namespace: target.Namespace, Name: target.Name}
	all, err := s.callers(ctx, true)
	if err != nil {
		return "", err
	}
	callers := slices.DeleteFunc(all, func(c caller) bool { return c.service != name })
	if err := s.chooseCertificate(ctx, name, callers); err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range callers {
		s.stoodIn[c.omission], s.definitions[c.converts] = true, c.path
	}
	return s.listener.Addr().String(), nil
}

// StoodIn lists the webhooks and APIs behind the Services that have been called.
func (s *Server) StoodIn() []clusters.Omission {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Keys(s.stoodIn), func(a, b clusters.Omission) int { return strings.Compare(a.What, b.What) })
}

// known needs the lock.
func (s *Server) known(name types.NamespacedName) *service {
	if s.services[name] == nil {
		s.services[name] = &service{}
	}
	return s.services[name]
}

func hostName(name types.NamespacedName) string { return name.Name + "." + name.Namespace + ".svc" }

func serviceOf(host string) types.NamespacedName {
	name, namespace, _ := strings.Cut(strings.TrimSuffix(host, ".svc"), ".")
	return types.NamespacedName{Namespace: namespace, Name: name}
}

// serve looks at the Service again for each request, since a connection outlasts its pods.
func (s *Server) serve(w http.ResponseWriter, request *http.Request) {
	if name := serviceOf(request.TLS.ServerName); name.Namespace != "" {
		target, err := s.admin.CoreV1().Services(name.Namespace).Get(request.Context(), name.Name, metav1.GetOptions{})
		if err == nil && s.reachable(request.Context(), target) != nil {
			w.Header().Set("Connection", "close")
			http.Error(w, refusal(name).Error(), http.StatusInternalServerError)
			return
		}
		s.mu.Lock()
		if s.known(name).certificate == nil {
			w.Header().Set("Connection", "close")
		}
		s.mu.Unlock()
	}
	s.answer(w, request)
}
