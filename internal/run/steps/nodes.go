package steps

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/drain"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

var nodeActions = map[string]Action{
	"addNodeGroup": {
		Title: func(s plan.Step, _ scenario.Origin) string {
			return "add node group " + s.Group.Name + " at " + s.Group.Release.Version
		},
		Do: func(ctx context.Context, env *Env, s plan.Step) error { return env.Cluster.AddNodeGroup(ctx, s.Group) },
	},
	"cordon": {
		Title: func(s plan.Step, _ scenario.Origin) string { return "cordon node group " + s.Cordon.Name },
		Do: func(ctx context.Context, env *Env, s plan.Step) error {
			_, err := env.cordon(ctx, s.Cordon.Name)
			return err
		},
	},
	"drain": {
		Title:   func(s plan.Step, _ scenario.Origin) string { return "drain node group " + s.Drain.Name },
		Effects: always(evidence.Effects{Vacates: true}),
		Do:      func(ctx context.Context, env *Env, s plan.Step) error { return env.drain(ctx, s.Drain.Name) },
	},
	"removeNodeGroup": {
		Title:   func(s plan.Step, _ scenario.Origin) string { return "remove node group " + s.RemoveNodeGroup.Name },
		Effects: always(evidence.Effects{Withdraws: true, Vacates: true}),
		Do: func(ctx context.Context, env *Env, s plan.Step) error {
			return env.Cluster.RemoveNodeGroup(ctx, s.RemoveNodeGroup.Name)
		},
	},
	"replaceNodeGroup": {
		Title: func(s plan.Step, _ scenario.Origin) string {
			old, by := s.ReplaceNodeGroup.Name, phrase.Optional(" by ", s.ReplaceNodeGroup.By)
			return fmt.Sprintf("replace node group %s with %s at %s%s", old, s.Group.Name, s.Group.Release.Version, by)
		},
		Effects: always(evidence.Effects{Withdraws: true, Vacates: true}),
		Do:      replace,
	},
}

// cordon returns the names of the group's nodes.
func (env *Env) cordon(ctx context.Context, group string) ([]string, error) {
	api := env.API()
	var names []string
	err := kube.Retry(ctx, func(ctx context.Context) error {
		nodes, err := api.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: clusters.NodeGroupLabel + "=" + group})
		if err != nil {
			return fmt.Errorf("list the nodes of %s: %w", group, err)
		}
		for _, node := range nodes.Items {
			names = append(names, node.Name)
		}
		return nil
	})
	for i := 0; err == nil && i < len(names); i++ {
		_, err = drain.Cordon(ctx, api, names[i], true)
	}
	return names, asRefusal("the cordon of "+group, err)
}

// drain cordons the whole group first, so that no pod moves twice, and then empties one node after another.
func (env *Env) drain(ctx context.Context, group string) error {
	nodes, err := env.cordon(ctx, group)
	for i := 0; err == nil && i < len(nodes); i++ {
		env.Progress("draining " + nodes[i])
		err = drain.Evict(ctx, env.API(), nodes[i], env.Deadlines.Drain)
	}
	return err
}

// replace adds the new group, moves the pods to it and removes the old one. A blocked drain leaves both in place.
// The drain also follows a restart, to take the pods that no rollout moves.
func replace(ctx context.Context, env *Env, planned plan.Step) error {
	old := planned.ReplaceNodeGroup.Name
	env.Progress("adding " + planned.Group.Name)
	if err := env.Cluster.AddNodeGroup(ctx, planned.Group); err != nil {
		return err
	}
	if err := env.awaitPods(ctx); err != nil {
		return err
	}
	if planned.ReplaceNodeGroup.By == scenario.ByRestart {
		if err := env.restartWorkloads(ctx, old); err != nil {
			return err
		}
	}
	if err := env.drain(ctx, old); err != nil {
		return err
	}
	if err := env.awaitPods(ctx); err != nil {
		return err
	}
	env.Progress("removing " + old)
	return env.Cluster.RemoveNodeGroup(ctx, old)
}

func (env *Env) restartWorkloads(ctx context.Context, group string) error {
	nodes, err := env.cordon(ctx, group)
	if err != nil {
		return err
	}
	env.Progress("restarting the workloads on " + group)
	if err := drain.Restart(ctx, env.API(), nodes); err != nil {
		return asRefusal("the rolling restart", err)
	}
	return env.awaitPods(ctx)
}

// awaitPods waits until every pod that can run does. What has not come to rest is for the examination to report.
func (env *Env) awaitPods(ctx context.Context) error {
	env.Progress("waiting for pods")
	_ = env.Settler.Settle(ctx)
	return context.Cause(ctx)
}

func asRefusal(by string, err error) error {
	switch {
	case kube.IsSimulated(err):
		return fmt.Errorf("%s: %w", by, kube.ErrSimulated)
	case kube.IsResponse(err):
		return &clusters.Refusal{By: by, Words: err.Error()}
	}
	return err
}
