package snapshot

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"os"
)

// The places in one of the two meta pages that a bbolt file begins with.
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
func readAt(name string, offset int64, length int) ([]byte, int64, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, 0, InputError{err}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	content, err := io.ReadAll(io.NewSectionReader(file, offset, int64(length)))
	return content, info.Size(), err
}

// checkForm tells an empty, a foreign and a truncated file apart, which bbolt does not.
func (f *File) checkForm() error {
	head, size, err := readAt(f.plain, 0, metaLength)
	switch {
	case err != nil:
		return err
	case size == 0:
		return Refuse("%s is empty: the command that should have saved the snapshot probably failed", f)
	case !isDatabase(head):
		return Refuse("%s is not an etcd snapshot%s: give what etcdctl snapshot save wrote, or a member/snap/db", f, likeness(head))
	case len(head) < metaLength:
		return f.truncated()
	}
	number := binary.LittleEndian
	pageSize := int64(number.Uint32(head[pageSizeAt:]))
	second, _, err := readAt(f.plain, pageSize, metaLength)
	if err != nil {
		return err
	}
	if len(second) < metaLength {
		return f.truncated()
	}
	if isDatabase(second) && number.Uint64(second[txAt:]) > number.Uint64(head[txAt:]) {
		head = second
	}
	if pageSize > 0 && number.Uint64(head[pagesAt:]) > uint64(size/pageSize) {
		return f.truncated()
	}
	return nil
}

func (f *File) truncated() error {
	return Refuse("%s is truncated: copy it again, or take another snapshot", f)
}

// likeness names the files that get mistaken for a snapshot. It quotes nothing, since they may be secret.
func likeness(head []byte) string {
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
	file, err := os.Open(f.plain)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size()%sector != sha256.Size {
		return err
	}
	hash := sha256.New()
	if _, err := io.CopyN(hash, file, info.Size()-sha256.Size); err != nil {
		return err
	}
	recorded, err := io.ReadAll(file)
	if err == nil && !bytes.Equal(recorded, hash.Sum(nil)) {
		return f.damaged(errors.New("it does not match its checksum"))
	}
	return err
}
