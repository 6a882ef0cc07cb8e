package engine

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// errDeletedFirst defers an object, since the server would check it against
// the one that an earlier state would delete.
var errDeletedFirst = errors.New("an earlier state would delete it")

// Predictions remembers what dry runs have predicted, so that a preview of one
// state can count on what earlier ones would make or delete. The zero value is
// ready for use.
type Predictions struct {
	mu       sync.Mutex
	byServer map[string]predictedChanges
}

// predictedChanges holds the latest change that was predicted for each object, by its identity.
type predictedChanges map[object.Ref]*item

// add passes over what comes of a shared read, since that run is repeated.
func (p *Predictions) add(c *kube.Client, items []*item) {
	if p == nil || !c.IsDryRun() || len(items) == 0 || c.RequireFreshReads() != nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byServer == nil {
		p.byServer = map[string]predictedChanges{}
	}
	if p.byServer[c.Server()] == nil {
		p.byServer[c.Server()] = predictedChanges{}
	}
	for _, it := range items {
		p.byServer[c.Server()][it.Ref.Identity()] = it
	}
}

// of returns nothing to a real run, which must go by what really exists.
func (p *Predictions) of(c *kube.Client) predictedChanges {
	if p == nil || !c.IsDryRun() {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.byServer[c.Server()])
}

// writes returns the predicted creations and updates.
func (p predictedChanges) writes() []*item {
	items := slices.SortedFunc(maps.Values(p), func(a, b *item) int { return strings.Compare(a.Ref.Name, b.Ref.Name) })
	return filter(items, func(it *item) bool { return it.Action != Delete })
}

// deletionOf returns the predicted deletion of an object, or nil.
func (p predictedChanges) deletionOf(it *item) *item {
	if earlier := p[it.Ref.Identity()]; earlier != nil && earlier.Action == Delete {
		return earlier
	}
	return nil
}

// creationFor returns the predicted creation of an object by another manager,
// or nil. The item may then be just a part, which is not valid on its own.
func (p predictedChanges) creationFor(it *item) *item {
	if earlier := p[it.Ref.Identity()]; earlier != nil && earlier.Action == Create && earlier.manager != it.manager {
		return earlier
	}
	return nil
}

// Predicted returns what an earlier dry run has predicted for an object. A real run gets Unchanged.
func (e *Engine) Predicted(ref object.Ref) Action {
	if e.Predictions == nil || !e.Client.IsDryRun() {
		return Unchanged
	}
	e.Predictions.mu.Lock()
	defer e.Predictions.mu.Unlock()
	if earlier := e.Predictions.byServer[e.Client.Server()][ref.Identity()]; earlier != nil {
		return earlier.Action
	}
	return Unchanged
}

// PredictsWrite reports whether an earlier dry run has predicted that an object is created, updated or replaced.
func (e *Engine) PredictsWrite(ref object.Ref) bool {
	action := e.Predicted(ref)
	return action != Unchanged && action != Delete
}
