// Package stored opens results and matrices where people keep them: in a file, in a folder or at a URL.
package stored

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/reports"
)

const (
	sizeLimit = 128 << 20
	deadline  = 2 * time.Minute
)

// Result takes a result.json, a run's page or folder, or an artifacts folder that holds one run.
func Result(ctx context.Context, where string) (*reports.Result, error) {
	const name = "result.json"
	if isURL(where) {
		return download(ctx, where, name, reports.ReadResult)
	}
	if info, err := os.Stat(where); err != nil || !info.IsDir() {
		return reports.ReadResult(beside(where, name, err))
	}
	var runs []string
	for _, pattern := range []string{name, "*/" + name, "*/*/" + name} {
		found, _ := fs.Glob(os.DirFS(where), pattern) // The patterns are sound.
		for _, file := range found {
			runs = append(runs, filepath.Join(where, path.Dir(file)))
		}
	}
	switch len(runs) {
	case 0:
		return nil, fmt.Errorf("there is no %s in or below %s: name the folder of a run", name, where)
	case 1:
		return reports.ReadResult(runs[0])
	}
	return nil, fmt.Errorf("%s holds %d runs: name one, such as\n  %s", where, len(runs), strings.Join(runs[:min(len(runs), 10)], "\n  "))
}

// Matrix takes a matrix.json, its page or its folder.
func Matrix(ctx context.Context, where string) (*reports.Matrix, error) {
	const name = "matrix.json"
	if isURL(where) {
		return download(ctx, where, name, reports.ReadMatrix)
	}
	_, err := os.Stat(where)
	return reports.ReadMatrix(beside(where, name, err))
}

func isURL(where string) bool {
	return strings.HasPrefix(where, "https://") || strings.HasPrefix(where, "http://")
}

func isPage(name string) bool { return path.Ext(name) == ".html" || path.Ext(name) == ".md" }

// beside leads from a page that exists to the data in its folder.
func beside(where, name string, statErr error) string {
	if statErr == nil && isPage(where) {
		return filepath.Join(filepath.Dir(where), name)
	}
	return where
}

func download[T any](ctx context.Context, where, name string, read func(string) (*T, error)) (_ *T, err error) {
	address, err := url.Parse(where)
	if err != nil {
		return nil, fmt.Errorf("read the URL: %w", errors.Unwrap(err))
	}
	switch {
	case isPage(address.Path):
		address = address.JoinPath("..", name)
	case path.Ext(address.Path) != ".json":
		address = address.JoinPath(name)
	}
	// A password or a signed query must not reach a log.
	shown := (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
	dir, err := files.NewWorkDir("download")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, dir.Remove()) }()
	if err := save(ctx, address.String(), dir.Join(name)); err != nil {
		return nil, fmt.Errorf("download %s: %w", shown, err)
	}
	value, err := read(dir.Join(name))
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), dir.Join(name), shown))
	}
	return value, nil
}

// ErrUnreachable marks a download that failed through no fault of its URL.
var ErrUnreachable = errors.New("the server cannot be used")

func save(ctx context.Context, address, file string) error {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, errors.Unwrap(err))
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return fmt.Errorf("%w: it answered %s", ErrUnreachable, response.Status)
	case status != http.StatusOK:
		return fmt.Errorf("the server answered %s: check the URL", response.Status)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, sizeLimit+1))
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	if len(body) > sizeLimit {
		return fmt.Errorf("it is beyond the limit of %d MiB", sizeLimit>>20)
	}
	return os.WriteFile(file, body, 0o600)
}
