package snapshot

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"syscall"

	"go.etcd.io/bbolt"
)

// Offsets in one of the two meta pages that a bbolt file begins with.
const (
	magicAt    = 16
	pageSizeAt = 24
	pagesAt    = 56
	txAt       = 64
	metaLength = 80
)

var boltMagic = []byte{0xed, 0xda, 0x0c, 0xed}

func isDatabase(head []byte) bool {
	return len(head) >= magicAt+len(boltMagic) && bytes.HasPrefix(head[magicAt:], boltMagic)
}

// readAt returns fewer bytes where the file ends.
func (f *File) readAt(offset, length int64) ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(f.file, offset, length))
}

// checkHeader tells an empty, a foreign and a truncated file apart, which bbolt does not.
func (f *File) checkHeader() error {
	head, err := f.readAt(0, metaLength)
	switch {
	case err != nil:
		return err
	case f.size == 0:
		return Refuse("%s is empty: the command that should have saved the snapshot probably failed", f)
	case !isDatabase(head):
		return Refuse("%s is not an etcd snapshot%s: give what etcdctl snapshot save wrote, or a member/snap/db", f, describeFormat(head))
	case len(head) < metaLength:
		return f.truncated()
	}
	order := binary.LittleEndian
	pageSize := int64(order.Uint32(head[pageSizeAt:]))
	second, err := f.readAt(pageSize, metaLength)
	if err != nil {
		return err
	}
	if len(second) < metaLength {
		return f.truncated()
	}
	if isDatabase(second) && order.Uint64(second[txAt:]) > order.Uint64(head[txAt:]) {
		head = second
	}
	if pageSize > 0 && order.Uint64(head[pagesAt:]) > uint64(f.size/pageSize) {
		return f.truncated()
	}
	return nil
}

func (f *File) truncated() error {
	return Refuse("%s is truncated: copy it again, or take another snapshot", f)
}

// describeFormat names the files that get mistaken for a snapshot. It quotes nothing, since they may be secret.
func describeFormat(head []byte) string {
	for magic, name := range map[string]string{
		"SQLite format 3":  "an SQLite database, as k3s keeps without etcd",
		"\x28\xb5\x2f\xfd": "packed with zstd", "\xfd7zXZ": "packed with xz", "BZh": "packed with bzip2",
	} {
		if bytes.HasPrefix(head, []byte(magic)) {
			return " (it is " + name + ")"
		}
	}
	return ""
}

// Verify checks the SHA-256 that ends a snapshot, as a restore does. A member's own file has none.
func (f *File) Verify() error {
	const sector = 512
	if f.size%sector != sha256.Size {
		return nil
	}
	content, hash := io.NewSectionReader(f.file, 0, f.size), sha256.New()
	if _, err := io.CopyN(hash, content, f.size-sha256.Size); err != nil {
		return err
	}
	recorded, err := io.ReadAll(content)
	if err == nil && !bytes.Equal(recorded, hash.Sum(nil)) {
		return f.damaged(errors.New("it does not match its checksum"))
	}
	return err
}

// A page of bbolt begins with its id, flags, count of elements and overflow. A branch's elements follow, each ending in a child's id.
const (
	flagsAt, countAt, headerSize = 8, 10, 16
	elementSize, childAt         = 16, 8
	branchFlags, leafFlags       = 1, 2
)

// checkTrees refuses a file whose pages form a cycle, as those of a copy made while etcd wrote may. bbolt would follow them forever.
func (f *File) checkTrees() error {
	content, err := syscall.Mmap(int(f.file.Fd()), 0, int(f.size), syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		return fmt.Errorf("map %s into memory: %w", f, err)
	}
	defer func() { _ = syscall.Munmap(content) }() // It fails only for what was never mapped.
	check := func(tx *bbolt.Tx) error {
		if !isWalkable(tx, content, uint64(f.db.Info().PageSize)) {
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

// isTree reports whether every path down from a page ends in a leaf of its own.
func isTree(content []byte, pageSize, root uint64) bool {
	seen := make([]bool, uint64(len(content))/pageSize)
	for pending := []uint64{root}; len(pending) > 0; {
		id := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; id >= uint64(len(seen)) || seen[id] {
			return false
		}
		seen[id] = true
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
