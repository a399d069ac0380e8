//go:build !unit

package main

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// cost is what some work took. Processor time and memory include children's, and are zero where they were not measured.
type cost struct {
	seconds, processor, mebibytes float64
	progress                      string
}

type work func() cost

func timed(act func()) cost {
	began := time.Now()
	act()
	return cost{seconds: time.Since(began).Seconds()}
}

// processorTime is what this process has used so far, with its children that have ended.
func processorTime() (seconds float64) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // It fails only for another who.
		seconds += time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	return seconds
}

// sideBySide does a baseline and the work in turns, and reports the median round of each.
func sideBySide(b *testing.B, rounds int, baseline, measured work) {
	var costs [2][]cost
	for b.Loop() {
		for range rounds {
			costs[0], costs[1] = append(costs[0], baseline()), append(costs[1], measured())
		}
	}
	var medians [2]cost
	for i, prefix := range []string{"baseline-", ""} {
		slices.SortFunc(costs[i], func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
		medians[i] = costs[i][len(costs[i])/2]
		b.ReportMetric(medians[i].seconds, prefix+"s")
		if medians[i].processor > 0 {
			b.ReportMetric(medians[i].processor, prefix+"cpu-s")
		}
		if medians[i].mebibytes > 0 {
			b.ReportMetric(medians[i].mebibytes, prefix+"MiB")
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medians[1].seconds/medians[0].seconds, "ratio")
	if medians[0].processor > 0 {
		b.ReportMetric(medians[1].processor/medians[0].processor, "cpu-ratio")
	}
	steps := slices.DeleteFunc(strings.Split(medians[1].progress, "\n"), func(line string) bool {
		return !strings.Contains(line, "(took ")
	})
	if len(steps) > 0 && len(steps) < 10 {
		b.Log("\n" + strings.Join(steps, "\n"))
	}
}

// runCommand runs Switchback, which must reach an answer.
func runCommand(b *testing.B, arguments ...string) cost {
	var answer, progress bytes.Buffer
	command := exec.CommandContext(b.Context(), "switchback", arguments...)
	command.Stdout, command.Stderr = &answer, &progress
	var err error
	var peak float64
	spent := timed(func() {
		if err = command.Start(); err != nil {
			return
		}
		ended := make(chan error)
		go func() { ended <- command.Wait() }()
		for ticks := time.Tick(500 * time.Millisecond); ; {
			select {
			case err = <-ended:
				return
			case <-ticks:
				peak = max(peak, resident(command.Process.Pid))
			}
		}
	})
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		b.Fatalf("%v\n%s%s", err, &progress, &answer)
	}
	spent.processor, spent.mebibytes = (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), peak
	spent.progress = progress.String()
	return spent
}

// resident is the memory, in MiB, of a process and its children.
func resident(pid int) (total float64) {
	const parentField, pagesField = 1, 21 // After the name; see proc_pid_stat(5).
	id := strconv.Itoa(pid)
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) > pagesField && fields[parentField] == id {
			child, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			total += resident(child)
		} else if len(fields) > pagesField && filepath.Base(filepath.Dir(path)) == id {
			pages, _ := strconv.ParseFloat(fields[pagesField], 64)
			total += pages * float64(os.Getpagesize()) / (1 << 20)
		}
	}
	return total
}
