package matrix

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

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

// processStarts counts the processes that a cell starts, as an estimate of its time.
func processStarts(p *plan.Plan) int {
	starts := len(p.Steps[0].After.Instances)
	for _, step := range p.Steps {
		starts += 1 + len(step.Changes)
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
