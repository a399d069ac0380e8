# Runs in a node image, and prints a layer with its static busybox; or nothing, if it has none.
set -eu
command -v busybox >/dev/null || exit 0
cd "$(mktemp -d)"
mkdir bin etc
mkdir -m 1777 tmp
cp "$(command -v busybox)" bin/
for applet in $(busybox --list); do
	[ -e "bin/$applet" ] || ln -s busybox "bin/$applet"
done
grep -E '^(root|nobody):' /etc/passwd >etc/passwd
tar --create bin etc tmp
