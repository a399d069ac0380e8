package render

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// point is how far the upgrade of several control planes had gone when it was abandoned.
type point struct {
	Members, Upgraded int
	Leader            leader
}

// leader says whose controller-manager and scheduler were at work.
type leader string

const (
	oldLeader leader = "an old one"
	newLeader leader = "a new one"
	anyLeader leader = "whichever is elected"
)

// These read the titles that plans give to steps, which results of every release have.
var (
	startTitle   = regexp.MustCompile(`^start .* with (\d\d?) members$`)
	upgradeTitle = regexp.MustCompile(`^upgrade (?:members? ([\d, ]+) )?to `)
	leadTitle    = regexp.MustCompile(`^let member (\d+) lead$`)
)

// members counts the control planes that a path starts with.
func members(steps []reports.Step) int {
	if len(steps) == 0 || !startTitle.MatchString(steps[0].Title) {
		return 1
	}
	count, _ := strconv.Atoi(startTitle.FindStringSubmatch(steps[0].Title)[1]) // They are digits.
	return count
}

// pointOf reports false unless a path upgrades whole members of several, and then goes back.
func pointOf(steps []reports.Step) (point, bool) {
	back := slices.Index(turns(steps), reports.Back)
	members := members(steps)
	if back < 1 || members < 2 {
		return point{}, false
	}
	upgraded, leading := map[string]bool{}, ""
	for _, step := range steps[:back] {
		if found := leadTitle.FindStringSubmatch(step.Title); found != nil {
			leading = found[1]
		} else if found := upgradeTitle.FindStringSubmatch(step.Title); found != nil {
			for member := 1; member <= members; member++ {
				if number := strconv.Itoa(member); found[1] == "" || slices.Contains(strings.Split(found[1], ", "), number) {
					upgraded[number] = true
				}
			}
		}
	}
	p := point{members, len(upgraded), oldLeader}
	if upgraded[leading] || p.Upgraded == members {
		p.Leader = newLeader
	} else if leading == "" {
		p.Leader = anyLeader
	}
	return p, p.Upgraded > 0
}

// pointTable has a row for every point of each size of cluster that was tried, and a column for each backend.
type pointTable struct {
	Backends []string
	Rows     []pointRow
}

type pointRow struct {
	point
	// Attempts has, for each backend, the runs that tried the point.
	Attempts [][]attempt
}

// attempt is one run that was to be abandoned at a point.
type attempt struct {
	// leg is the way back.
	*leg
	// Headlines are those of its errors and warnings, on either way.
	Headlines []string
}

// Fate says whether the cluster got back.
func (a attempt) Fate() string {
	switch {
	case a.Finished:
		return "got back"
	case a.Stopped:
		return "stopped on the way back"
	case a.Begun:
		return "cut short"
	}
	return "never reached this point"
}

func rollbackPoints(up, back *move) (t pointTable) {
	attempts := map[point][]attempt{}
	var sizes []int
	for _, l := range back.Legs {
		p, ok := pointOf(l.result.Steps)
		if !ok {
			continue
		}
		one := attempt{leg: l}
		for _, c := range slices.Concat(back.Causes, up.Causes) {
			if c.some(func(s sighting) bool { return s.leg.run == l.run }) {
				one.Headlines = unique(append(one.Headlines, c.Headline()))
			}
		}
		attempts[p], sizes, t.Backends = append(attempts[p], one), append(sizes, p.Members), unique(append(t.Backends, l.Backend))
	}
	slices.Sort(sizes)
	for _, members := range slices.Compact(sizes) {
		for upgraded := 1; upgraded <= members; upgraded++ {
			for _, who := range []leader{oldLeader, newLeader, anyLeader} {
				p := point{members, upgraded, who}
				if attempts[p] == nil && (who == anyLeader || who == oldLeader && upgraded == members) {
					continue
				}
				t.Rows = append(t.Rows, pointRow{p, mapSlice(t.Backends, func(backend string) []attempt {
					return slices.DeleteFunc(slices.Clone(attempts[p]), func(a attempt) bool { return a.Backend != backend })
				})})
			}
		}
	}
	return t
}

// Label gives "2 of 3".
func (p point) Label() string { return fmt.Sprintf("%d of %d", p.Upgraded, p.Members) }

func (t pointTable) untried() (count int) {
	for _, row := range t.Rows {
		if !slices.ContainsFunc(slices.Concat(row.Attempts...), func(a attempt) bool { return a.Begun }) {
			count++
		}
	}
	return count
}
