// Package scenarios holds the scenarios that ship with Switchback, and their JSON schema.
package scenarios

import (
	"embed"
	"io/fs"
)

//go:embed */*
var files embed.FS

// FS returns the shipped scenarios, one folder for each family, with the files that they name.
func FS() fs.FS { return files }
