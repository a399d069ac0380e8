package traffic

import (
	"testing"
	"time"
)

func TestClientsHaveRetriedAfterARetryAfterOrTheirLongestBackOff(t *testing.T) {
	for length, want := range map[int64]int64{1: 6, 4: 9, 20: 41} {
		if got := (Interruption{From: time.Unix(0, 0), To: time.Unix(length, 0)}).RetriedBy().Unix(); got != want {
			t.Errorf("after an interruption from 0 s to %d s, they have retried by %d s, want %d s", length, got, want)
		}
	}
}

func TestOnlyAnInterruptionThatLastsIsCarriedIntoTheNextStep(t *testing.T) {
	g := &Generator{}
	g.interrupt(1, time.Unix(1, 0))
	g.interrupt(2, time.Unix(2, 0))
	g.interrupt(2, time.Unix(3, 0))
	g.interrupted(1).To = time.Unix(4, 0)
	if g.Enter(2); len(g.Interruptions()) != 1 || g.Interruptions()[0].From.Unix() != 2 {
		t.Errorf("got %+v", g.Interruptions())
	}
}
