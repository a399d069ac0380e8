package engine

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"al.essio.dev/pkg/shellescape"
)

// Shell runs scripts in a container. It is safe for concurrent use.
//
// Every "exec" costs an engine a few tenths of a second of CPU, too much for polling,
// so a Shell keeps its sh processes and sends them one script after another.
type Shell struct {
	command func(context.Context) *exec.Cmd
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	mu   sync.Mutex
	idle []*session
}

// ExitError is a script that ended with a status other than 0.
type ExitError struct {
	Status int
	Output []byte
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("exit status %d: %s", e.Status, bytes.TrimSpace(e.Output))
}

// Shell returns a shell in a running container. The caller closes it.
func (e Engine) Shell(container string) *Shell {
	return newShell(func(ctx context.Context) *exec.Cmd { return e.command(ctx, "exec", "-i", container, "sh") })
}

func newShell(command func(context.Context) *exec.Cmd) *Shell {
	life, end := context.WithCancel(context.Background())
	return &Shell{command: command, life: life, end: end}
}

// Run runs a script under "set -e", with args as $1 and so on, and returns all that it printed.
// When ctx ends first, the script runs on unobserved. A script must leave nothing behind that still prints.
func (s *Shell) Run(ctx context.Context, script string, args ...string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	session, err := s.take()
	if err != nil {
		return nil, err
	}
	var output []byte
	done := make(chan error, 1)
	go func() {
		var status int
		var err error
		if output, status, err = session.run(script, args); err == nil {
			s.put(session)
		}
		if status != 0 {
			err = &ExitError{status, output}
		}
		done <- err
	}()
	select {
	case err := <-done:
		return output, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// WriteFile replaces a private file in one move. The draft's name starts with a dot,
// so a kubelet that watches the folder ignores it.
func (s *Shell) WriteFile(ctx context.Context, path string, content []byte) error {
	const script = `mkdir -p "${1%/*}"; umask 077; draft="${1%/*}/.draft"; printf %s "$2" | base64 -d >"$draft"; mv "$draft" "$1"`
	if _, err := s.Run(ctx, script, path, base64.StdEncoding.EncodeToString(content)); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// ReadFile returns a file's content.
func (s *Shell) ReadFile(ctx context.Context, path string) ([]byte, error) {
	content, err := s.Run(ctx, `cat "$1"`, path)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return content, nil
}

// Close ends the shell's processes.
func (s *Shell) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.running.Wait()
}

func (s *Shell) take() (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := len(s.idle) - 1; last >= 0 {
		session := s.idle[last]
		s.idle = s.idle[:last]
		return session, nil
	}
	return s.start()
}

func (s *Shell) put(session *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, session)
}

// session is one sh process.
type session struct {
	in  io.Writer
	out *bufio.Reader
}

func (s *Shell) start() (*session, error) {
	var stderr bytes.Buffer
	reader, writer := io.Pipe()
	cmd := s.command(s.life)
	cmd.Stdout, cmd.Stderr = writer, &stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start %s: %w", cmd, err)
	}
	context.AfterFunc(s.life, func() { writer.CloseWithError(fmt.Errorf("%s was closed", cmd)) })
	s.running.Go(func() {
		_ = cmd.Wait() // However it ended, the session is over; stderr says why.
		writer.CloseWithError(fmt.Errorf("%s ended: %s", cmd, bytes.TrimSpace(stderr.Bytes())))
	})
	return &session{in, bufio.NewReader(reader)}, nil
}

// run sends a script, and reads up to a line with a random marker and the exit status.
func (s *session) run(script string, args []string) (output []byte, status int, err error) {
	marker := rand.Text()
	// A failed write shows as a failed read, which has the better message.
	_, _ = fmt.Fprintf(s.in, "(set -e; set -- %s; eval %s) </dev/null 2>&1; printf '\\n%s %%d\\n' $?\n",
		shellescape.QuoteCommand(args), shellescape.Quote(script), marker)
	for {
		line, err := s.out.ReadString('\n')
		if err != nil {
			return nil, 0, err
		}
		if rest, found := strings.CutPrefix(line, marker); found {
			status, err := strconv.Atoi(strings.TrimSpace(rest))
			return bytes.TrimSuffix(output, []byte("\n")), status, err
		}
		output = append(output, line...)
	}
}
