//go:build !unit

package snapshot_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.etcd.io/bbolt"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/switchback-k8s/switchback/internal/snapshot"
	"github.com/switchback-k8s/switchback/internal/testing/etcdtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, content []byte) string {
	name := filepath.Join(t.TempDir(), "sauvegarde d'été")
	etcdtest.Check(t, os.WriteFile(name, content, 0o400))
	return name
}

func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write(content))
	must(0, w.Close())
	return packed.Bytes()
}

func zipped(contents ...[]byte) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for i, content := range contents {
		must(must(w.Create(fmt.Sprint("../backup/", i))).Write(content))
	}
	must(0, w.Close())
	return packed.Bytes()
}

func tarred(contents ...[]byte) []byte {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for i, content := range contents {
		must(0, w.WriteHeader(&tar.Header{Name: fmt.Sprint("/backup/", i), Size: int64(len(content))}))
		must(w.Write(content))
	}
	must(0, w.Close())
	return packed.Bytes()
}

// scan fails for a key that is visited twice.
func scan(t testing.TB, source snapshot.Source, root string) (map[string]string, int64, error) {
	found := map[string]string{}
	revision, err := source.Scan(t.Context(), root, func(pair snapshot.Pair) {
		if _, twice := found[string(pair.Key)]; twice {
			t.Errorf("%q was visited twice", pair.Key)
		}
		found[string(pair.Key)] = fmt.Sprint(string(pair.Value), pair.Expires)
	})
	return found, revision, err
}

func read(t testing.TB, name string) (map[string]string, int64, error) {
	file, err := snapshot.Open(t.Context(), name)
	if err != nil {
		return nil, 0, err
	}
	defer func() { etcdtest.Check(t, file.Close()) }()
	if err := file.Verify(); err != nil {
		return nil, 0, err
	}
	return scan(t, file, "/registry/")
}

// history puts, overwrites, deletes and compacts at random, and returns what etcd itself then says that it holds.
func history(t *testing.T, etcd *etcdtest.Server) (map[string]string, int64) {
	random, lease := rand.New(rand.NewPCG(1, 2)), must(etcd.Grant(t.Context(), 3600)).ID
	for i := range 30 {
		var batch []clientv3.Op
		for _, n := range random.Perm(60)[:10] {
			key := fmt.Sprintf("/%s/pods/%d", []string{"registry", "registry", "registry2"}[n%3], n)
			choices := []clientv3.Op{
				clientv3.OpPut(key, strings.Repeat("v", i*100)), clientv3.OpPut(key, "leased", clientv3.WithLease(lease)),
				clientv3.OpDelete(key),
			}
			batch = append(batch, choices[random.IntN(3)])
		}
		if revision := must(etcd.Txn(t.Context()).Then(batch...).Commit()).Header.Revision; i == 25 {
			must(etcd.Compact(t.Context(), revision, clientv3.WithCompactPhysical()))
		}
	}
	answer, want := must(etcd.Get(t.Context(), "/registry/", clientv3.WithPrefix())), map[string]string{}
	for _, pair := range answer.Kvs {
		want[string(pair.Key)] = fmt.Sprint(string(pair.Value), pair.Lease != 0)
	}
	return want, answer.Header.Revision
}

func TestEveryFormGivesWhatEtcdHeld(t *testing.T) {
	versions := []string{"3.5", "3.6", "3.4", "3.7"}
	if testing.Short() {
		versions = versions[:2]
	}
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			etcd := etcdtest.Start(t, version)
			want, revision := history(t, etcd)
			saved := must(os.ReadFile(etcdtest.Save(t, etcd)))
			_, _, err := read(t, etcd.Database)
			if !snapshot.IsInputError(err) || !strings.Contains(err.Error(), "in use by a running etcd") {
				t.Errorf("the file of a running etcd gives %v", err)
			}
			etcd.Stop()
			for form, content := range map[string][]byte{
				"saved": saved, "member": must(os.ReadFile(etcd.Database)), "gzip": gzipped(saved),
				"zip": zipped([]byte("notes"), saved), "tar": tarred(nil, saved), "tar.gz": gzipped(tarred(saved, []byte("notes"))),
			} {
				t.Run(form, func(t *testing.T) {
					name, temporary := write(t, content), t.TempDir()
					t.Setenv("TMPDIR", temporary)
					got, gotRevision, err := read(t, name)
					if diff := cmp.Diff(want, got); diff != "" || err != nil || gotRevision != revision {
						t.Errorf("revision %d for %d, %v\n%s", gotRevision, revision, err, diff)
					}
					if left := must(os.ReadDir(temporary)); len(left) > 0 || !bytes.Equal(content, must(os.ReadFile(name))) {
						t.Errorf("the file has changed, or these are left: %v", left)
					}
				})
			}
		})
	}
}

