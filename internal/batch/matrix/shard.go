package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/switchback-k8s/switchback/internal/report/compare"
	"github.com/switchback-k8s/switchback/internal/report/publish"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

// ParseShard reads I/N.
func ParseShard(text string) (reports.Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || index < 1 || index > count || count > maxCells {
		return reports.Shard{}, fmt.Errorf("%q is no shard: write I/N, with I from 1 to N, such as 1/3", text)
	}
	return reports.Shard{Index: index, Count: count}, nil
}

// startsPerComparison is how many processes could be started in the time that a comparison of APIs takes.
const startsPerComparison = 30

// processStarts counts the processes that a cell starts, as an estimate of its time.
func processStarts(p *plan.Plan) int {
	starts := len(p.Steps[0].After.Instances)
	for _, step := range p.Steps {
		if starts += 1 + len(step.Changes); step.CompareAPIs != nil {
			starts += startsPerComparison
		}
	}
	return starts
}

// assignShards gives each cell a shard, from 1. Shards differ by at most one cell: in each round every shard gets one,
// and the costliest goes to the shard that has the least to do.
func assignShards(costs []int, count int) []int {
	cells, shards := indexes(len(costs)), indexes(count)
	slices.SortStableFunc(cells, func(a, b int) int { return costs[b] - costs[a] })
	assigned, load := make([]int, len(costs)), make([]int, count)
	for round := range slices.Chunk(cells, count) {
		slices.SortFunc(shards, func(a, b int) int { return cmp.Or(load[a]-load[b], a-b) })
		for i, cell := range round {
			assigned[cell] = shards[i] + 1
			load[shards[i]] += costs[cell]
		}
	}
	return assigned
}

func indexes(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// ShardDir is one shard's folder.
type ShardDir struct {
	Dir    string
	Matrix *reports.Matrix
}

// FindShards reads the shards that paths name: each is a shard's folder or matrix.json, or a folder of such folders.
// It skips what a failed shard never made or left damaged, which then counts as missing, and says why.
func FindShards(paths []string) (parts []ShardDir, skipped []error, err error) {
	for _, path := range paths {
		m, err := reports.ReadMatrix(path)
		if err == nil && m.Shard.Count > 0 {
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				path = filepath.Dir(path)
			}
			parts = append(parts, ShardDir{path, m})
			continue
		}
		inside, damaged := shardsIn(path)
		parts, skipped = append(parts, inside...), append(skipped, damaged...)
		switch {
		case len(inside)+len(damaged) > 0:
		case m != nil:
			return nil, nil, fmt.Errorf("%s is a whole matrix: merge takes those that matrix run --shard made", path)
		case errors.Is(err, fs.ErrNotExist):
			skipped = append(skipped, fmt.Errorf("there is no shard's matrix.json in %s", path))
		default:
			skipped = append(skipped, err)
		}
	}
	if len(parts) == 0 {
		return nil, nil, errors.Join(skipped...)
	}
	return parts, skipped, nil
}

func shardsIn(dir string) (parts []ShardDir, damaged []error) {
	files, _ := fs.Glob(os.DirFS(dir), "*/matrix.json") // The pattern is sound.
	for _, file := range files {
		folder := filepath.Join(dir, filepath.Dir(file))
		if m, err := reports.ReadMatrix(folder); err != nil {
			damaged = append(damaged, err)
		} else if m.Shard.Count > 0 {
			parts = append(parts, ShardDir{folder, m})
		}
	}
	return parts, damaged
}

// Join makes one matrix of shards, in any order. Its cells' folders are still those inside their shards.
func Join(parts []ShardDir) (*reports.Matrix, error) {
	parts = slices.SortedStableFunc(slices.Values(parts), func(a, b ShardDir) int { return a.Matrix.Shard.Index - b.Matrix.Shard.Index })
	first := parts[0]
	m := *first.Matrix
	m.Shard, m.Baseline, m.Cells = reports.Shard{}, nil, slices.Clone(m.Cells)
	byIndex := map[int]ShardDir{}
	for _, part := range parts {
		shard := part.Matrix
		if err := checkSameMatrix(first, part); err != nil {
			return nil, err
		}
		if other, twice := byIndex[shard.Shard.Index]; twice {
			return nil, fmt.Errorf("%s and %s are both shard %s: leave one out", other.Dir, part.Dir, shard.Shard)
		}
		byIndex[shard.Shard.Index], m.Interrupted = part, m.Interrupted || shard.Interrupted
		if own := shard.Baseline; own != nil {
			sum := *cmp.Or(m.Baseline, &reports.Baseline{Started: own.Started, Dropped: own.Dropped})
			sum.Compared, sum.Added = sum.Compared+own.Compared, slices.Concat(sum.Added, own.Added)
			m.Baseline = &sum
		}
		if shard.Started.Before(m.Started) {
			m.Started = shard.Started
		}
	}
	count := first.Matrix.Shard.Count
	for index := 1; index <= count; index++ {
		if _, found := byIndex[index]; !found {
			m.MissingShards = append(m.MissingShards, index)
		}
	}
	for i, cell := range m.Cells {
		if part, found := byIndex[cell.Shard]; found {
			m.Cells[i] = part.Matrix.Cells[i]
		} else {
			m.Cells[i].Reason = fmt.Sprintf("not run: shard %d of %d is missing", cell.Shard, count)
		}
	}
	return &m, nil
}

