package actions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
)

var errStillStale = errors.New("still stale")

func refuseMigration(format string, arguments ...any) *clusters.Refusal {
	return &clusters.Refusal{By: "migrateStorage", Words: fmt.Sprintf(format, arguments...)}
}

// MigrateStorage rewrites the stale objects of the named resources, or of all, until etcd shows none.
// It then trims each migrated CRD's storedVersions.
func (a *Actor) MigrateStorage(ctx context.Context, names []string) error {
	err := kube.Until(ctx, a.Deadlines.Settle, func(ctx context.Context) error {
		view, err := a.readAll(ctx)
		if err != nil {
			return err
		}
		resources, err := migrating(view, names)
		if err != nil {
			return err
		}
		if err := a.rewriteStale(ctx, view, resources); err != nil {
			return err
		}
		return a.trimStoredVersions(ctx, view, resources)
	}, func(err error) bool { return !errors.Is(err, errStillStale) })
	if errors.Is(err, errStillStale) {
		return refuseMigration("%v after being rewritten", err)
	}
	return err
}

// migrating returns the resources to migrate, by name. It refuses any that the apiservers would not write alike.
func migrating(view *evidence.View, names []string) (map[string]*evidence.Resource, error) {
	resources := map[string]*evidence.Resource{}
	for _, server := range view.Servers {
		for i, resource := range server.Resources {
			if resource.StorageHash != "" {
				resources[resource.Name()] = &server.Resources[i]
			}
		}
	}
	for _, name := range names {
		if resources[name] == nil {
			return nil, refuseMigration("no apiserver stores %s%s", name, suggest.Try(name, slices.Sorted(maps.Keys(resources))))
		}
	}
	maps.DeleteFunc(resources, func(name string, _ *evidence.Resource) bool { return len(names) > 0 && !slices.Contains(names, name) })

	for _, name := range slices.Sorted(maps.Keys(resources)) {
		var ways []string
		agree := true
		for _, server := range view.Servers {
			way := "nothing"
			if served := server.Resource(resources[name].Group, resources[name].Kind); served != nil {
				way = served.Storage()
			}
			agree = agree && way == resources[name].Storage()
			ways = append(ways, fmt.Sprintf("apiserver %d writes %s", server.Member, way))
		}
		if !agree {
			return nil, refuseMigration("the apiservers disagree on %s (%s): bring them to one version first", name,
				strings.Join(ways, "; "))
		}
	}
	return resources, nil
}

// rewriteStale returns errStillStale if there was anything to rewrite, since only the next census can prove the rewrite.
func (a *Actor) rewriteStale(ctx context.Context, view *evidence.View, resources map[string]*evidence.Resource) error {
	var stale error
	writers, ctx := errgroup.WithContext(ctx)
	writers.SetLimit(concurrency)
	for _, object := range view.Objects {
		resource := resources[object.Resource]
		if resource == nil || resource.Writes(object) {
			continue
		}
		stale = fmt.Errorf("%s is %w", object.ID, errStillStale)
		writers.Go(func() error {
			err := touch(ctx, a.API(), resource, object.ID, []byte("{}"), nil)
			switch {
			case err == nil, apierrors.IsNotFound(err):
				return nil
			case kube.IsSimulated(err):
				return kube.ErrSimulated
			case kube.IsResponse(err):
				return &Rejection{Refusal: refuseMigration("%s cannot be rewritten: %v", object.ID, err), Object: object.Reported("")}
			}
			return err
		})
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	return stale
}

func (a *Actor) trimStoredVersions(ctx context.Context, view *evidence.View, resources map[string]*evidence.Resource) error {
	for _, crd := range view.Objects {
		if crd.Defines == nil || resources[crd.Name] == nil || len(crd.Defines.StoredVersions) < 2 {
			continue
		}
		// The server checks that this is the CRD's storage version, so a stale discovery document does no harm.
		trimmed := fmt.Appendf(nil, `{"status":{"storedVersions":[%q]}}`, resources[crd.Name].StorageVersion())
		err := touch(ctx, a.API(), view.Serving(crd.Group, crd.Kind)[0], crd.ID, trimmed, nil, "status")
		if kube.IsResponse(err) {
			return fmt.Errorf("the storedVersions of %s (%w) are %w", crd.Name, err, errStillStale)
		} else if err != nil {
			return err
		}
	}
	return nil
}
