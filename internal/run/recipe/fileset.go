package recipe

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// fileSet is the withheld files that share a digest: one file, or those of a folder.
type fileSet struct {
	inputs []reports.Input
	// sums holds the SHA-256 of the file that was taken for each input, or nil.
	sums [][]byte
	// changed is where the run had these files, if they are there with other content.
	changed string
}

func (s *fileSet) paths() []string {
	var paths []string
	for _, input := range s.inputs {
		paths = append(paths, input.Path)
	}
	return paths
}

// missing lists the inputs for which no file has been taken.
func (s *fileSet) missing() []string {
	var paths []string
	for i, input := range s.inputs {
		if s.sums[i] == nil {
			paths = append(paths, input.Path)
		}
	}
	return paths
}

func (s *fileSet) matches(sums [][]byte) bool {
	return slowDigest(s.inputs[0].Path, sums...) == s.inputs[0].Digest
}

// anchor says that a place among a recipe's inputs is at a path on disk. The other inputs keep their places around it.
type anchor struct{ place, path string }

func (a anchor) locate(place string) string {
	relative, _ := filepath.Rel(a.place, place) // Both lie below the recipe's folder.
	return filepath.Join(a.path, relative)
}

// below gives the ways in which a folder can hold the set: as the recipe's own folder, or as any between that and the files.
func (s *fileSet) below(folder string) []anchor {
	anchors, place := []anchor{{".", folder}}, "."
	for part := range strings.SplitSeq(s.folder(), "/") {
		place = path.Join(place, part)
		anchors = append(anchors, anchor{place, folder})
	}
	return slices.Compact(anchors)
}

// nameAt gives the set's one file, or the folder that holds them all.
func (s *fileSet) nameAt(at anchor) string {
	if len(s.inputs) == 1 {
		return at.locate(s.inputs[0].Path)
	}
	return at.locate(s.folder())
}

func (s *fileSet) folder() string { return commonFolder(path.Dir(s.inputs[0].Path), s.paths()) }

// sumsAt is nil unless every file is there.
func (s *fileSet) sumsAt(at anchor) [][]byte {
	var sums [][]byte
	for _, input := range s.inputs {
		name := at.locate(input.Path)
		if !isRegular(name) {
			return nil
		}
		f, err := readFile(os.DirFS(filepath.Dir(name)), filepath.Base(name))
		if err != nil {
			return nil
		}
		sums = append(sums, f.sum)
	}
	return sums
}

func isRegular(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func describe(paths []string) string {
	const most = 3
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more files", paths[0], len(paths)-1)
	}
	return strings.Join(paths, ", ")
}
