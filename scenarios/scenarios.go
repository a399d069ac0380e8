// Package scenarios holds the scenarios that ship with Switchback, and their JSON schema.
package scenarios

import (
	"embed"
	"io/fs"
)

//go:embed */*
var files embed.FS

// FS returns the shipped scenarios, in folders by topic, with the files that they name.
func FS() fs.FS { return files }
