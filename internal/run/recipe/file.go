package recipe

import (
	"bytes"
	"crypto/sha256"
	"io"
	"io/fs"
	"unicode/utf8"
)

// A result embeds no more than this of one file, and of all together.
const (
	fileLimit  = 2 << 20
	totalLimit = 8 << 20
)

type file struct {
	sum        []byte
	executable bool
	// content is cut one byte past fileLimit.
	content []byte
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
	return &file{sum: hash.Sum(nil), executable: info.Mode()&0o111 != 0, content: content}, nil
}

// isShipped goes by content, since reproduce runs a shipped scenario from a copy on disk.
func (f *file) isShipped() bool { return shippedSums()[string(f.sum)] }

func (f *file) isText() bool { return utf8.Valid(f.content) && bytes.IndexByte(f.content, 0) < 0 }
