package yamlfile

import "bytes"

// A document is parsed whole, at some 300 bytes of memory for each item. So one of more than denseItems needs bytesPerItem for each.
// No object that an apiserver takes comes near the first, and no List that kubectl prints near the second.
const (
	denseItems   = 1_000_000
	bytesPerItem = 8
)

// checkDensity refuses a document that starts at the given place, if it would take memory out of all proportion to its size.
// It counts the punctuation that can start an item of a list or a map, in quoted text too.
func checkDensity(at Position, document []byte) error {
	items := 0
	for i := 1; i < len(document); i++ {
		switch next := document[i]; document[i-1] {
		case ',':
			items++
		case '[', '{':
			if next != ']' && next != '}' {
				items++
			}
		case '-', ':', '?':
			if next == ' ' || next == '\t' || next == '\n' {
				items++
			}
		}
	}
	if items <= max(denseItems, len(document)/bytesPerItem) {
		return nil
	}
	return mistakef(at, "the document has about %d items in its lists and maps, beyond the limit of %d: "+
		"give each object a document of its own, and keep it under the 3 MiB that an apiserver takes", items, denseItems)
}

// checkDensities does that for each document of a YAML stream.
func checkDensities(name string, text []byte) error {
	at, start, end, line := Position{name, 1}, 0, 0, 1
	for content := range bytes.Lines(text) {
		if rest, marked := bytes.CutPrefix(content, []byte("---")); marked && len(bytes.TrimLeft(rest, " \t\n")) < len(rest) {
			if err := checkDensity(at, text[start:end]); err != nil {
				return err
			}
			at.Line, start = line, end
		}
		end, line = end+len(content), line+1
	}
	return checkDensity(at, text[start:])
}
