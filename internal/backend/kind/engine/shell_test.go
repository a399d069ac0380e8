package engine

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// hostShell speaks to the host's sh just as to a container's.
func hostShell(t *testing.T) *Shell {
	shell := newShell(func(ctx context.Context) *exec.Cmd { return Engine("sh").command(ctx) })
	t.Cleanup(shell.Close)
	return shell
}

func TestArgumentsAndFilesArriveUnchanged(t *testing.T) {
	shell, path := hostShell(t), filepath.Join(t.TempDir(), "new folder", "file")
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringOf(rapid.RuneFrom([]rune("a '\"$`\\\n;*(é-"))).Draw(t, "word")
		if out, err := shell.Run(t.Context(), `printf %s "$1"`, word); err != nil || string(out) != word {
			t.Fatalf("got %q, %v", out, err)
		}
		content := rapid.SliceOf(rapid.Byte()).Draw(t, "content")
		if err := shell.WriteFile(t.Context(), path, content); err != nil {
			t.Fatal(err)
		}
		if read, err := shell.ReadFile(t.Context(), path); err != nil || !bytes.Equal(read, content) {
			t.Fatalf("read %q, %v", read, err)
		}
	})
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is not private: %v, %v", info, err)
	}
}

func TestAFailedScriptLeavesTheSessionUsable(t *testing.T) {
	shell := hostShell(t)
	first, _ := shell.Run(t.Context(), "echo $$")
	for script, want := range map[string]string{
		"echo no >&2; exit 3": "exit status 3: no",
		"false; echo reached": "exit status 1: ",
		"cat; if (":           "exit status 2: ",
	} {
		_, err := shell.Run(t.Context(), script)
		if _, ok := errors.AsType[*ExitError](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", script, err, want)
		}
	}
	if last, err := shell.Run(t.Context(), "echo $$"); err != nil || !bytes.Equal(first, last) {
		t.Errorf("session %s became %s: %v", first, last, err)
	}
}

func TestABlockedScriptHoldsUpNeitherItsCallerNorOthers(t *testing.T) {
	shell, pipe := hostShell(t), filepath.Join(t.TempDir(), "pipe")
	if _, err := shell.Run(t.Context(), `mkfifo "$1"`, pipe); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, err := shell.Run(ctx, `cat "$1"`, pipe)
		done <- err
	}()
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // This returns once cat is reading.
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	if out, err := shell.Run(t.Context(), "echo other"); err != nil || string(out) != "other\n" {
		t.Errorf("beside it: got %q, %v", out, err)
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
}

func TestALostContainerIsNotAScriptsFailure(t *testing.T) {
	shell := newShell(func(ctx context.Context) *exec.Cmd {
		return Engine("sh").command(ctx, "-c", "echo no such container >&2; exit 1")
	})
	defer shell.Close()
	_, err := shell.Run(t.Context(), "true")
	_, ofScript := errors.AsType[*ExitError](err)
	if err == nil || ofScript || !strings.HasSuffix(err.Error(), "ended: no such container") {
		t.Errorf("got %v", err)
	}
}

func TestFindSaysWhatIsMissing(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("KIND_EXPERIMENTAL_PROVIDER", "")
	for name, want := range map[string]string{
		"":       "no container engine answers (docker is not on the PATH; podman is not on the PATH): install and start Docker or Podman",
		"podman": "no container engine answers (podman is not on the PATH): install and start Docker or Podman",
		"rkt":    `unknown container engine "rkt": use docker or podman`,
	} {
		if _, err := Find(t.Context(), name); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", name, err, want)
		}
	}
}
