package local

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

func (c *cluster) MoveEtcd(ctx context.Context, release clusters.Release, members []int, prepare bool) error {
	defer c.reportWait(time.Now())
	if len(members) == 0 {
		members = c.members()
	}
	target, err := version.Parse(release.Version)
	if err != nil {
		return err
	}
	target = target.Series()
	running, err := c.etcdVersions(ctx, members[0])
	if err != nil {
		return err
	}
	// Once a downgrade is enabled the cluster's version is the target, so a second step does not enable it again.
	if prepare && target.Compare(running.cluster) < 0 {
		if err := c.enableDowngrade(ctx, target); err != nil {
			return err
		}
	}
	for _, member := range members {
		instance := c.child(at(clusters.Etcd, member)).Instance
		instance.Release = release
		if err := c.start(ctx, instance); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(c.members(), func(member int) bool { return c.etcdSeries(member) != target }) {
		return nil
	}
	// Every member runs one minor. Until the cluster has adopted it, etcd refuses the next move.
	return c.awaitEtcdVersion(ctx, target)
}

func (c *cluster) enableDowngrade(ctx context.Context, target version.Version) error {
	c.spec.Report(clusters.Event{Doing: "enabling etcd's downgrade to " + target.String()})
	for _, action := range []clientv3.DowngradeAction{clientv3.DowngradeValidate, clientv3.DowngradeEnable} {
		if err := c.downgrade(ctx, action, target.String()); err != nil {
			return err
		}
	}
	return c.awaitEtcdVersion(ctx, target)
}

func (c *cluster) CancelEtcdDowngrade(ctx context.Context) error {
	return c.downgrade(ctx, clientv3.DowngradeCancel, "")
}

func (c *cluster) connectEtcd(member int) (*clientv3.Client, error) {
	return census.Connect(clusters.Access{EtcdEndpoints: c.access.EtcdEndpoints[member-1 : member], EtcdTLS: c.access.EtcdTLS})
}

// downgrade asks a member of the latest release. One that is already back at 3.5 would carry the request out,
// but then time out instead of answering (see applierV3backend.Apply in its server/etcdserver/apply.go).
func (c *cluster) downgrade(ctx context.Context, action clientv3.DowngradeAction, target string) error {
	latest := slices.MaxFunc(c.members(), func(a, b int) int { return c.etcdSeries(a).Compare(c.etcdSeries(b)) })
	etcd, err := c.connectEtcd(latest)
	if err != nil {
		return err
	}
	defer etcd.Close()
	limited, cancel := context.WithTimeout(ctx, c.spec.StartDeadline)
	defer cancel()
	_, err = etcd.Downgrade(limited, action, target)
	if err == nil || limited.Err() != nil {
		return err
	}
	return &clusters.Refusal{By: "etcd", Words: err.Error()}
}

// awaitEtcdVersion waits until every member has the target as its cluster version and its storage version.
func (c *cluster) awaitEtcdVersion(ctx context.Context, target version.Version) error {
	for _, member := range c.members() {
		err := c.await(ctx, c.child(at(clusters.Etcd, member)), "had not adopted "+target.String(), func(ctx context.Context) error {
			now, err := c.etcdVersions(ctx, member)
			if err == nil && (now.cluster != target || now.storage != target) {
				return fmt.Errorf("its cluster version is %s and its storage version %s", now.cluster, now.storage)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

type etcdVersions struct{ cluster, storage version.Version }

func (c *cluster) etcdVersions(ctx context.Context, member int) (etcdVersions, error) {
	var reply struct{ EtcdCluster, Storage string }
	answer, err := c.get(ctx, at(clusters.Etcd, member), "/version")
	if err = cmp.Or(err, json.Unmarshal([]byte(answer), &reply)); err != nil {
		return etcdVersions{}, fmt.Errorf("ask etcd %d for its versions: %w", member, err)
	}
	// 3.5 has no storage version, and a later member that has gone back to 3.5's calls it unknown.
	if reply.Storage == "" || reply.Storage == "unknown" {
		reply.Storage = "3.5"
	}
	cluster, clusterErr := version.Parse(reply.EtcdCluster)
	storage, storageErr := version.Parse(reply.Storage)
	return etcdVersions{cluster.Series(), storage.Series()}, errors.Join(clusterErr, storageErr)
}

// etcdSeries is the minor that a member was last started at.
func (c *cluster) etcdSeries(member int) version.Version {
	return version.MustParse(c.child(at(clusters.Etcd, member)).Release.Version).Series()
}
