package traffic

import (
	"context"
	"errors"
	"slices"
	"strings"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
)

const label = "switchback.test/traffic"

// once aims a request at the traffic's ConfigMaps. The client's own retries would hide failures.
func once(request *rest.Request) *rest.Request {
	return request.Namespace(evidence.ProbeNamespace).Resource("configmaps").MaxRetries(0)
}

func (g *Generator) write(ctx context.Context, endpoint int, client *kube.Client, name string) {
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{label: ""}}}
	sent := time.Now()
	err := once(client.CoreV1().RESTClient().Post()).Body(object).Do(limited).Into(object)
	if ctx.Err() != nil {
		return
	}

	g.mu.Lock()
	defer g.mu.Unlock()
	g.history.Writes = append(g.history.Writes, evidence.Write{
		Name: name, Endpoint: endpoint, Step: g.step, Answer: answer(err), Revision: kube.Revision(object),
	})
	if err != nil {
		g.lastError = err
	}
	if declined(err) {
		err = nil
	}
	answered, open := time.Now(), g.interrupted(endpoint)
	if err != nil {
		g.interrupt(endpoint, sent)
	} else if open != nil && sent.After(open.From) {
		open.To = answered
	}
	if endpoint != evidence.Balancer {
		return
	}
	// A server that has opened its port keeps requests waiting until it has started.
	if open != nil && err == nil && answered.Sub(sent) > time.Second {
		g.sample(false, sent, errKeptWaiting)
		sent = answered
	}
	g.sample(false, sent, err)
}

var errKeptWaiting = errors.New("a write had to wait for a server to start")

// answer takes a write for refused only if it certainly had no effect.
func answer(err error) evidence.Answer {
	switch {
	case err == nil:
		return evidence.Acknowledged
	case declined(err), apierrors.IsTooManyRequests(err), errors.Is(err, syscall.ECONNREFUSED):
		return evidence.Rejected
	}
	return evidence.Unknown
}

// declined reports whether a working API turned a write down.
func declined(err error) bool {
	return kube.IsResponse(err) && !kube.IsTransient(err) && (apierrors.IsForbidden(err) || apierrors.IsInvalid(err) ||
		apierrors.IsBadRequest(err) || apierrors.IsNotFound(err) || strings.Contains(err.Error(), "webhook"))
}

// read asks for the latest acknowledged write, whichever endpoint it took.
func (g *Generator) read(ctx context.Context, client *kube.Client) {
	g.mu.Lock()
	index, name := -1, ""
	for i, write := range slices.Backward(g.history.Writes) {
		if write.Answer == evidence.Acknowledged {
			index, name = i, write.Name
			break
		}
	}
	g.mu.Unlock()
	if index < 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := once(client.CoreV1().RESTClient().Get()).Name(name).Do(ctx).Error()
	missed := apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err)
	if err != nil && !missed {
		return
	}

	g.mu.Lock()
	defer g.mu.Unlock()
	g.history.Reads++
	if write := &g.history.Writes[index]; missed && write.MissedAt == 0 {
		write.MissedAt = g.step
	}
}

// watch lists the writes, and follows them until the watch breaks.
func (g *Generator) watch(ctx context.Context, endpoint int, client *kube.Client) {
	configMaps := client.CoreV1().ConfigMaps(evidence.ProbeNamespace)
	list, err := configMaps.List(ctx, metav1.ListOptions{LabelSelector: label})
	if err != nil {
		return
	}
	listed := evidence.Watch{Endpoint: endpoint, To: kube.Revision(list)}
	for i := range list.Items {
		listed.Seen = append(listed.Seen, kube.Revision(&list.Items[i]))
	}
	g.begin(listed)
	changes, err := configMaps.Watch(ctx, metav1.ListOptions{LabelSelector: label, ResourceVersion: list.ResourceVersion})
	if err != nil {
		return
	}
	defer changes.Stop()
	following := g.begin(evidence.Watch{Endpoint: endpoint, From: listed.To, To: listed.To})
	for change := range changes.ResultChan() {
		if object, ok := change.Object.(*corev1.ConfigMap); ok && change.Type == watch.Added {
			g.see(following, kube.Revision(object))
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.interrupt(endpoint, time.Now())
}

// begin opens the record of a list or a watch, and returns its index.
func (g *Generator) begin(record evidence.Watch) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	record.Step = g.step
	g.history.Watches = append(g.history.Watches, record)
	return len(g.history.Watches) - 1
}

func (g *Generator) see(index int, revision int64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	w := &g.history.Watches[index]
	w.Seen, w.To, w.Step = append(w.Seen, revision), max(w.To, revision), g.step
	g.watched[w.Endpoint] = w.To
}
