package stored

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/reports"
)

func TestAResultIsFoundWhereverPeoplePoint(t *testing.T) {
	dir := t.TempDir()
	for _, run := range []string{"one/upgrade/run", "two/upgrade/a", "two/upgrade/b"} {
		result := reports.Result{APIVersion: reports.APIVersion, Kind: "Result", Run: reports.Run{ID: "found"}}
		err := errors.Join(files.WriteJSON(filepath.Join(dir, run, "result.json"), result),
			os.WriteFile(filepath.Join(dir, run, "report.html"), nil, 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(dir)))
	mux.HandleFunc("/busy/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })
	mux.HandleFunc("/login/", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) })
	server := httptest.NewServer(mux)
	defer server.Close()
	withPassword := strings.Replace(server.URL, "//", "//me:hunter2@", 1)

	for where, want := range map[string]string{
		dir + "/one":                                         "found",
		dir + "/one/upgrade/run/result.json":                 "found",
		dir + "/one/upgrade/run/report.html":                 "found",
		server.URL + "/one/upgrade/run":                      "found",
		server.URL + "/one/upgrade/run/result.json?sig=a":    "found",
		server.URL + "/one/upgrade/run/report.html#findings": "found",
		dir + "/two":                        "holds 2 runs",
		withPassword + "/none/?sig=hunter2": "/none/result.json: the server answered 404",
		withPassword + "/login/":            server.URL + "/login/result.json:1: not valid JSON",
		server.URL + "/busy/":               ErrUnreachable.Error(),
	} {
		result, err := Result(t.Context(), where)
		if err == nil && result.ID != want ||
			err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2")) {
			t.Errorf("%s gives %v, want %s", where, err, want)
		}
	}
}
