// Package engine is the engine: it makes a set of objects present or absent.
// Everything is resolved, read and dry-run before the first write, and written
// in stages. With a dry-run client the same steps stop short of the writing.
// It knows nothing of Salt.
package engine

import (
	"context"
	"fmt"
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// concurrency bounds the requests in flight.
const concurrency = 16

// Options govern a run of the engine. Secrets and Warn are required.
type Options struct {
	// Namespace is for namespaced objects that name none.
	Namespace string
	// Warn may be called concurrently.
	Warn func(message string)

	Manager owner.Manager
	// Part, if set, makes each object just some fields of one that must exist.
	Part *owner.Part
	// Force takes conflicting fields from any owner.
	Force bool
	// Replace deletes an object whose immutable fields have changed, and creates it anew.
	Replace bool
	// WaitForDeletion waits for an object that is being deleted to go, instead of failing. In a
	// deletion, custom objects with finalizers then go first, while their controllers still run.
	WaitForDeletion bool
	// Ignore selects fields that are left as they are.
	Ignore []object.Path
	// Complete, if set, adds to an object what depends on the live one, which may be nil.
	Complete func(o, live object.Object)
	// Exclusive names top-level maps that lose their undeclared keys, whoever owns them.
	Exclusive []string
	// Unwanted are chains of keys that are removed unless declared, whoever owns them.
	Unwanted [][]string
	// KeepUndeclaredKeys keeps the undeclared keys that a selector or the like had when it was adopted.
	KeepUndeclaredKeys bool
	// Predictions, if set, carries predictions from one dry run to the next.
	Predictions *Predictions

	// Between, if set, makes the objects' own rules of order count.
	Between Waiter
	// Gate, if set, is asked before each stage of writes, and its error ends the run.
	Gate func(ctx context.Context, stage Report) error
	// Owns, if set, reports an object that has the marks of the app or release whose run this is.
	Owns func(live object.Object) bool
	// Admit, if set, may refuse an object that exists, or say how it is to be taken.
	Admit func(live object.Object, h *Handling) error
	// Handling holds what is special about single objects, by their identity.
	Handling map[object.Ref]Handling
	// Known are objects that have just been read, with nil for the absent ones.
	Known map[object.Ref]object.Object
	// Readiness, if set, may give an object a rule of its own. forOthers asks for
	// the one which lets the objects that come after it go ahead.
	Readiness func(o object.Object, forOthers bool) ready.Rule

	Delete kube.DeleteOptions
}

// A Handling sets one object apart from the rest of a run.
type Handling struct {
	// Leave neither writes the object nor minds its absence.
	Leave bool
	// Expect waits for others to make the object.
	Expect bool
	// Force, Replace and Unwanted add to the Options of those names.
	Force, Replace bool
	Unwanted       [][]string
	// ReplaceOnChange, unless empty, is why any update is to be a replacement.
	ReplaceOnChange string
	// Predecessor, if set, is an app's manager in whose name the object is applied, so
	// that what it no longer declares goes. Its fields then pass to the run's manager.
	Predecessor owner.Manager
	// Retry replaces a Job that has failed.
	Retry bool
}

// Writes reports whether the object is the run's to write.
func (h Handling) Writes() bool { return !h.Leave && !h.Expect }

// each runs a step on items, concurrently, and records its error in the item.
// An error that is not about one object, such as an outage, also ends the run.
func (s *set) each(ctx context.Context, items []*item, step func(context.Context, *item) error) error {
	// Requests in flight are not cancelled, since a write's outcome would then be unknown.
	group, stopping := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for _, it := range items {
		group.Go(func() error {
			if err := stopping.Err(); err != nil {
				return err
			}
			warn := func(message string) { s.warn(it, message) }
			it.err = step(kube.WithWarnings(ctx, warn), it)
			switch status, _ := kube.Status(it.err); {
			case !kube.IsOutage(it.err):
				return nil
			case status.Code == http.StatusInternalServerError: // which may be about the object after all
				return fmt.Errorf("%s: %s", it.Ref, it.word(it.err))
			default:
				return it.err
			}
		})
	}
	return group.Wait()
}
