package local

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/base/process"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

func (c *cluster) snapshotFile(name string) string {
	return c.dir.Join("snapshot-" + url.PathEscape(name))
}

// withBulkDeadline limits work on all of etcd's data, which may take longer than a start.
func (c *cluster) withBulkDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline := 5 * c.spec.StartDeadline
	return context.WithTimeoutCause(ctx, deadline, fmt.Errorf("etcd's data was not copied after %s", deadline))
}

func (c *cluster) SnapshotEtcd(ctx context.Context, name string) error {
	etcd, err := c.connectEtcd(1)
	if err != nil {
		return err
	}
	defer etcd.Close()
	ctx, cancel := c.withBulkDeadline(ctx)
	defer cancel()
	c.restoresBefore[name] = c.restores
	// A snapshot is one member's, and this read makes that member catch up first.
	if _, err := census.Revision(ctx, etcd); err != nil {
		return err
	}
	stream, err := etcd.Snapshot(ctx)
	if err != nil {
		return fmt.Errorf("take snapshot %s: %w", name, err)
	}
	defer stream.Close()
	if err := files.WriteFrom(c.snapshotFile(name), stream); err != nil {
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
	c.restores++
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
	return c.Change(ctx, c.everyGroup(of(changes, clusters.Kubelet)))
}

// everyGroup adds to some kubelets those of all other node groups as they are, since a snapshot may not know their nodes.
func (c *cluster) everyGroup(kubelets []clusters.Instance) []clusters.Instance {
	for _, running := range c.nodes.Kubelets() {
		if !slices.ContainsFunc(kubelets, func(i clusters.Instance) bool { return i.Place == running.Place }) {
			kubelets = append(kubelets, clusters.Instance{Place: running.Place, Release: clusters.Release{Version: running.Version}})
		}
	}
	return kubelets
}

func (c *cluster) restoreMember(ctx context.Context, etcdutl, name string, member int) error {
	set := c.etcdIdentity(member)
	if err := os.RemoveAll(set["data-dir"]); err != nil {
		return fmt.Errorf("remove the data of etcd %d: %w", member, err)
	}
	// Revisions must not go back, or clients' caches would stay stale for good. So each restore begins the next billion.
	set["bump-revision"], set["mark-compacted"] = strconv.FormatInt((c.restores-c.restoresBefore[name])*1e9, 10), "true"
	ctx, cancel := c.withBulkDeadline(ctx)
	defer cancel()
	arguments := append([]string{"snapshot", "restore", c.snapshotFile(name)}, set.List()...)
	if output, err := process.Output(ctx, exec.Command(etcdutl, arguments...)); err != nil {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if exit, ran := errors.AsType[process.ExitError](err); !ran || !exit.Exited() {
			return fmt.Errorf("run etcdutl: %w", err)
		}
		return &clusters.Refusal{By: "etcdutl snapshot restore", Words: process.LastLines(string(output), tailLines)}
	}
	return nil
}