func TestAWrongFileIsToldWhatItIs(t *testing.T) {
	etcd := etcdtest.Start(t, "3.6")
	history(t, etcd)
	saved := must(os.ReadFile(etcdtest.Save(t, etcd)))
	foreign := filepath.Join(t.TempDir(), "foreign")
	must(0, must(bbolt.Open(foreign, 0o600, nil)).Close())
	flipped, zeroed := bytes.Clone(saved), bytes.Clone(saved[:len(saved)-32])
	flipped[len(flipped)/2]++
	clear(zeroed[2*os.Getpagesize():])
	half := func(content []byte) []byte { return content[:len(content)/2] }
	for words, contents := range map[string][][]byte{
		"is empty": {nil, gzipped(nil)},
		"is truncated": {
			saved[:30], saved[:100], half(saved), saved[:len(saved)-5000],
			half(gzipped(saved)), gzipped(half(saved)), half(zipped(saved)), half(tarred(saved)),
		},
		"is not an etcd snapshot":     {[]byte("x"), gzipped([]byte("kind: List")), make([]byte, 1<<16)},
		"SQLite":                      {[]byte("SQLite format 3\x00")},
		"bbolt database, but not":     {must(os.ReadFile(foreign))},
		"holds no etcd snapshot":      {zipped([]byte("notes")), tarred(nil)},
		"several databases":           {zipped(saved, saved)},
		"does not match its checksum": {flipped},
		"is damaged":                  {zeroed},
	} {
		for i, content := range contents {
			if _, _, err := read(t, write(t, content)); !snapshot.IsInputError(err) || !strings.Contains(err.Error(), words) {
				t.Errorf("case %d of %q gives %v", i, words, err)
			}
		}
	}
}

func TestThePrefixIsFound(t *testing.T) {
	etcd := etcdtest.Start(t, "3.6")
	live := must(snapshot.Dial(snapshot.Endpoints{URLs: []string{etcd.URL}}))
	defer live.Close()
	for _, test := range []struct{ put, given, want string }{
		{"", "", "holds no keys"},
		{"/calico/ipam", "", "none of Kubernetes"},
		{"/prod/namespaces/default", "", "/prod"},
		{"/prod/toys.test/namespaces/default", "", "/prod"},
		{"", "/other", "nothing under /other/: give the prefix /prod"},
		{"/test/k8s/namespaces/kube-system", "", "several clusters: give the prefix /prod or /test/k8s"},
		{"", "test/k8s/", "/test/k8s"},
		{"/registry/pods/a/b", "", "/registry"},
	} {
		if test.put != "" {
			must(etcd.Put(t.Context(), test.put, ""))
		}
		file := must(snapshot.Open(t.Context(), etcdtest.Save(t, etcd)))
		for _, source := range []snapshot.Source{file, live} {
			prefix, err := snapshot.FindPrefix(t.Context(), source, test.given)
			if string(prefix) != test.want && (!snapshot.IsInputError(err) || !strings.Contains(err.Error(), test.want)) {
				t.Errorf("%s, after %q, gives %q and %v; want %q", source, test.put, prefix, err, test.want)
			}
		}
		must(0, file.Close())
	}
}

