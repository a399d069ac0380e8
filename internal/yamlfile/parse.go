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

// ReadFile is Read for a file on disk.
func ReadFile(path string) ([]byte, error) {
	path = filepath.Clean(path)
	return Read(os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

// Parse returns the documents of a file, less the empty ones. Its error is Mistakes, which call the file name.
// After a mistake that leaves the rest readable, such as a repeated key, it returns the documents too.
func Parse(name string, data []byte) ([]*Node, error) {
	if len(data) > MaxSize {
		return nil, mistakef(Position{File: name}, "the file is larger than the limit of %d MiB: split it", MaxSize>>20)
	}
	text, err := Text(name, data)
	if err != nil {
		return nil, err
	}
	builder := treeBuilder{file: name}
	var documents []*Node
	for document, err := range parseDocuments(text) {
		if err != nil {
			return nil, append(builder.mistakes, syntaxMistake(name, text, err)...).Err()
		}
		node := builder.build(document, 0)
		if builder.overLimit {
			return nil, builder.mistakes.Err()
		}
		if node.Given() {
			documents = append(documents, node)
		}
	}
	return documents, builder.mistakes.Err()
}

// parseDocuments yields each document, and stops at the first error.
func parseDocuments(text []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		if documents, ok := parseJSON(text); ok {
			for _, document := range documents {
				if !yield(document, nil) {
					break
				}
			}
			return
		}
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
