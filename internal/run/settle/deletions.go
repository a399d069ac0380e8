package settle

import (
	"context"
	"time"

	"github.com/switchback-k8s/switchback/internal/run/observe"
)

// Read is the reader's, and adds what settling found out about pods and workloads.
func (s *Settler) Read(ctx context.Context, timeout time.Duration) (*observe.Reading, error) {
	reading, err := s.reader.Read(ctx, timeout)
	if err != nil {
		return nil, err
	}
	for _, object := range reading.Objects {
		if !reading.Returned(object) {
			continue
		}
		if object.Node == "" {
			object.Unplaced = s.unplaced[object.UID]
		}
		object.Abandoned = s.abandoned[object.UID]
		if object.Replicas != nil {
			object.Replicas.Shortage = s.shortages[object.UID]
		}
	}
	return reading, nil
}

// ReadAtRest is Read, once all that is due to be deleted or collected has gone or is overdue.
func (s *Settler) ReadAtRest(ctx context.Context) (*observe.Reading, error) {
	// Something new may fall due at any moment, so the wait as a whole has an end too.
	for end := time.Now().Add(2 * s.deadlines.Deletion); ; {
		reading, err := s.Read(ctx, max(observe.ReadTimeout, s.deadlines.Settle/2))
		if err != nil {
			return nil, err
		}
		next := s.markOverdue(reading)
		if next.IsZero() || time.Now().After(end) || reading.Incomplete != nil {
			return reading, nil
		}
		limited, cancel := context.WithTimeout(ctx, min(time.Until(next), time.Until(end)))
		s.reader.Journal.AwaitChange(limited, reading.Revision)
		_ = s.reader.Journal.Quiet(limited, quietSpan) // The next reading shows how far things have got.
		cancel()
	}
}

// markOverdue returns when the next object that is due to go will be overdue, or zero if there is none to wait for.
func (s *Settler) markOverdue(reading *observe.Reading) (next time.Time) {
	view := reading.View()
	for _, object := range reading.Objects {
		if !view.Due(object) {
			delete(s.dueSince, object.UID)
			continue
		}
		// A pod's deletion time lies at the end of its grace period.
		if s.dueSince[object.UID].IsZero() && object.Deleting.After(time.Now()) {
			s.dueSince[object.UID] = object.Deleting
		}
		object.Overdue = overdue(s.dueSince, object.UID, s.deadlines.Deletion)
		if at := s.dueSince[object.UID].Add(s.deadlines.Deletion); !object.Overdue && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	return next
}
