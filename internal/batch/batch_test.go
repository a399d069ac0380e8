package batch

import "testing"

func TestSlotsFollowCoresAndMemory(t *testing.T) {
	for _, test := range []struct {
		cores     int
		gibibytes int64
		want      int64
	}{{1, 64, 1}, {2, 16, 3}, {2, 5, 2}, {64, 8, 4}, {8, 1, 1}, {4, 0, 6}} {
		if got := slots(test.cores, test.gibibytes<<30); got != test.want {
			t.Errorf("%d cores and %d GiB give %d slots, want %d", test.cores, test.gibibytes, got, test.want)
		}
	}
}
