package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/batch/matrix"
	"github.com/switchback-k8s/switchback/internal/report/publish"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/reports"
)

func (a *app) matrixSiteCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "site DIR",
		Short: "Build a matrix's pages from its data, without a cluster",
		Long: `Site reads matrix.json and each run's result.json in DIR, and writes the web pages, the
Markdown and the badges beside them. It starts nothing and fetches nothing.

The exit status is 0 whatever the matrix found, and 2 if a result is missing or damaged, or
if a note of --notes matches no finding.`,
		Example: `  switchback matrix site _artifacts
  switchback matrix site reports/matrix --notes reports/matrix/matrix.yaml --gates reports/gates`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("site needs one folder, which holds matrix.json")
			}
			return nil
		},
	}
	notes := command.Flags().String("notes", "", "a matrix `file` whose notes replace those that matrix.json has")
	gates := command.Flags().StringArray("gates", nil,
		"a gates.json, its `folder` or a folder of such folders, to publish too; may be repeated")
	command.RunE = action(func(_ context.Context, args []string) error {
		dir := args[0]
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			return usagef("%s is no folder: give the one that holds matrix.json", dir)
		}
		site, err := a.readSite(dir, *notes, *gates)
		if err != nil {
			return usage(err)
		}
		if err := publish.Site(dir, site, *notes != ""); err != nil {
			return usageIfForeign(err)
		}
		return a.printSite(site, dir)
	})
	return command
}

func (a *app) readSite(dir, notes string, gates []string) (*render.Site, error) {
	m, err := reports.ReadMatrix(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no matrix.json in %s: give the artifacts folder of matrix run or matrix merge", dir)
	} else if err != nil {
		return nil, err
	}
	var definition *matrix.Definition
	if notes != "" {
		if definition, _, err = matrix.Read(notes); err != nil {
			return nil, err
		} else if definition == nil {
			return nil, fmt.Errorf("%s is a lock: give --notes the matrix file that it was made from", notes)
		}
		m.Notes = definition.PublisherNotes()
	}
	results, err := matrix.ReadResults(dir, m)
	if err != nil {
		return nil, fmt.Errorf("%w\nput the runs' folders back, or run those cells again with matrix run --resume", err)
	}
	tables, err := readGateTables(gates)
	if err != nil {
		return nil, err
	}
	site := render.NewSite(m, results, tables...)
	if definition == nil {
		a.pointOutUnusedNotes(site)
		return site, nil
	}
	return site, errors.Join(matrix.UnusedNotes(site, definition)...)
}

func readGateTables(paths []string) (tables []*reports.GateTable, err error) {
	for _, path := range paths {
		names := []string{""}
		if _, err := os.Stat(filepath.Join(path, "gates.json")); err != nil {
			if inside, _ := fs.Glob(os.DirFS(path), "*/gates.json"); len(inside) > 0 { // The pattern is sound.
				names = inside
			}
		}
		for _, name := range names {
			table, err := reports.ReadGateTable(filepath.Join(path, name))
			if errors.Is(err, fs.ErrNotExist) {
				return nil, fmt.Errorf("--gates: there is no gates.json in %s: give the artifacts folder of switchback gates", path)
			} else if err != nil {
				return nil, fmt.Errorf("--gates: %w", err)
			}
			tables = append(tables, table)
		}
	}
	return tables, nil
}

// pointOutUnusedNotes says nothing while some cell has no answer, and fails nothing, since a note outlives the bug that it is about.
func (a *app) pointOutUnusedNotes(site *render.Site) {
	for _, cell := range site.Matrix.Cells {
		if !cell.Conclusive {
			return
		}
	}
	for _, unused := range matrix.UnusedNotes(site, nil) {
		a.display.Say(unused.Error())
	}
}

func (a *app) printSite(site *render.Site, dir string) error {
	return errors.Join(site.Table(a.out, a.style), a.printf("%s says what to do, and leads to each run.", filepath.Join(dir, "index.html")))
}
