package render

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// Inspection writes what a snapshot or an etcd holds. It ends with what is wrong, which the reader then has in view.
func Inspection(w io.Writer, in *reports.Inspection, style Style) error {
	s := &styledText{Style: style}
	s.line(span{in.Source, bold}, span{text: fmt.Sprintf(": %s under %s, at revision %d, as of %s",
		Count(in.Objects, "object"), in.Prefix, in.Revision, in.Taken.Format(timeLayout))})
	var rows [][]span
	for _, resource := range in.Resources {
		var forms []string
		for _, form := range resource.Forms {
			if text := form.String(); len(resource.Forms) == 1 {
				forms = append(forms, text)
			} else {
				forms = append(forms, fmt.Sprintf("%s ×%d", text, form.Objects))
			}
		}
		rows = append(rows, plain(resource.Resource, strconv.Itoa(resource.Objects), strings.Join(forms, ", ")))
	}
	s.line()
	s.table("", []string{"RESOURCE", "OBJECTS", "STORED AS"}, rows)

	rows = nil
	versions := func(names []string) string { return cmp.Or(strings.Join(names, ", "), "–") }
	for _, d := range in.Definitions {
		rows = append(rows, plain(d.Name, versions(d.Versions), versions(d.StoredVersions), versions(d.InBytes)))
	}
	if len(rows) > 0 {
		s.line()
		s.table("", []string{"CRD", "VERSIONS", "STOREDVERSIONS", "IN THE BYTES"}, rows)
	}
	s.fullList(unjudgedHeading, unjudged(in.Unjudged, briefly))
	for _, p := range in.Problems {
		s.line()
		s.finding(reports.Finding{Rule: p.Rule, Severity: p.Severity, Message: p.Message, Objects: p.Objects, Remedy: p.Remedy}, "")
	}
	if len(in.Problems) == 0 {
		s.line()
		s.line(span{"Nothing is wrong that the bytes can show.", green})
	}
	return s.writeTo(w)
}
