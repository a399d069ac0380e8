package matrix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/reports"
)

// Note is a publisher's note in a matrix file.
type Note struct {
	reports.PublisherNote
	// where is its file and line.
	where string
}

func (n *Note) check(node *yamlfile.Node, mistakes *yamlfile.Mistakes) {
	n.where = node.Position.String()
	if n.Text != "" && strings.TrimSpace(n.Text) == "" {
		mistakes.Addf(node.Locate("text"), "text is blank: say what a reader should know of the finding")
	}
	// A key with nothing after it would match more than was meant.
	for _, entry := range node.Pairs() {
		if key := entry.Key.Text; !entry.Value.Given() && slices.Contains([]string{"from", "to", "backend", "kind", "contains"}, key) {
			mistakes.Addf(entry.Key.Position, "%s has no value: fill it in or remove it", key)
		}
	}
}

func readLink(node *yamlfile.Node) (any, error) {
	if !render.IsWebLink(node.Text) {
		return nil, fmt.Errorf("%s is no address of a web page: give one that begins with https://", node.Describe())
	}
	return node.Text, nil
}

// PublisherNotes returns the file's notes as a matrix holds them.
func (d *Definition) PublisherNotes() (notes []reports.PublisherNote) {
	for _, n := range d.Notes {
		notes = append(notes, n.PublisherNote)
	}
	return notes
}

// CheckNotes names each note that is about none of the cells, whose plans must be filled in.
func (d *Definition) CheckNotes(entries []Entry) error {
	var errs []error
	for _, n := range d.Notes {
		if !slices.ContainsFunc(entries, n.mayConcern) {
			errs = append(errs, fmt.Errorf("%s: no cell of the matrix has the versions and backend of this note: "+
				"correct its from, to or backend, or remove it", n.where))
		}
	}
	return errors.Join(errs...)
}

func (n Note) mayConcern(entry Entry) bool {
	names := func(asked string) []string {
		all := []string{asked}
		for _, resolved := range entry.Plan.Resolved {
			if resolved.Asked == asked {
				all = append(all, resolved.Version)
			}
		}
		return all
	}
	from, to := names(entry.From), names(entry.To)
	return (n.Backend == "" || n.Backend == entry.Backend) && (n.Covers(from, to) || n.Covers(to, from))
}

// UnusedNotes names each note that matches no finding of a site. The definition is the one that the notes came from, or nil.
func UnusedNotes(site *render.Site, d *Definition) (errs []error) {
	for _, i := range site.UnusedNotes() {
		where := fmt.Sprintf("note %d", i+1)
		if d != nil {
			where = d.Notes[i].where
		}
		errs = append(errs, fmt.Errorf("%s: this note on %s matches no finding: correct or remove it "+
			"(from and to are the way that the cluster goes, so from is the later version on the way back)",
			where, site.Matrix.Notes[i].Rule))
	}
	return errs
}

// ReadResults reads those of the cells that ran, from the matrix's folder. Its error names each that is missing or damaged.
func ReadResults(dir string, m *reports.Matrix) (results []*reports.Result, err error) {
	for _, cell := range m.Cells {
		if !cell.Ran() || cell.Folder == "" {
			continue
		}
		if r, unread := resultOf(dir, cell); unread != nil {
			err = errors.Join(err, fmt.Errorf("read the result of %s: %w", cell.Title(), unread))
		} else if !r.Started.Equal(cell.Started) {
			err = errors.Join(err, fmt.Errorf("%s holds another run than that of %s", cell.Folder, cell.Title()))
		} else {
			results = append(results, r)
		}
	}
	return results, err
}
