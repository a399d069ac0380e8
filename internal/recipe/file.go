package recipe

import (
	"bytes"
	"crypto/sha256"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/switchback-k8s/switchback/internal/secrets"
	"github.com/switchback-k8s/switchback/reports"
)

// A result stores no more than this of one file, and of all together.
const (
	fileLimit  = 2 << 20
	totalLimit = 8 << 20
)

// The reasons for withholding a file.
const (
	maySecret = "it may hold a secret"
	notText   = "it is not UTF-8 text"
	tooLarge  = "it is too large"
)

type file struct {
	name       string
	sum        []byte
	executable bool
	text       string
	withheld   string
}

func readFile(fsys fs.FS, name string) (*file, error) {
	opened, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	content, err := io.ReadAll(io.TeeReader(io.LimitReader(opened, fileLimit+1), hash))
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(hash, opened); err != nil {
		return nil, err
	}
	f := &file{name: name, sum: hash.Sum(nil), executable: info.Mode()&0o111 != 0, text: string(content)}
	switch {
	// Without its zero bytes, UTF-16 reads well enough.
	case secrets.Suspected(strings.ReplaceAll(f.text, "\x00", "")):
		f.withheld = maySecret
	case len(content) > fileLimit:
		f.withheld = tooLarge
	case !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0:
		f.withheld = notText
	}
	return f, nil
}

func withhold(why string, files ...*file) {
	for _, f := range files {
		f.withheld = why
	}
}

func (f *file) isScriptOrManifest() bool {
	return strings.HasPrefix(f.text, "#!") || slices.Contains([]string{".sh", ".bash", ".py"}, path.Ext(f.name)) ||
		strings.Contains(f.text, "apiVersion") && strings.Contains(f.text, "kind")
}

func (f *file) input(place string) reports.Input {
	if f.withheld != "" {
		return reports.Input{Path: place, Digest: slowDigest(place, f.sum), Executable: f.executable, Withheld: f.withheld}
	}
	return reports.Input{Path: place, Digest: plainDigest(f.sum), Executable: f.executable, Text: f.text}
}
