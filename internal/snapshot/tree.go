package snapshot

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"syscall"

	"go.etcd.io/bbolt"
)

// A page of bbolt begins with its id, flags, count of elements and overflow. A branch's elements follow, each ending in a child's id.
const (
	flagsAt, countAt, headerSize = 8, 10, 16
	elementSize, childAt         = 16, 8
	branchFlags, leafFlags       = 1, 2
)

// checkTrees refuses a file whose pages lead in a circle, as those of a copy made while etcd wrote may. bbolt would follow them for ever.
func (f *File) checkTrees() error {
	file, err := os.Open(f.plain)
	if err != nil {
		return InputError{err}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	content, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		return fmt.Errorf("map %s into memory: %w", f, err)
	}
	defer func() { _ = syscall.Munmap(content) }() // It fails only for what was never mapped.
	pageSize := uint64(f.db.Info().PageSize)
	check := func(tx *bbolt.Tx) error {
		if !isWalkable(tx, content, pageSize) {
			return f.damaged(errors.New("its pages do not form a tree"))
		}
		return nil
	}
	return f.guard(func() error { return f.db.View(check) })
}

// isWalkable checks the tree of buckets, and only then looks in it for that of the records.
func isWalkable(tx *bbolt.Tx, content []byte, pageSize uint64) bool {
	if !isTree(content, pageSize, uint64(tx.Cursor().Bucket().Root())) {
		return false
	}
	bucket := tx.Bucket([]byte(keyBucket))
	if bucket == nil {
		return true
	}
	if bucket.Root() == 0 { // A small one is a single leaf inside its parent.
		return bucket.Stats().InlineBucketInuse > 0
	}
	return isTree(content, pageSize, uint64(bucket.Root()))
}

// isTree reports whether every way down from a page ends in a leaf of its own.
func isTree(content []byte, pageSize, root uint64) bool {
	met := make([]bool, uint64(len(content))/pageSize)
	for pending := []uint64{root}; len(pending) > 0; {
		id := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; id >= uint64(len(met)) || met[id] {
			return false
		}
		met[id] = true
		page := content[id*pageSize:]
		flags, count := binary.NativeEndian.Uint16(page[flagsAt:]), int(binary.NativeEndian.Uint16(page[countAt:]))
		if flags == leafFlags {
			continue
		}
		if flags != branchFlags || count == 0 || headerSize+count*elementSize > len(page) {
			return false
		}
		for i := range count {
			pending = append(pending, binary.NativeEndian.Uint64(page[headerSize+i*elementSize+childAt:]))
		}
	}
	return true
}
