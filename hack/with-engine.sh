#!/bin/sh
# Runs a command with a container engine: with-engine.sh COMMAND...
#
# If the host has an engine running, the command gets that one. Otherwise this script, as root on
# Debian or a relative, starts a private engine in a network namespace with no route out, which
# leaves the host's firewall alone, and removes both afterwards. ENGINE picks docker or podman.
#
# The command itself stays outside, where it can download. It puts $IN_ENGINE_NETWORK before
# whatever must reach a cluster.
set -eu

# An idle Podman answers too, but would put its bridges and firewall rules on the host.
running() {
	case $1 in
	docker) docker ps ;;
	podman) podman network exists kind ;;
	*) return 1 ;;
	esac >/dev/null 2>&1
}

install_packages() {
	missing=$(for package; do dpkg-query -Wf '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || echo "$package"; done)
	[ -n "$missing" ] || return 0
	apt-get update -qq
	# shellcheck disable=SC2086 # one word for each package
	DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >/dev/null
}

# ulimit_for NAME MOST keeps containers within this host's hard limit, which they could not raise.
ulimit_for() {
	limit=$({ prlimit "--$1" --raw --noheadings --output HARD && echo "$2"; } | grep -v unlimited | sort -n | head -n 1)
	echo "$1=$limit:$limit"
}

start_podman() {
	install_packages podman netavark aardvark-dns
	export CONTAINERS_CONF="$state/containers.conf" CONTAINERS_STORAGE_CONF="$state/storage.conf"
	cat >"$CONTAINERS_CONF" <<-EOF
		[containers]
		log_driver = "k8s-file"
		default_ulimits = ["$(ulimit_for nofile 1048576)", "$(ulimit_for nproc "$(cat /proc/sys/kernel/pid_max)")"]
		[engine]
		cgroup_manager = "cgroupfs"
		events_logger = "file"
		runtime = "runc"
		tmp_dir = "$state/tmp"
		lock_type = "file"
		[network]
		network_backend = "netavark"
		network_config_dir = "$state/networks"
	EOF
	cat >"$CONTAINERS_STORAGE_CONF" <<-EOF
		[storage]
		driver = "overlay"
		graphroot = "$state/data"
		runroot = "$state/run"
	EOF
}

# Before version 23, Docker's --privileged demands capabilities that a restricted host may lack,
# so the daemon comes from the Debian release that the node image is made of.
unpack_docker() {
	install_packages containerd
	debootstrap --download-only --variant=minbase --include=docker.io,docker-cli trixie "$state/debian" >/dev/null
	for package in "$state"/debian/var/cache/apt/archives/docker*.deb; do
		dpkg-deb --extract "$package" "$state/docker"
	done
	PATH="$state/docker/usr/sbin:$PATH:$state/docker/usr/bin"
}

start_docker() {
	dockerd --version 2>/dev/null | grep -Eq 'version (2[3-9]|[3-9][0-9])' || unpack_docker
	export DOCKER_HOST="unix://$state/docker.sock"
	echo '{}' >"$state/daemon.json"
	$IN_ENGINE_NETWORK dockerd --config-file "$state/daemon.json" --host "$DOCKER_HOST" --pidfile "$state/docker.pid" \
		--data-root "$state/data" --exec-root "$state/run" \
		--default-ulimit "$(ulimit_for nofile 1048576)" >"$state/dockerd.log" 2>&1 &
	daemon=$!
	until running docker; do
		kill -0 "$daemon" || { tail "$state/dockerd.log" >&2 && exit 1; }
		sleep 0.2
	done
}

stop() {
	set +e
	if [ -n "$started" ]; then
		"$ENGINE" ps --all --quiet | $IN_ENGINE_NETWORK xargs -r "$ENGINE" rm --force >/dev/null
	fi
	[ -z "$daemon" ] || { kill "$daemon" && wait "$daemon"; }
	findmnt --list --noheadings --output TARGET | grep "^$state/" | sort -r | xargs -r umount
	rm -rf --one-file-system "$state"
}

for candidate in ${ENGINE:-docker podman}; do
	if running "$candidate"; then
		exec env KIND_EXPERIMENTAL_PROVIDER="$candidate" IN_ENGINE_NETWORK= "$@"
	fi
done

ENGINE=${ENGINE:-podman}
case $ENGINE in
docker | podman) ;;
*) echo "ENGINE is $ENGINE: use docker or podman" >&2 && exit 2 ;;
esac
if [ "$(id -u)" != 0 ]; then
	echo "no container engine is running: start Docker or Podman, or run this as root to get a private one" >&2
	exit 1
fi

install_packages runc iptables iproute2 debootstrap
mkdir -p /lib/modules # kind mounts it into every node
state=$(mktemp -d) daemon='' started=''
trap stop EXIT
trap 'exit 130' INT TERM
touch "$state/net"
unshare --net="$state/net" ip link set lo up
export KIND_EXPERIMENTAL_PROVIDER="$ENGINE" IN_ENGINE_NETWORK="nsenter --net=$state/net"
"start_$ENGINE"
started=yes
"$@"