// checkSameMatrix says how two shards differ, unless they are parts of the same matrix.
func checkSameMatrix(a, b ShardDir) error {
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("%s and %s are not shards of one matrix: %s\nrun them all from one lock, which matrix lock makes",
			a.Dir, b.Dir, fmt.Sprintf(format, args...))
	}
	x, y := a.Matrix, b.Matrix
	for _, pin := range x.Pins {
		i := slices.IndexFunc(y.Pins, func(other reports.Pin) bool { return other.Project == pin.Project && other.Asked == pin.Asked })
		if i >= 0 && y.Pins[i] != pin {
			return refuse("their locks differ: %s %s is %s from %s in one, and %s from %s in the other",
				pin.Project, pin.Asked, pin.Version, pin.Source, y.Pins[i].Version, y.Pins[i].Source)
		}
	}
	switch {
	case x.Lock != y.Lock || len(x.Cells) != len(y.Cells):
		return refuse("their locks differ in their cells")
	case x.Shard.Count != y.Shard.Count || y.Shard.Index < 1 || y.Shard.Index > y.Shard.Count || y.Shard.Count > maxCells:
		return refuse("one is shard %s, and the other %s", x.Shard, y.Shard)
	}
	for i, cell := range x.Cells {
		if other := y.Cells[i]; cell.Key != other.Key || cell.Inputs != other.Inputs || cell.Shard != other.Shard {
			return refuse("the files of %s differ", cell.Scenario)
		}
	}
	return nil
}

// Merge gathers the runs of a joined matrix into dir, and returns its tracker. A shard that lies inside dir stays where it is.
func Merge(m *reports.Matrix, parts []ShardDir, dir string) (*Tracker, error) {
	if err := publish.CheckMatrix(dir, m); err != nil {
		return nil, err
	}
	t := &Tracker{Matrix: *m, dir: dir, results: map[int]*reports.Result{}}
	for i := range t.Matrix.Cells {
		cell := &t.Matrix.Cells[i]
		at := slices.IndexFunc(parts, func(part ShardDir) bool { return part.Matrix.Shard.Index == cell.Shard })
		if at < 0 || !cell.Ran() {
			continue
		}
		result, err := resultOf(parts[at].Dir, *cell)
		if err != nil {
			// What the shard says it found still counts against it, but nothing passes without its run.
			cell.Folder, cell.Conclusive = "", false
			cell.Reason = fmt.Sprintf("the result is missing from shard %d, or damaged", cell.Shard)
			if cell.Verdict != reports.Fail {
				cell.Verdict = reports.Inconclusive
			}
			continue
		}
		if cell.Folder, err = copyRun(parts[at].Dir, cell.Folder, dir, result); err != nil {
			return nil, fmt.Errorf("take %s from %s: %w", cell.Title(), parts[at].Dir, err)
		}
		cell.Flaky, t.results[i] = compare.Flaky(cell), result
	}
	return t, nil
}

// copyRun copies a run unless it is there, and never over another.
func copyRun(from, folder, to string, result *reports.Result) (string, error) {
	source := filepath.Join(from, folder)
	if inside, err := Relative(to, source); err != nil || filepath.IsLocal(inside) {
		return inside, err
	}
	for repeat, free := 2, folder; ; repeat++ {
		target := filepath.Join(to, free)
		if _, err := os.Lstat(target); err != nil {
			return free, copyAtomic(source, target)
		}
		if there, err := reports.ReadResult(target); err == nil && there.Started.Equal(result.Started) {
			return free, nil
		}
		free = fmt.Sprintf("%s_%d", folder, repeat)
	}
}

// copyAtomic gives the copy its name only when it is complete.
func copyAtomic(source, target string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	drafts, err := os.MkdirTemp(filepath.Dir(target), ".draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(drafts)
	draft := filepath.Join(drafts, "run")
	if err := os.CopyFS(draft, os.DirFS(source)); err != nil {
		return err
	}
	return os.Rename(draft, target)
}
