package e2e

import "strconv"

// The minor versions of Kubernetes from which the server does what some tests expect. `make oldest` runs an earlier one.
const (
	// execsOverWebSocket: before, the client falls back to SPDY.
	execsOverWebSocket = 30
	// omitsNullTimestamps: before, a Pod template has `creationTimestamp: null`.
	omitsNullTimestamps = 34
)

// serverHas takes one of those constants.
func (e *env) serverHas(feature int) bool {
	e.Helper()
	minor, err := strconv.Atoi(e.api("GET", "/version", nil).Text("minor"))
	e.must(err)
	return minor >= feature
}
