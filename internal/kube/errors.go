package kube

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// IsResponse reports whether an error is the server's answer, and not a failure to reach it.
func IsResponse(err error) bool {
	var status apierrors.APIStatus
	return errors.As(err, &status) || errors.Is(err, ErrUnserved)
}

// SimulatedTarget is in the apiserver's error when it tried to reach a simulated Service, pod or node.
const SimulatedTarget = "simulated pods and nodes take no connections"

// ErrSimulated explains a request for which IsSimulated is true.
var ErrSimulated = errors.New("a webhook for it is backed only by simulated pods: run the webhook as a host process, or use --backend kind")

// IsSimulated reports whether a request failed only because a webhook's pods do not really run.
func IsSimulated(err error) bool { return ErrorContains(err, SimulatedTarget) }

// IsTransient reports whether an error says nothing about the request, so that it is worth sending again.
func IsTransient(err error) bool {
	if err == nil {
		return false
	}
	if !IsResponse(err) {
		_, transport := errors.AsType[*url.Error](err)
		return transport || strings.Contains(err.Error(), "reading response body")
	}
	says := func(phrase string) bool { return ErrorContains(err, phrase) }
	busy := apierrors.IsTooManyRequests(err) || apierrors.IsServiceUnavailable(err) || apierrors.IsTimeout(err) ||
		apierrors.IsServerTimeout(err)
	etcdDown := says("etcdserver: ") && !says("too large") || says("rpc error: code = Unavailable")
	// Admission has not yet seen what a controller is about to make, or has just started.
	early := says(`serviceaccount "default" not found`) || says("not yet ready to handle request") || says("status unknown for quota")
	return busy || etcdDown || apierrors.IsConflict(err) || apierrors.IsForbidden(err) && early
}

// Retry repeats a request while its error is transient, for at most half a minute.
func Retry(ctx context.Context, request func(context.Context) error) error {
	return Until(ctx, 30*time.Second, request, func(err error) bool { return !IsTransient(err) })
}

// Await repeats a check until it passes. At the deadline it returns the check's last error.
func Await(ctx context.Context, deadline time.Duration, check func(context.Context) error) error {
	return Until(ctx, deadline, check, func(error) bool { return false })
}

// Until repeats an attempt until it succeeds, or fails in a way that is final.
// At the deadline it returns the last error of an attempt that was not cut short.
func Until(ctx context.Context, deadline time.Duration, attempt func(context.Context) error, final func(error) bool) error {
	limited, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	var last error
	for pause := 10 * time.Millisecond; ; pause = min(pause*3/2, 250*time.Millisecond) {
		err := attempt(limited)
		if err == nil || limited.Err() == nil && final(err) {
			return err
		}
		if last == nil || limited.Err() == nil {
			last = err
		}
		select {
		case <-limited.Done():
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return last
		case <-time.After(pause):
		}
	}
}

// ErrorContains reports whether an error's text contains a phrase.
func ErrorContains(err error, phrase string) bool {
	return err != nil && strings.Contains(err.Error(), phrase)
}

// Message returns a server's error, less the comparison of two objects that may follow a field's reason.
func Message(err error) string {
	message := err.Error()
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && status.ErrStatus.Details != nil {
		for _, cause := range status.ErrStatus.Details.Causes {
			if reason, _, more := strings.Cut(cause.Message, "\n"); more && cause.Field != "" {
				message = strings.Replace(message, cause.Message, reason, 1)
			}
		}
	}
	return egressNoise.ReplaceAllString(message, "")
}

// egressNoise is how an apiserver introduces the answer of the local backend's proxy, which no real cluster has.
var egressNoise = regexp.MustCompile(`proxy error from @switchback-\S+ while dialing \S+ code 503: 503 `)
