package standin

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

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

// callerKind is one of the kinds that can name a Service.
type callerKind struct{ path, what, why string }

var callerKinds = []callerKind{
	{"/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations", "MutatingWebhookConfiguration", admitted},
	{"/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", "ValidatingWebhookConfiguration", admitted},
	{"/apis/apiextensions.k8s.io/v1/customresourcedefinitions", "the conversion webhook of", converted},
	{"/apis/apiregistration.k8s.io/v1/apiservices", "APIService", served},
}

// callers reads each object only once for each of its revisions, since CRDs can be megabytes.
// The watch cache will do for a call that is under way, since the apiserver has learnt of its caller from that.
func (s *Server) callers(ctx context.Context, cached bool) (all []caller, err error) {
	const metadataOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
	s.reading.Lock()
	defer s.reading.Unlock()
	client := s.admin.Discovery().RESTClient()
	for _, kind := range callerKinds {
		var list metav1.PartialObjectMetadataList
		request := client.Get().AbsPath(kind.path).SetHeader("Accept", metadataOnly)
		if cached {
			request.Param("resourceVersion", "0")
		}
		if err := decode(ctx, request, &list); err != nil {
			return nil, fmt.Errorf("list %s: %w", kind.path, err)
		}
		for _, item := range list.Items {
			key := string(item.UID) + item.ResourceVersion
			if _, known := s.read[key]; !known {
				var object callerObject
				if err := decode(ctx, client.Get().AbsPath(kind.path, item.Name), &object); err != nil && !apierrors.IsNotFound(err) {
					return nil, fmt.Errorf("read %s %s: %w", kind.what, item.Name, err)
				}
				s.read[key] = object.callers(kind, item.Name)
			}
			all = append(all, s.read[key]...)
		}
	}
	return all, nil
}

func decode(ctx context.Context, request *rest.Request, into any) error {
	body, err := request.DoRaw(ctx)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}

func (o callerObject) callers(kind callerKind, name string) (callers []caller) {
	add := func(config clientConfig, pointer string) {
		if config.Service != nil {
			callers = append(callers, caller{
				service: *config.Service, bundle: config.CABundle, path: kind.path + "/" + name, pointer: pointer,
				omission: clusters.Omission{What: kind.what + " " + name, Why: kind.why},
				converts: schema.GroupKind{Group: o.Spec.Group, Kind: o.Spec.Names.Kind},
			})
		}
	}
	add(o.Spec.clientConfig, "/spec/caBundle")
	add(o.Spec.Conversion.Webhook.ClientConfig, "/spec/conversion/webhook/clientConfig/caBundle")
	for i, webhook := range o.Webhooks {
		add(webhook.ClientConfig, fmt.Sprintf("/webhooks/%d/clientConfig/caBundle", i))
	}
	return callers
}
