package object

import "testing"

func TestEventsOfOneSecondKeepTheirOrder(t *testing.T) {
	events := []Object{
		{"reason": "Unhealthy", "lastTimestamp": "2026-01-01T00:00:01Z"},
		{"reason": "Scheduled", "eventTime": "2026-01-01T00:00:00.100000Z"},
		{"reason": "Pulled", "lastTimestamp": "2026-01-01T00:00:00Z"},
	}
	SortEvents(events)
	for i, want := range []string{"Scheduled", "Pulled", "Unhealthy"} {
		if got := events[i].Text("reason"); got != want {
			t.Errorf("event %d is %s, not %s", i, got, want)
		}
	}
}
