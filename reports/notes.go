package reports

import (
	"slices"
	"strings"
)

// PublisherNote is what the publisher of a matrix knows about a finding, such as a workaround. It changes no verdict.
// Of the fields that choose findings, those that are empty match anything.
type PublisherNote struct {
	Rule string `json:"rule" format:"rule"`
	// From and To are the way that the cluster goes, so From is the later version for a finding on the way back.
	// A minor stands for all its patches.
	From    string `json:"from,omitempty" format:"version"`
	To      string `json:"to,omitempty" format:"version"`
	Backend string `json:"backend,omitempty" format:"backend"`
	// Kind is that of one of the finding's objects.
	Kind string `json:"kind,omitempty"`
	// Contains is a part of the finding's message or output.
	Contains string `json:"contains,omitempty"`

	// Title stands in for the finding's headline.
	Title    string   `json:"title,omitempty"`
	Text     string   `json:"text"`
	Commands []string `json:"commands,omitempty"`
	// Link is the address of a web page, such as an upstream issue.
	Link string `json:"link,omitempty" format:"link"`
}

// Covers reports whether the note is about a move. Each end is given by all its names, such as "stable" and "1.34.3".
func (n PublisherNote) Covers(from, to []string) bool {
	among := func(wanted string, names []string) bool {
		return wanted == "" || slices.ContainsFunc(names, func(name string) bool {
			return name == wanted || strings.HasPrefix(name, wanted+".") || strings.HasPrefix(name, wanted+"-")
		})
	}
	return among(n.From, from) && among(n.To, to)
}

// Matches reports whether the note is about a finding of a move that it covers.
func (n PublisherNote) Matches(backend string, f Finding) bool {
	return n.Rule == f.Rule && (n.Backend == "" || n.Backend == backend) &&
		(n.Kind == "" || slices.ContainsFunc(f.Objects, func(o Object) bool { return o.Kind == n.Kind })) &&
		(strings.Contains(f.Message, n.Contains) || strings.Contains(f.Output, n.Contains))
}
