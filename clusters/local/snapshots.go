package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/census"
	"github.com/switchback-k8s/switchback/internal/process"
)

func (c *cluster) snapshotFile(name string) string {
	return c.dir.Join("snapshot-" + url.PathEscape(name))
}

func (c *cluster) SnapshotEtcd(ctx context.Context, name string) error {
	etcd, err := census.Connect(clusters.Access{EtcdEndpoints: c.access.EtcdEndpoints[:1], EtcdTLS: c.access.EtcdTLS})
	if err != nil {
		return err
	}
	defer etcd.Close()
	// A snapshot is one member's, and this read makes that member catch up first.
	if _, err := census.Revision(ctx, etcd); err != nil {
		return err
	}
	stream, err := etcd.Snapshot(ctx)
	if err != nil {
		return fmt.Errorf("take snapshot %s: %w", name, err)
	}
	defer stream.Close()
	file, err := os.Create(c.snapshotFile(name))
	if err != nil {
		return fmt.Errorf("save snapshot %s: %w", name, err)
	}
	_, err = io.Copy(file, stream)
	if err := errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("save snapshot %s: %w", name, err)
	}
	return nil
}

func (c *cluster) RestoreEtcd(ctx context.Context, name string, changes []clusters.Instance) error {
	var instances []clusters.Instance
	for _, ch := range c.allChildren() {
		instance := ch.Instance
		if i := slices.IndexFunc(changes, func(change clusters.Instance) bool { return change.Place == ch.Place }); i >= 0 {
			instance = changes[i]
		}
		instances = append(instances, instance)
	}
	members := of(instances, clusters.Etcd)
	etcdutl, err := c.spec.Binaries.Path(ctx, "etcdutl", members[0].Release)
	if err != nil {
		return err
	}

	c.spec.Report(clusters.Event{Doing: "restoring snapshot " + name})
	c.killAll()
	for _, member := range members {
		if err := c.restoreMember(ctx, etcdutl, name, member.Member); err != nil {
			return err
		}
	}
	if err := c.startAll(ctx, members); err != nil {
		return err
	}
	if err := c.startControlPlane(ctx, instances); err != nil {
		return err
	}
	return c.Change(ctx, of(changes, clusters.Kubelet))
}

func (c *cluster) restoreMember(ctx context.Context, etcdutl, name string, member int) error {
	set := c.etcdIdentity(member)
	if err := os.RemoveAll(set["data-dir"]); err != nil {
		return fmt.Errorf("remove the data of etcd %d: %w", member, err)
	}
	// Revisions must not go back, or clients' caches would stay stale for good.
	set["bump-revision"], set["mark-compacted"] = "1000000000", "true"
	arguments := append([]string{"snapshot", "restore", c.snapshotFile(name)}, set.List()...)
	if output, err := exec.CommandContext(ctx, etcdutl, arguments...).CombinedOutput(); err != nil {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return &clusters.Refusal{By: "etcdutl snapshot restore", Words: process.LastLines(string(output), tailLines)}
	}
	return nil
}
