package kind

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/clusters"
)

func (c *cluster) Crashes(ctx context.Context) ([]*clusters.StartError, error) {
	err := c.noteExits(ctx, !c.whole)
	crashes := c.crashes
	c.crashes = nil
	return crashes, err
}

// noteExits looks into each run of a static pod's container that the kubelet has followed with another.
func (c *cluster) noteExits(ctx context.Context, changing bool) error {
	if c.judgedRuns == nil {
		c.judgedRuns = map[string]bool{}
	}
	for _, n := range c.members() {
		files, err := n.logFiles(ctx)
		if err != nil {
			return err
		}
		for _, component := range staticPods {
			for _, file := range endedRuns(logsOf(component, files, nil)) {
				if c.judgedRuns[n.name+file] {
					continue
				}
				c.judgedRuns[n.name+file] = true
				// The kubelet may have removed the log since it was listed. A stack dump follows the reason for it.
				const script = `[ ! -e "$1" ] || cut --delimiter=' ' --fields=4- "$1" | sed '/^goroutine /,$d' | tail --lines=20`
				tail, err := n.Run(ctx, script, file)
				if err != nil {
					return fmt.Errorf("read the log of %s: %w", n.place(component), err)
				}
				if crashed(component, string(tail), changing) {
					failure := n.failure(component, "crashed, and its kubelet started it again", tail)
					c.crashes = append(c.crashes, failure)
				}
			}
		}
	}
	return nil
}

// endedRuns picks, from logs that are oldest first, those that a later one of the same container follows.
func endedRuns(files []string) (ended []string) {
	for i, file := range files {
		if slices.ContainsFunc(files[i+1:], func(later string) bool { return path.Dir(later) == path.Dir(file) }) {
			ended = append(ended, file)
		}
	}
	return ended
}

var goCrash = regexp.MustCompile(`(?m)^(?:panic: |fatal error: |SIG[A-Z]+: )`)

// crashed tells a crash by the end of its log. While the control plane changes, any component may exit
// because the one below it is away. At other times only the loss of a lease excuses an exit.
func crashed(component clusters.Component, tail string, changing bool) bool {
	lostLease := slices.Contains(elected, component) && strings.Contains(strings.ToLower(tail), "leaderelection lost")
	return goCrash.MatchString(tail) || !changing && !lostLease
}
