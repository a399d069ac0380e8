package runner

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// publishLogs copies every log to the run's folder, with secrets hidden.
func (r *recorder) publishLogs() error {
	err := fs.WalkDir(os.DirFS(r.rawLogs.Path), "logs", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(r.dir, name), 0o755)
		}
		return r.publishLog(name)
	})
	if err != nil {
		return fmt.Errorf("copy the logs to the run's folder: %w", err)
	}
	return nil
}

// publishLog goes by batches of whole lines, so that a log of any size fits in memory.
// Of a copy's logs it keeps only the end, since components quote the real objects that they fail on.
func (r *recorder) publishLog(name string) error {
	const batch, linesOfCopy = 4 << 20, 200
	raw, err := os.Open(r.rawLogs.Join(name))
	if err != nil {
		return err
	}
	defer raw.Close()
	published, err := os.OpenFile(filepath.Join(r.dir, name), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o644)
	if err != nil {
		return err
	}
	var lines []string
	for reader, size := bufio.NewReader(raw), 0; err == nil; {
		var line string
		line, err = reader.ReadString('\n')
		lines, size = append(lines, line), size+len(line)
		if r.plan.Original != nil {
			lines, size = lines[max(0, len(lines)-linesOfCopy):], 0
		}
		if size >= batch || err != nil {
			if _, writeErr := published.WriteString(r.hider.Hide(strings.Join(lines, ""))); writeErr != nil {
				err = writeErr
			}
			lines, size = nil, 0
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, published.Close())
}
