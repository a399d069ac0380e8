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

// maxUnpacked is well above etcd's own advice of 8 GiB, and keeps a small archive from filling the disk.
const maxUnpacked = 64 << 30

// A tar archive names its format at tarMagicAt, within its first block.
const (
	tarMagicAt = 257
	tarBlock   = 512
)

func isTar(head []byte) bool {
	return len(head) > tarMagicAt && !isDatabase(head) && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar"))
}

// unpack replaces f.file by the database in it, if its content is that of an archive.
func (f *File) unpack(ctx context.Context) error {
	head, err := f.readAt(0, tarBlock)
	original := f.file
	switch {
	case err != nil:
		return err
	case bytes.HasPrefix(head, []byte("PK")):
		err = f.unzip(ctx)
	case bytes.HasPrefix(head, []byte("\x1f\x8b")), isTar(head):
		err = f.untar(ctx, original, !isTar(head))
	default:
		return nil
	}
	if f.file != original {
		defer original.Close()
	} else if err == nil {
		return Refuse("%s is an archive, but holds no etcd snapshot", f)
	}
	_, isDiskError := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil, isDiskError, IsInputError(err), ctx.Err() != nil:
		return err
	// A zip archive lists its files at its end.
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, zip.ErrFormat):
		return f.truncated()
	}
	return f.damaged(err)
}

func (f *File) unzip(ctx context.Context) error {
	archive, err := zip.NewReader(f.file, f.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // No name in it is used.
		return err
	}
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(f.saveIfDatabase(ctx, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

// untar also reads a database that is only gzipped.
func (f *File) untar(ctx context.Context, stream io.Reader, compressed bool) (err error) {
	if compressed {
		if stream, err = gzip.NewReader(stream); err != nil {
			return err
		}
	}
	content := bufio.NewReader(stream)
	if head, _ := content.Peek(tarBlock); !isTar(head) { // The next read has the same error.
		return f.save(ctx, content)
	}
	for archive := tar.NewReader(content); ; {
		if _, err := archive.Next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if err := f.saveIfDatabase(ctx, archive); err != nil {
			return err
		}
	}
}

// saveIfDatabase saves an archive's entry if it is a database.
func (f *File) saveIfDatabase(ctx context.Context, entry io.Reader) error {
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

func (f *File) save(ctx context.Context, content io.Reader) (err error) {
	if f.unpacked, err = files.NewWorkDir("snapshot"); err != nil {
		return err
	}
	file, err := os.OpenFile(f.unpacked.Join("db"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	for f.file, f.size = file, 0; f.size < maxUnpacked; {
		written, err := io.CopyN(file, content, 16<<20)
		if f.size += written; errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("unpack %s (TMPDIR says where): %w", f, err)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return Refuse("%s unpacks to more than the limit of %d GiB", f, maxUnpacked>>30)
}
