package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/kubernetes"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// groupVersion is one API version, and the server's answer about it.
type groupVersion struct {
	group, version, path string
	list                 metav1.APIResourceList
	err                  error
}

// Discover asks the server what it serves now. It reads each API version's own document,
// since the aggregated one lacks storageVersionHash.
func (c *Client) Discover(ctx context.Context) (*evidence.Server, error) {
	var info version.Info
	var groups metav1.APIGroupList
	if err := c.getJSON(ctx, "/version", &info); err != nil {
		return nil, err
	}
	if err := c.getJSON(ctx, "/apis", &groups); err != nil {
		return nil, err
	}
	versions := []*groupVersion{{version: "v1", path: "/api/v1"}}
	for _, group := range groups.Groups {
		for _, served := range group.Versions { // The preferred version is first.
			versions = append(versions, &groupVersion{group: group.Name, version: served.Version, path: "/apis/" + served.GroupVersion})
		}
	}
	var requests errgroup.Group
	requests.SetLimit(8)
	for _, o := range versions {
		requests.Go(func() error {
			if o.err = c.getJSON(ctx, o.path, &o.list); o.err != nil && !IsResponse(o.err) {
				return o.err
			}
			return nil
		})
	}
	if err := requests.Wait(); err != nil {
		return nil, err
	}

	server := &evidence.Server{Version: strings.TrimPrefix(info.GitVersion, "v")}
	for _, o := range versions {
		// Beside a newer member, a server lists groups that only the other one serves, and answers 404 for them.
		if o.err != nil && !apierrors.IsNotFound(o.err) {
			server.Undiscovered = append(server.Undiscovered, o.group)
		}
		o.addTo(server)
	}
	c.setResources(server.Resources)
	return server, nil
}

func (o *groupVersion) addTo(server *evidence.Server) {
	for _, listed := range o.list.APIResources {
		if strings.Contains(listed.Name, "/") {
			continue
		}
		if known := server.Resource(o.group, listed.Kind); known != nil {
			known.Versions = append(known.Versions, o.version)
			continue
		}
		// Two groups may share one storage, as Events do. It belongs to the first.
		hash := listed.StorageVersionHash
		if slices.ContainsFunc(server.Resources, func(r evidence.Resource) bool { return r.StorageHash == hash }) {
			hash = ""
		}
		server.Resources = append(server.Resources, evidence.Resource{
			Group: o.group, Plural: listed.Name, Kind: listed.Kind, Namespaced: listed.Namespaced,
			Versions: []string{o.version}, StorageHash: hash,
		})
	}
}

// Ready asks /readyz.
func (c *Client) Ready(ctx context.Context) error { return Ready(ctx, c) }

// Ready asks /readyz through any client.
func Ready(ctx context.Context, client kubernetes.Interface) error {
	return client.Discovery().RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error()
}

func (c *Client) getJSON(ctx context.Context, path string, into any) error {
	body, err := c.Discovery().RESTClient().Get().AbsPath(path).SetHeader("Accept", "application/json").MaxRetries(0).DoRaw(ctx)
	if err == nil {
		err = json.Unmarshal(body, into)
	}
	if err != nil {
		return fmt.Errorf("get %s: %w", path, err)
	}
	return nil
}
