# Starts CoreDNS, given "-conf FILE". kubeadm's Corefile uses the cache plugin's "disable",
# which releases before 1.10 may reject, and some sources of binaries have no later one.
case $(coredns -version) in
CoreDNS-1.[0-9].*)
	sed '/^ *disable /d' "$2" >/dev/shm/Corefile
	exec coredns -conf /dev/shm/Corefile
	;;
esac
exec coredns "$@"
