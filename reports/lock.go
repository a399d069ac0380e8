package reports

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// Lock fixes the cells of a matrix, and what each version means, so that all its shards run the same thing.
// It is stored as matrix.lock.json.
type Lock struct {
	APIVersion string       `json:"apiVersion"`
	Kind       string       `json:"kind"`
	Title      string       `json:"title,omitempty"`
	Pins       []Pin        `json:"pins"`
	Cells      []LockedCell `json:"cells"`
}

// Pin is the release that a version, a minor or a channel means, and where it comes from.
type Pin struct {
	// Project is such as kubernetes, etcd or helm.
	Project string `json:"project"`
	Asked   string `json:"asked"`
	Version string `json:"version"`
	Source  string `json:"source"`
}

// LockedCell is a cell to run.
type LockedCell struct {
	Key
	// File is the scenario's path from the working directory. It is empty for a shipped scenario.
	File          string `json:"file,omitempty"`
	RollbackCheck bool   `json:"rollbackCheck,omitempty"`
}

// Digest is the same for two locks of the same cells and pins, wherever their scenario files lie.
func (l *Lock) Digest() string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	_ = encoder.Encode(l.Pins) // Neither strings nor a hash can fail.
	for _, cell := range l.Cells {
		cell.File = ""
		_ = encoder.Encode(cell)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// ReadLock reads a matrix.lock.json, given its path or that of its folder.
func ReadLock(path string) (*Lock, error) {
	return read[Lock](path, "matrix.lock.json", "MatrixLock")
}
