# Holds a pod's namespaces. Before an upgrade, kubeadm runs it as a Job with -v, and expects it to end.
[ "${1-}" = -v ] || exec sleep infinity
