# Runs in a node image, and prints a layer with what component images need beside their program:
# a shell, the C library, and the tools that kube-proxy calls.
set -eu
{
	for program in sh sed sleep conntrack nft iptables iptables-save iptables-restore ip6tables ip6tables-save ip6tables-restore; do
		command -v "$program"
	done
	ls /usr/lib/*/xtables/*.so /lib/*/libresolv.so.2 /lib/*/libpthread.so.0 /lib/*/libdl.so.2
} >/tmp/files
xargs ldd </tmp/files | sed -n 's|^\t.*=> \(/[^ ]*\).*|\1|p; s|^\t\(/[^ ]*\).*|\1|p' | sort -u - /tmp/files |
	tar --create --dereference --hard-dereference --files-from=- 2>/dev/null
