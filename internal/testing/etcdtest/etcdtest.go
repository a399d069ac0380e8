// Package etcdtest gives tests a real etcd, and snapshots of any.
package etcdtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/base/process"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// Server is an etcd without TLS on the loopback interface. It ends with the test.
type Server struct {
	*clientv3.Client
	URL string
	// Database is its member/snap/db.
	Database string
	process  *process.Process
}

// Check fails the test at an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Binaries opens the cache that the environment names.
func Binaries(t testing.TB) *binaries.Store {
	options, err := binaries.FromEnv()
	Check(t, err)
	store, err := binaries.New(options)
	Check(t, err)
	return store
}

// program takes 3.4 from conda-forge, since no Kubernetes that Switchback drives pairs with it, and so no source offers it.
func program(t testing.TB, version string) string {
	if version == "3.4" {
		prefix := filepath.Join(t.TempDir(), "etcd")
		args := []string{"create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", "etcd=3.4"}
		if output, err := exec.CommandContext(t.Context(), "micromamba", args...).CombinedOutput(); err != nil {
			t.Fatalf("install etcd 3.4: %v\n%s", err, output)
		}
		return filepath.Join(prefix, "bin", "etcd")
	}
	path, err := Binaries(t).Path(t.Context(), "etcd", clusters.Release{Version: version})
	Check(t, err)
	return path
}

// Start runs a version such as 3.6, and returns once it answers.
func Start(t testing.TB, version string) *Server {
	var err error
	dir, host := t.TempDir(), fmt.Sprintf("http://127.%d.%d.%d", 1+rand.IntN(250), rand.IntN(256), 1+rand.IntN(250))
	s := &Server{URL: host + ":11379", Database: filepath.Join(dir, "data/member/snap/db")}
	s.process, err = process.Start(process.Command{Path: program(t, version), Dir: dir, Log: filepath.Join(dir, "log"), Args: []string{
		"--data-dir=data", "--quota-backend-bytes=8589934592",
		"--listen-client-urls=" + s.URL, "--advertise-client-urls=" + s.URL, "--listen-peer-urls=" + host + ":11380",
	}})
	Check(t, err)
	t.Cleanup(func() { s.process.Stop(0) })
	s.Client, err = census.Connect(clusters.Access{EtcdEndpoints: []string{s.URL}})
	Check(t, err)
	t.Cleanup(func() { s.Close() })
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if _, err := census.Revision(ctx, s); err != nil {
		t.Fatalf("%v\n%s", err, s.process.Tail(10))
	}
	return s
}

// Stop ends it cleanly, so that its Database holds all that was written.
func (s *Server) Stop() {
	s.Close()
	s.process.Stop(time.Minute)
}

// Fill writes so many keys, in transactions.
func (s *Server) Fill(t testing.TB, count int, pair func(i int) (key, value string)) {
	const perTransaction = 128
	for i := 0; i < count; {
		var puts []clientv3.Op
		for ; i < count && len(puts) < perTransaction; i++ {
			puts = append(puts, clientv3.OpPut(pair(i)))
		}
		_, err := s.Txn(t.Context()).Then(puts...).Commit()
		Check(t, err)
	}
}

// Save writes what etcdctl snapshot save would, and returns the file's path.
func Save(t testing.TB, etcd clientv3.Maintenance) string {
	stream, err := etcd.Snapshot(t.Context())
	Check(t, err)
	defer stream.Close()
	path := filepath.Join(t.TempDir(), "snapshot.db")
	Check(t, files.WriteFrom(path, stream))
	return path
}
