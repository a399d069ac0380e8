package batch

import (
	"os"
	"regexp"
	"runtime"
	"strconv"
)

// Auto stands for as many runs at a time as suit this machine.
const Auto = 0

const (
	// memoryPerSlot is enough for three control planes and a twin on the local backend.
	memoryPerSlot = 2 << 30
	// containerSlots is what a run with real nodes takes.
	containerSlots = 6
)

// slots is how many local runs a machine can take at a time. A run spends a third of its time waiting, so they outnumber the cores.
// A memory of 0 is unknown.
func slots(cores int, memory int64) int64 {
	count := int64(cores) * 3 / 2
	if memory > 0 {
		count = min(count, memory/memoryPerSlot)
	}
	return max(count, 1)
}

func machineSlots() int64 { return slots(runtime.GOMAXPROCS(0), freeMemory()) }

// containerWeight lets such runs overlap only on Linux. Elsewhere the engine is in a machine of unknown size.
func containerWeight(capacity int64) int64 {
	if runtime.GOOS != "linux" {
		return capacity
	}
	return min(containerSlots, capacity)
}

// freeMemory is what Linux says is available, or the limit of the container if that is less.
func freeMemory() (least int64) {
	limit := regexp.MustCompile(`^(\d+)`)
	for _, source := range []struct {
		path   string
		figure *regexp.Regexp
		unit   int64
	}{
		{"/proc/meminfo", regexp.MustCompile(`MemAvailable: *(\d+)`), 1 << 10},
		{"/sys/fs/cgroup/memory.max", limit, 1},
		{"/sys/fs/cgroup/memory/memory.limit_in_bytes", limit, 1},
	} {
		text, _ := os.ReadFile(source.path) // A source that is missing sets no limit.
		if found := source.figure.FindSubmatch(text); found != nil {
			if amount, err := strconv.ParseInt(string(found[1]), 10, 64); err == nil && (least == 0 || amount*source.unit < least) {
				least = amount * source.unit
			}
		}
	}
	return least
}
