package inspect_test

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"
	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/protobuf/proto"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/snapshot"
	"github.com/switchback-k8s/switchback/internal/snapshot/inspect"
	"github.com/switchback-k8s/switchback/internal/testing/etcdtest"
)

// object makes a cluster of objects of about 2 KB: in each thousand a namespace, and in each ten an owner, eight pods and a custom object.
func object(i int) (key, value string) {
	namespace, owner := fmt.Sprintf("team-%04d", i/1000), fmt.Sprintf("service-%07d-6d4cf56db6", i/10)
	spec, fields := strings.Repeat("spec", 300), `{"f:spec":{`+strings.Repeat(`"f:a":{},`, 60)+`"f:b":{}}}`
	meta := metaAt(owner, nil)
	meta.Namespace, meta.Labels = namespace, map[string]string{"app": owner, "tier": "web"}
	meta.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "kubectl", FieldsV1: metav1.NewFieldsV1(fields)}}
	folder, types := "replicasets/"+namespace, metav1.TypeMeta{APIVersion: "apps/v1", Kind: "ReplicaSet"}
	switch {
	case i%1000 == 9:
		folder, types, meta.Name = "namespaces", metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}, namespace
	case i%10 == 9:
		return "/registry/toys.test/cars/" + namespace + "/" + owner, fmt.Sprintf(
			`{"apiVersion":"toys.test/v1","kind":"Car","metadata":{"managedFields":[{"fieldsV1":%s}],`+
				`"name":%q,"namespace":%q,"uid":"%d"},"spec":%q}`,
			fields, owner, namespace, i, spec)
	case i%10 > 0:
		folder, types, meta.Name = "pods/"+namespace, metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, fmt.Sprint(owner, "-", i%10)
		meta.UID += "-pod"
		ownedBy("apps/v1", "ReplicaSet", owner)(&meta)
	}
	object := &corev1.ConfigMap{TypeMeta: types, ObjectMeta: meta, Data: map[string]string{"spec": spec}}
	return "/registry/" + folder + "/" + meta.Name, encode(object)
}

// bareFile decodes etcd's record of each key with etcd's own types, and looks at no value.
func bareFile(b *testing.B, name string) (count int) {
	db, err := bbolt.Open(name, 0, &bbolt.Options{ReadOnly: true})
	etcdtest.Check(b, err)
	defer db.Close()
	etcdtest.Check(b, db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket([]byte("key")).ForEach(func(_, value []byte) error {
			count++
			return proto.Unmarshal(value, &mvccpb.KeyValue{})
		})
	}))
	return count
}

// bareEtcd reads every key in pages, and looks at no value.
func bareEtcd(b *testing.B, etcd clientv3.KV) (count int) {
	_, err := census.Pages(b.Context(), etcd, "/registry/", func(page []*mvccpb.KeyValue) error {
		count += len(page)
		return nil
	})
	etcdtest.Check(b, err)
	return count
}

func inspected(b *testing.B, source interface {
	snapshot.Source
	Close() error
}, err error,
) int {
	etcdtest.Check(b, err)
	defer source.Close()
	inspection, err := inspect.Run(b.Context(), source, inspect.Options{})
	if err != nil || len(inspection.Problems) > 0 {
		b.Fatal(err, "or problems were found")
	}
	return inspection.Objects
}

// measure reports the most heap that was in use, garbage included, as sampled each millisecond.
func measure(b *testing.B, name string, want int, read func(*testing.B) int) {
	b.Run(name, func(b *testing.B) {
		read(b) // The file may have left the page cache.
		runtime.GC()
		stop, peak := make(chan struct{}), make(chan uint64)
		go func() {
			sample, most := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, uint64(0)
			for ticks := time.Tick(time.Millisecond); ; {
				select {
				case <-ticks:
					metrics.Read(sample)
					most = max(most, sample[0].Value.Uint64())
				case <-stop:
					peak <- most
					return
				}
			}
		}()
		for b.Loop() {
			if got := read(b); got != want {
				b.Fatalf("read %d objects of %d", got, want)
			}
		}
		close(stop)
		b.ReportMetric(float64(<-peak)/(1<<20), "peak-heap-MiB")
	})
}

func BenchmarkInspect(b *testing.B) {
	for _, count := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			etcd := etcdtest.Start(b, "3.6")
			etcd.Fill(b, count, object)
			measure(b, "etcd/bare", count, func(b *testing.B) int { return bareEtcd(b, etcd) })
			measure(b, "etcd/inspect", count, func(b *testing.B) int {
				live, err := snapshot.Dial(snapshot.Endpoints{URLs: []string{etcd.URL}})
				return inspected(b, live, err)
			})
			etcd.Stop()
			measure(b, "file/bare", count, func(b *testing.B) int { return bareFile(b, etcd.Database) })
			measure(b, "file/inspect", count, func(b *testing.B) int {
				file, err := snapshot.Open(b.Context(), etcd.Database)
				return inspected(b, file, err)
			})
		})
	}
}
