package standin

import (
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/switchback-k8s/switchback/clusters"
)

// caller is a webhook, a conversion or an APIService that leads to a Service.
type caller struct {
	service types.NamespacedName
	// bundle is empty if it trusts what the apiserver's host does, or anything.
	bundle   []byte
	omission clusters.Omission
	// path is that of its object in the API, and pointer the place of the bundle in that.
	path, pointer string
	// converts is the kind of a conversion.
	converts schema.GroupKind
}

type clientConfig struct {
	Service  *types.NamespacedName
	CABundle []byte
}

// callerObject holds the fields by which the four kinds name a Service.
type callerObject struct {
	Metadata struct{ Name string }
	Webhooks []struct{ ClientConfig clientConfig }
	Spec     struct {
		clientConfig
		Group      string
		Names      struct{ Kind string }
		Conversion struct {
			Webhook struct{ ClientConfig clientConfig }
		}
	}
}

const (
	forTheRest = ". To judge that, run the real program as the release's controller, or use --backend kind"
	admitted   = "its pods are simulated, so a stand-in admitted every request unchanged" + forTheRest
	converted  = "its pods are simulated, so a stand-in changed only the apiVersion" + forTheRest
	served     = "its pods are simulated, so a stand-in served an API with no objects" + forTheRest
)

func listCallers(ctx context.Context, admin kubernetes.Interface) (callers []caller, err error) {
	const admission = "/apis/admissionregistration.k8s.io/v1/"
	for _, kind := range []struct{ path, what, why string }{
		{admission + "mutatingwebhookconfigurations", "MutatingWebhookConfiguration", admitted},
		{admission + "validatingwebhookconfigurations", "ValidatingWebhookConfiguration", admitted},
		{"/apis/apiextensions.k8s.io/v1/customresourcedefinitions", "the conversion webhook of", converted},
		{"/apis/apiregistration.k8s.io/v1/apiservices", "APIService", served},
	} {
		var list struct{ Items []callerObject }
		body, err := admin.Discovery().RESTClient().Get().AbsPath(kind.path).DoRaw(ctx)
		if err == nil {
			err = json.Unmarshal(body, &list)
		}
		if err != nil {
			return nil, fmt.Errorf("list %s: %w", kind.path, err)
		}
		for _, object := range list.Items {
			add := func(config clientConfig, pointer string) {
				if config.Service != nil {
					callers = append(callers, caller{
						service: *config.Service, bundle: config.CABundle, path: kind.path + "/" + object.Metadata.Name, pointer: pointer,
						omission: clusters.Omission{What: kind.what + " " + object.Metadata.Name, Why: kind.why},
						converts: schema.GroupKind{Group: object.Spec.Group, Kind: object.Spec.Names.Kind},
					})
				}
			}
			add(object.Spec.clientConfig, "/spec/caBundle")
			add(object.Spec.Conversion.Webhook.ClientConfig, "/spec/conversion/webhook/clientConfig/caBundle")
			for i, webhook := range object.Webhooks {
				add(webhook.ClientConfig, fmt.Sprintf("/webhooks/%d/clientConfig/caBundle", i))
			}
		}
	}
	return callers, nil
}
