package publish

import (
	"io"
	"path/filepath"
	"regexp"

	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/reports"
)

var gatesTitle = regexp.MustCompile(`\A# Feature gates of Kubernetes \S+\r?\n`)

// Gates writes gates.json and its page.
func Gates(dir string, table *reports.GateTable) error {
	return save(artifactsFlag,
		file{filepath.Join(dir, "gates.json"), hasKind("GateTable"), asJSON(table)},
		file{filepath.Join(dir, "gates.md"), startsLike(gatesTitle.Match), func(w io.Writer) error { return render.GatePage(w, table) }})
}
