package probe

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
)

// addressSample is how many of the oldest Services are tried, and how many of the newest.
const addressSample = 5

// Addresses asks each member for the cluster IPs and node ports that Services hold, which it must refuse.
// A dry run would not do, since that does not ask the allocator.
func Addresses(ctx context.Context, members map[int]*kube.Client, objects []*evidence.Object) (answers evidence.Answers, err error) {
	holders := slices.DeleteFunc(slices.Clone(objects), func(o *evidence.Object) bool {
		return o.Service == nil || len(o.Service.Addresses) == 0 || !o.Deleting.IsZero()
	})
	slices.SortFunc(holders, func(a, b *evidence.Object) int { return cmp.Compare(a.Created, b.Created) })
	if len(holders) > 2*addressSample {
		holders = slices.Delete(holders, addressSample, len(holders)-addressSample)
	}
	for _, holder := range holders {
		answers.Asked++
		var reissued []string
		for _, name := range slices.Sorted(maps.Keys(holder.Service.Addresses)) {
			for _, number := range slices.Sorted(maps.Keys(members)) {
				given, err := claimAddress(ctx, members[number], holder.Service.Addresses[name])
				if err != nil {
					return answers, fmt.Errorf("ask for the %s of %s: %w", name, holder.ID, err)
				} else if given {
					reissued = append(reissued, fmt.Sprintf("its %s, by apiserver %d", name, number))
				}
			}
		}
		if len(reissued) > 0 {
			answers.Problems = append(answers.Problems,
				evidence.Problem{Object: holder.Reported(""), Cause: evidence.Reissued, Fields: reissued})
		}
	}
	return answers, nil
}

func claimAddress(ctx context.Context, member *kube.Client, address string) (given bool, err error) {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: freshName("address")}}
	if port, err := strconv.ParseInt(address, 10, 32); err == nil {
		service.Spec = corev1.ServiceSpec{Type: corev1.ServiceTypeNodePort, Ports: []corev1.ServicePort{{Port: 80, NodePort: int32(port)}}}
	} else {
		service.Spec = corev1.ServiceSpec{ClusterIP: address, Ports: []corev1.ServicePort{{Port: 80}}}
	}
	services := member.CoreV1().Services(evidence.ProbeNamespace)
	if _, err = create(ctx, services, service); err == nil {
		return true, remove(ctx, services, service.Name)
	} else if kube.IsResponse(err) && !kube.IsTransient(err) {
		return false, nil
	}
	return false, err
}
