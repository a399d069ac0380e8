package snapshot

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/switchback-k8s/switchback/internal/base/files"
)

// largest is well above etcd's own advice of 8 GiB, and keeps a small archive from filling the disk.
const largest = 64 << 30

// A tar archive names its format at tarMagicAt, within its first block.
const (
	tarMagicAt = 257
	tarBlock   = 512
)

func isTar(head []byte) bool {
	return len(head) > tarMagicAt && !isDatabase(head) && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar"))
}

// unpack goes by a file's content, and not by its name.
func (f *File) unpack(ctx context.Context) error {
	head, _, err := readAt(f.name, 0, tarBlock)
	switch {
	case err != nil:
		return err
	case bytes.HasPrefix(head, []byte("PK")):
		err = f.unzip(ctx)
	case bytes.HasPrefix(head, []byte("\x1f\x8b")), isTar(head):
		err = f.unwrap(ctx, !isTar(head))
	}
	_, ofDisk := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil, ofDisk, IsInputError(err), ctx.Err() != nil:
		return err
	// A zip archive lists its files at its end.
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, zip.ErrFormat):
		return f.truncated()
	}
	return f.damaged(err)
}

func (f *File) unzip(ctx context.Context) error {
	archive, err := zip.OpenReader(f.name)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // No name in it is used.
		return err
	}
	defer archive.Close()
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(f.consider(ctx, content), content.Close()); err != nil {
			return err
		}
	}
	return f.found()
}

func (f *File) unwrap(ctx context.Context, compressed bool) (err error) {
	file, err := os.Open(f.name)
	if err != nil {
		return err
	}
	defer file.Close()
	var stream io.Reader = file
	if compressed {
		if stream, err = gzip.NewReader(bufio.NewReader(file)); err != nil {
			return err
		}
	}
	content := bufio.NewReader(stream)
	if head, _ := content.Peek(tarBlock); !isTar(head) { // The next read has the same error.
		return f.save(ctx, content)
	}
	for archive := tar.NewReader(content); ; {
		if _, err := archive.Next(); errors.Is(err, io.EOF) {
			return f.found()
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if err := f.consider(ctx, archive); err != nil {
			return err
		}
	}
}

// consider saves an archive's entry if it is a database.
func (f *File) consider(ctx context.Context, entry io.Reader) error {
	content := bufio.NewReader(entry)
	head, err := content.Peek(metaLength)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case !isDatabase(head):
		return nil
	case f.unpacked != nil:
		return Refuse("%s holds several databases: unpack it, and give one", f)
	}
	return f.save(ctx, content)
}

func (f *File) found() error {
	if f.unpacked == nil {
		return Refuse("%s is an archive, but holds no etcd snapshot", f)
	}
	return nil
}

func (f *File) save(ctx context.Context, content io.Reader) (err error) {
	if f.unpacked, err = files.NewWorkDir("snapshot"); err != nil {
		return err
	}
	f.plain = f.unpacked.Join("db")
	file, err := os.OpenFile(f.plain, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	const chunk = 16 << 20
	for size := 0; size < largest; size += chunk {
		if _, err := io.CopyN(file, content, chunk); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("unpack %s (TMPDIR says where): %w", f, err)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return Refuse("%s unpacks to more than the limit of %d GiB", f, largest>>30)
}
