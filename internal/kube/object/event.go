package object

import (
	"cmp"
	"slices"
	"time"
)

// LastSeen returns when an Event last happened, to the second, since the kubelet says no more than that.
func LastSeen(event Object) time.Time {
	text := cmp.Or(event.Text("series", "lastObservedTime"), event.Text("lastTimestamp"), event.Text("eventTime"),
		event.Text("metadata", "creationTimestamp"))
	seen, _ := time.Parse(time.RFC3339, text) // the server has checked it
	return seen.Truncate(time.Second)
}

// SortEvents puts the latest last. Within a second a list's order stays, which for one object is that of creation.
func SortEvents(events []Object) {
	slices.SortStableFunc(events, func(a, b Object) int { return LastSeen(a).Compare(LastSeen(b)) })
}
