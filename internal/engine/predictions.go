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
	byServer map[string]predictions
}

// predictions hold the latest change that was predicted for each object, by its identity.
type predictions map[object.Ref]*item

func (f *Predictions) add(c *kube.Client, items []*item) {
	if f == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.byServer == nil {
		f.byServer = map[string]predictions{}
	}
	if f.byServer[c.Server()] == nil {
		f.byServer[c.Server()] = predictions{}
	}
	for _, it := range items {
		f.byServer[c.Server()][it.Ref.Identity()] = it
	}
}

// of returns nothing to a real run, which must go by what really exists.
func (f *Predictions) of(c *kube.Client) predictions {
	if f == nil || !c.IsDryRun() {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.byServer[c.Server()])
}

// writes returns the predicted creations and updates.
func (p predictions) writes() []*item {
	items := slices.SortedFunc(maps.Values(p), func(a, b *item) int { return strings.Compare(a.Ref.Name, b.Ref.Name) })
	return filter(items, func(it *item) bool { return it.Action != Delete })
}

// deletionOf returns the predicted deletion of an object, or nil.
func (p predictions) deletionOf(it *item) *item {
	if earlier := p[it.Ref.Identity()]; earlier != nil && earlier.Action == Delete {
		return earlier
	}
	return nil
}

// creationFor returns the predicted creation of an object by another manager,
// or nil. The item may then be just a part, which is not valid on its own.
func (p predictions) creationFor(it *item) *item {
	if earlier := p[it.Ref.Identity()]; earlier != nil && earlier.Action == Create && earlier.manager != it.manager {
		return earlier
	}
	return nil
}

// Creates reports whether an earlier dry run has predicted the creation of an object.
func (f *Predictions) Creates(c *kube.Client, ref object.Ref) bool {
	return f.actionOn(c, ref) == Create
}

// Changes reports whether an earlier dry run has predicted that an object is created or updated.
func (f *Predictions) Changes(c *kube.Client, ref object.Ref) bool {
	return slices.Contains([]Action{Create, Update, Replace}, f.actionOn(c, ref))
}

// Deletes reports whether an earlier dry run has predicted the deletion of an object.
func (f *Predictions) Deletes(c *kube.Client, ref object.Ref) bool {
	return f.actionOn(c, ref) == Delete
}

func (f *Predictions) actionOn(c *kube.Client, ref object.Ref) Action {
	if f == nil || !c.IsDryRun() {
		return Unchanged
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if earlier := f.byServer[c.Server()][ref.Identity()]; earlier != nil {
		return earlier.Action
	}
	return Unchanged
}
