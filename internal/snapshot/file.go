package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"runtime/debug"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
	"golang.org/x/sync/errgroup"

	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// File is etcd's database: a snapshot or a member's own file, which may be compressed or archived.
type File struct {
	name string
	// file is the database itself, which is in unpacked if name is an archive.
	file     *os.File
	size     int64
	unpacked *files.WorkDir
	db       *bbolt.DB
	// Modified is when the file was last written.
	Modified time.Time
}

// Open checks a file's format. An archive is unpacked into a private folder, which Close removes.
func Open(ctx context.Context, name string) (*File, error) {
	f := &File{name: name}
	if err := f.open(ctx); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (f *File) open(ctx context.Context) error {
	info, err := os.Stat(f.name)
	switch {
	case err != nil:
		return InputError{err}
	case info.IsDir():
		return Refuse("%s is a folder: give a snapshot, or the file member/snap/db of etcd's data folder", f)
	case !info.Mode().IsRegular():
		return Refuse("%s is not a regular file: save the snapshot in one", f)
	}
	if f.file, err = os.Open(f.name); err != nil {
		return InputError{err}
	}
	f.size, f.Modified = info.Size(), info.ModTime()
	if err := f.unpack(ctx); err != nil {
		return err
	}
	if err := f.checkHeader(); err != nil {
		return err
	}
	f.db, err = bbolt.Open(f.file.Name(), 0, &bbolt.Options{ReadOnly: true, Timeout: time.Second})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return Refuse("%s is in use by a running etcd: take a snapshot with etcdctl snapshot save", f)
	} else if err != nil {
		return f.damaged(err)
	}
	return f.checkTrees()
}

func (f *File) String() string { return f.name }

// Close releases the file, and removes what was unpacked.
func (f *File) Close() (err error) {
	if f.db != nil {
		err = f.db.Close()
	}
	if f.file != nil {
		err = errors.Join(err, f.file.Close())
	}
	if f.unpacked != nil {
		err = errors.Join(err, f.unpacked.Remove())
	}
	return err
}

func (f *File) damaged(cause error) error {
	return Refuse("%s is damaged (%w): copy it again, or take another snapshot", f, cause)
}

// record is one revision of one key.
type record struct {
	Pair
	revision int64
	deleted  bool
}

// Scan implements Source. One core pages the file in while another visits. A database that is only read
// is never remapped, so its bytes stay where they are after the transaction.
func (f *File) Scan(ctx context.Context, root string, visit func(Pair)) (revision int64, err error) {
	batches := make(chan []Pair, 16)
	var reader errgroup.Group
	reader.Go(func() (err error) {
		defer close(batches)
		revision, err = f.latest(ctx, []byte(root), batches)
		return err
	})
	for batch := range batches {
		if err == nil {
			err = f.guard(func() error {
				for _, pair := range batch {
					visit(pair)
				}
				return nil
			})
		}
	}
	err = cmp.Or(reader.Wait(), err)
	return revision, err
}

// latest goes from the newest revision to the oldest, and remembers the keys that it has seen by their hashes.
// Two of a million keys share one about once in 37 million scans.
func (f *File) latest(ctx context.Context, root []byte, batches chan<- []Pair) (revision int64, err error) {
	const batchSize = 128
	seed, seen, batch := maphash.MakeSeed(), map[uint64]struct{}{}, make([]Pair, 0, batchSize)
	err = f.walk(ctx, (*bbolt.Cursor).Last, (*bbolt.Cursor).Prev, func(r record) bool {
		revision = max(revision, r.revision)
		if !bytes.HasPrefix(r.Key, root) {
			return true
		}
		known := len(seen)
		if seen[maphash.Bytes(seed, r.Key)] = struct{}{}; len(seen) > known && !r.deleted {
			batch = append(batch, r.Pair)
		}
		if len(batch) == batchSize {
			batches <- batch
			batch = make([]Pair, 0, batchSize)
		}
		return true
	})
	batches <- batch
	return revision, err
}

// ScanKeys implements Source. It begins with the oldest keys.
func (f *File) ScanKeys(ctx context.Context, root string, visit func([]byte) bool) error {
	visitRecord := func(r record) bool { return !bytes.HasPrefix(r.Key, []byte(root)) || visit(r.Key) }
	return f.walk(ctx, (*bbolt.Cursor).First, (*bbolt.Cursor).Next, visitRecord)
}

type move func(*bbolt.Cursor) (key, value []byte)

// guard turns a panic into an error. bbolt trusts its pages: it panics at a wrong one, or points outside the file.
func (f *File) guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = f.damaged(fmt.Errorf("%.60v", cause))
		}
	}()
	return work()
}

// keyBucket maps revisions to mvccpb.KeyValues.
const keyBucket = "key"

// walk reads the records in order of revision.
func (f *File) walk(ctx context.Context, begin, next move, visit func(record) bool) error {
	read := func(tx *bbolt.Tx) error {
		bucket := tx.Bucket([]byte(keyBucket))
		if bucket == nil {
			return Refuse("%s is a bbolt database, but not etcd's", f)
		}
		cursor, done := bucket.Cursor(), ctx.Done()
		for revision, value := begin(cursor); revision != nil; revision, value = next(cursor) {
			r, ok := parseRecord(revision, value)
			if !ok {
				return f.damaged(errors.New("one of its records cannot be read"))
			}
			select {
			case <-done:
				return context.Cause(ctx)
			default:
			}
			if !visit(r) {
				break
			}
		}
		return nil
	}
	return f.guard(func() error { return f.db.View(read) })
}

// parseRecord reads a revision as two numbers of 8 bytes with an underscore between them. A "t" after them marks a deletion.
func parseRecord(revision, value []byte) (r record, ok bool) {
	const plainLength = 17
	if len(revision) < plainLength || revision[8] != '_' {
		return r, false
	}
	r.revision, r.deleted = int64(binary.BigEndian.Uint64(revision)), len(revision) > plainLength
	ok = census.EachProtoField(value, func(f census.ProtoField) {
		switch f.Tag {
		case 1:
			r.Key = f.Bytes
		case 5:
			r.Value = f.Bytes
		case 6:
			r.Expires = f.Number != 0
		}
	})
	return r, ok && r.Key != nil
}
