// Package yamlfile reads YAML and JSON as people write it, and decodes it strictly.
// Every value keeps its position, so that all mistakes can be reported at once, each with its line.
package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
)

// The limits of one file.
const (
	// MaxSize is in bytes.
	MaxSize = 32 << 20
	// MaxDepth is how deeply lists and maps may nest.
	MaxDepth = 200
	// MaxCopies is how many values aliases may add. Long text counts as one value for each 32 bytes.
	MaxCopies = 1_000_000
)

// Read returns the contents of a file, but never much more than Parse accepts. Its error does not repeat the path.
func Read(fsys fs.FS, path string) (data []byte, err error) {
	if info, err := fs.Stat(fsys, path); err == nil && Irregular(info) != nil {
		return nil, Irregular(info)
	}
	file, err := fsys.Open(path)
	if err == nil {
		defer func() { _ = file.Close() }()
		data, err = io.ReadAll(io.LimitReader(file, MaxSize+1))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	return data, err
}

// Irregular refuses a FIFO, a socket or a device. Opening one may block for ever, and a run reads its files more than once.
func Irregular(info fs.FileInfo) error {
	switch mode := info.Mode(); {
	case mode.IsRegular() || mode.IsDir():
		return nil
	case mode&fs.ModeNamedPipe != 0:
		return errors.New("it is a pipe (FIFO), not a file: save its content to a file")
	}
	return errors.New("it is a device or a socket, not a file: name a regular file")
}

// ReadFile is Read for a file on disk.
func ReadFile(path string) ([]byte, error) {
	path = filepath.Clean(path)
	return Read(os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

// Parse returns the documents of a file, less the empty ones. Its error is Mistakes, which call the file name.
// After a mistake that leaves the rest readable, such as a repeated key, it returns the documents too.
func Parse(name string, data []byte) ([]*Node, error) {
	var documents []*Node
	complete, err := Each(name, data, func(document *Node) { documents = append(documents, document) })
	if !complete {
		return nil, err
	}
	return documents, err
}

// Each is Parse for a file that may be large, and holds only one document at a time. It reports whether it reached the end.
func Each(name string, data []byte, use func(*Node)) (complete bool, err error) {
	if len(data) > MaxSize {
		return false, mistakef(Position{File: name}, "the file is larger than the limit of %d MiB: split it", MaxSize>>20)
	}
	text, err := Text(name, data)
	if err != nil {
		return false, err
	}
	builder := treeBuilder{file: name}
	for document, err := range parseDocuments(name, text) {
		if err != nil {
			builder.mistakes.Add(Position{File: name}, err)
			return false, builder.mistakes.Err()
		}
		node := builder.build(document, 0)
		if builder.overLimit {
			return false, builder.mistakes.Err()
		}
		if node.Given() {
			use(node)
		}
	}
	return true, builder.mistakes.Err()
}

// parseDocuments yields each document, and stops at the first error, which is Mistakes.
func parseDocuments(name string, text []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		if documents, ok := splitJSON(text); ok {
			at := Position{name, 1}
			for _, document := range documents {
				if err := checkDensity(at, document); err != nil {
					yield(nil, err)
					return
				}
				if !yield(parseJSON(document, at.Line), nil) {
					return
				}
				at.Line += bytes.Count(document, []byte("\n"))
			}
			return
		}
		if err := checkDensities(name, text); err != nil {
			yield(nil, err)
			return
		}
		for document, err := range parseYAML(text) {
			if err != nil {
				err = syntaxMistake(name, text, err)
			}
			if !yield(document, err) {
				return
			}
		}
	}
}

// parseYAML yields each document, and stops at the parser's first error.
func parseYAML(text []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
			var document yaml.Node
			err := decoder.Decode(&document)
			if errors.Is(err, io.EOF) || !yield(&document, err) || err != nil {
				return
			}
		}
	}
}

// Text converts a file to UTF-8 with plain line ends and no byte-order mark.
func Text(name string, data []byte) ([]byte, error) {
	if order, ok := utf16Order(data); ok {
		var err error
		if data, err = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data); err != nil {
			return nil, mistakef(Position{File: name}, "the file is not valid UTF-16: save it as UTF-8")
		}
	}
	text := []byte(lineEnds.Replace("\n" + string(data))[1:])
	line := 1
	for rest := text; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		switch {
		case r == '\n':
			line++
		case r == utf8.RuneError && size == 1:
			return nil, mistakef(Position{name, line}, "byte 0x%02x is not UTF-8: save the file as UTF-8", rest[0])
		case r < ' ' && r != '\t':
			return nil, mistakef(Position{name, line}, "control character %U is not allowed: remove it, or save the file as UTF-8", r)
		}
		rest = rest[size:]
	}
	return text, nil
}

// lineEnds drops a byte-order mark from any line, because files that were joined have one each.
var lineEnds = strings.NewReplacer("\r\n\ufeff", "\n", "\n\ufeff", "\n", "\r\n", "\n", "\r", "\n")

// utf16Order recognises UTF-16 by its byte-order mark, or by the zero byte of a first ASCII character.
func utf16Order(data []byte) (unicode.Endianness, bool) {
	if len(data) < 2 {
		return unicode.BigEndian, false
	}
	if data[0] == 0xff && data[1] == 0xfe || data[0] != 0 && data[1] == 0 {
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, data[0] == 0xfe && data[1] == 0xff || data[0] == 0 && data[1] != 0
}
