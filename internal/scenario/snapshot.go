package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
)

// readSecretFile makes the path of a file absolute. The file is read only when the scenario is planned.
func (l *loader) readSecretFile(node *yamlfile.Node) (any, error) {
	found, err := l.find(node, false)
	if err != nil {
		return nil, err
	}
	l.named[len(l.named)-1].Secret = true
	switch info, err := fs.Stat(found.fsys, found.path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, found.missing(node.Text)
	case !found.onDisk:
		return nil, errors.New("only a scenario on disk can name this file")
	case err == nil && yamlfile.Irregular(info) != nil:
		return nil, fmt.Errorf("read %s: %w", found.shown, yamlfile.Irregular(info))
	}
	return "/" + found.path, nil
}

func readServiceRange(node *yamlfile.Node) (any, error) {
	return node.Text, CheckServiceRange(node.Text)
}

// CheckServiceRange accepts what --service-cluster-ip-range does.
func CheckServiceRange(text string) error {
	for _, part := range strings.SplitN(text, ",", 2) {
		if _, err := netip.ParsePrefix(part); err != nil {
			return fmt.Errorf("%q is not a range such as 10.96.0.0/12, or two with a comma between them", text)
		}
	}
	return nil
}

func (l *loader) checkSnapshot(cluster *yamlfile.Node) {
	l.onlyWith(cluster, "snapshot", "etcdPrefix", "serviceRange", "encryptionConfig")
	if cluster.Get("encryptionConfig").Given() && cluster.Get("encryption").Given() {
		l.Mistakes.Addf(cluster.Locate("encryption"), "encryption makes new keys, and encryptionConfig has the snapshot's: keep one")
	}
}
