package traffic

import (
	"context"
	"fmt"
	"net"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
)

// CallWorkload installs a small web server, waits until it answers through its Service, and keeps calling it.
func (g *Generator) CallWorkload(ctx context.Context, client *kube.Client, caller clusters.ServiceCaller, deadline time.Duration) error {
	g.mu.Lock()
	g.history.Workload = true
	g.mu.Unlock()
	address, err := install(ctx, client)
	if err != nil {
		return fmt.Errorf("install the traffic's workload: %w", err)
	}
	call := func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		return caller.CallService(ctx, address)
	}
	if err := kube.Await(ctx, deadline, call); err != nil {
		return fmt.Errorf("reach the traffic's workload: %w", err)
	}
	g.repeat(func(ctx context.Context) {
		sent := time.Now()
		err := call(ctx)
		if ctx.Err() != nil {
			return
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		g.history.WorkloadRequests++
		if err == nil {
			g.history.WorkloadAnswers++
		}
		g.sample(true, sent, err)
	})
	return nil
}

// install returns the Service's address. The workload has no disruption budget and may run on
// control planes, so that it never holds up a drain and always has somewhere to go.
func install(ctx context.Context, client *kube.Client) (string, error) {
	const name, port = "traffic", 8080
	labels := map[string]string{label: name}
	selector := &metav1.LabelSelector{MatchLabels: labels}
	pod := corev1.PodSpec{
		TerminationGracePeriodSeconds: new(int64(1)),
		Tolerations: []corev1.Toleration{
			{Key: "node-role.kubernetes.io/control-plane", Operator: corev1.TolerationOpExists},
		},
		TopologySpreadConstraints: []corev1.TopologySpreadConstraint{
			{MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.ScheduleAnyway, LabelSelector: selector},
		},
		Containers: []corev1.Container{{
			Name: name, Image: kube.IdleImage, ImagePullPolicy: corev1.PullIfNotPresent,
			Command: []string{"httpd", "-f", "-p", fmt.Sprint(port)},
			ReadinessProbe: &corev1.Probe{
				PeriodSeconds: 1, ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(port)}},
			},
		}},
	}
	_, err := client.AppsV1().Deployments(evidence.ProbeNamespace).Create(ctx, &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(2)), Selector: selector,
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod},
		},
	}, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	service, err := client.CoreV1().Services(evidence.ProbeNamespace).Create(ctx, &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       corev1.ServiceSpec{Selector: labels, Ports: []corev1.ServicePort{{Port: port}}},
	}, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	return net.JoinHostPort(service.Spec.ClusterIP, fmt.Sprint(port)), nil
}
