package simulator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// User is the identity that the simulator acts under.
const User = "switchback:simulator"

// Install gives User its permissions, and adds the default StorageClass. In a copy, all three may be there already.
func Install(ctx context.Context, admin kubernetes.Interface, isCopy bool) error {
	all := []string{"get", "list", "watch", "create", "update", "patch", "delete"}
	_, roleErr := admin.RbacV1().ClusterRoles().Create(ctx, &rbacv1.ClusterRole{
		ObjectMeta: metav1.ObjectMeta{Name: User},
		Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{""}, Verbs: all, Resources: []string{"nodes", "nodes/status", "pods", "pods/status", "persistentvolumes"}},
			{APIGroups: []string{""}, Verbs: []string{"list", "watch"}, Resources: []string{"persistentvolumeclaims"}},
			{APIGroups: []string{"coordination.k8s.io"}, Verbs: all, Resources: []string{"leases"}},
		},
	}, metav1.CreateOptions{})
	_, bindingErr := admin.RbacV1().ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: User},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: User},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: User}},
	}, metav1.CreateOptions{})
	class := provisioner.Class()
	if isCopy {
		class.Name = "switchback-simulated" // Of several default classes, the newest counts.
	}
	_, classErr := admin.StorageV1().StorageClasses().Create(ctx, class, metav1.CreateOptions{})
	if err := errors.Join(slices.DeleteFunc([]error{roleErr, bindingErr, classErr}, apierrors.IsAlreadyExists)...); err != nil {
		return fmt.Errorf("prepare for simulated nodes: %w", err)
	}
	return nil
}