func TestALiveEtcdIsReadWholeAtOneRevisionAndNotWritten(t *testing.T) {
	const count = 45000 // Enough for the ranges to be narrowed and widened.
	etcd, random, want := etcdtest.Start(t, "3.6"), rand.New(rand.NewPCG(3, 4)), map[string]string{}
	etcd.Fill(t, count, func(i int) (string, string) {
		shapes := []string{
			"/registry/pods/ns-%03[2]d/%[1]d", "/registry/a/%[1]x\xff%[2]d", "/registry/\xff\xff%[1]d-%[2]d", "/registry0%[1]d-%[2]d",
		}
		key := fmt.Sprintf(shapes[max(0, random.IntN(10)-6)], i, random.IntN(200))
		if strings.HasPrefix(key, "/registry/") {
			want[key] = "vfalse"
		}
		return key, "v"
	})
	live := must(snapshot.Dial(snapshot.Endpoints{URLs: []string{etcd.URL}}))
	defer live.Close()
	got, revision, err := scan(t, live, "/registry/")
	if err != nil || !cmp.Equal(want, got) {
		t.Errorf("read %d keys of %d (%v)", len(got), len(want), err)
	}
	var keys []string
	must(0, live.ScanKeys(t.Context(), "", func(key []byte) bool {
		if keys == nil {
			if now := must(etcd.Put(t.Context(), "/zzz", "")).Header.Revision; now != revision+1 {
				t.Errorf("etcd went from revision %d to %d", revision, now-1)
			}
		}
		keys = append(keys, string(key))
		return true
	}))
	if len(keys) != count || !slices.IsSorted(keys) {
		t.Errorf("surveyed %d keys of %d", len(keys), count)
	}
	etcd.Stop()
	if _, _, err := scan(t, live, "/registry/"); err == nil || !strings.Contains(err.Error(), "check --endpoints") {
		t.Errorf("an etcd that is down gives %v", err)
	}
}

func TestPagesThatLeadInACircleAreRefused(t *testing.T) {
	name := filepath.Join(t.TempDir(), "db")
	db := must(bbolt.Open(name, 0o600, nil))
	must(0, db.Update(func(tx *bbolt.Tx) error {
		bucket := must(tx.CreateBucket([]byte("key")))
		for i := range 1000 {
			must(0, bucket.Put(fmt.Appendf(nil, "%08d_00000000", i), []byte("\x0a\x0b/registry/a\x2a\x01v")))
		}
		return nil
	}))
	var root uint64
	must(0, db.View(func(tx *bbolt.Tx) error { root = uint64(tx.Bucket([]byte("key")).Root()); return nil }))
	must(0, db.Close())
	if _, _, err := read(t, name); err != nil {
		t.Fatal(err)
	}
	content := must(os.ReadFile(name))
	const firstChild = 24
	binary.NativeEndian.PutUint64(content[int(root)*os.Getpagesize()+firstChild:], root)
	if _, _, err := read(t, write(t, content)); !snapshot.IsInputError(err) || !strings.Contains(err.Error(), "do not form a tree") {
		t.Errorf("got %v", err)
	}
}

// FuzzDamage checks that a snapshot with some bytes overwritten is read or refused, and never blamed on the host.
func FuzzDamage(f *testing.F) {
	name := filepath.Join(f.TempDir(), "db")
	db := must(bbolt.Open(name, 0o600, nil))
	must(0, db.Update(func(tx *bbolt.Tx) error {
		return must(tx.CreateBucket([]byte("key"))).Put([]byte("00000001_00000000"), []byte("\x0a\x0b/registry/a\x2a\x01v"))
	}))
	must(0, db.Close())
	sound := must(os.ReadFile(name))
	for page := range 6 {
		f.Add(uint16(page*os.Getpagesize()+8), []byte{0xff, 0xff, 0xff})
	}
	f.Fuzz(func(t *testing.T, offset uint16, damage []byte) {
		content := bytes.Clone(sound)
		copy(content[int(offset)%len(content):], damage)
		if _, _, err := read(t, write(t, content)); err != nil && !snapshot.IsInputError(err) {
			t.Error(err)
		}
	})
}
