// Package watch keeps apps and releases under watch: it reports their drift and their health, and heals those that it
// is told to. It caches no object. A watch event only says that an app or a release is worth a new look, and that look
// reads everything anew. It knows nothing of Salt.
package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/deployed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

const (
	workers = 8
	// A look that cannot be finished is tried again after these times, and those between.
	firstRetry, longestRetry = 100 * time.Millisecond, 30 * time.Second
)

// A Config says what to watch and to heal.
type Config struct {
	// Namespaces is nil for all.
	Namespaces []string
	Heal       []deploy.ID
	// A record may be forged, so these kinds of objects are healed only on request.
	HealsRBAC, HealsClusterScoped bool
	// Grace is how long an object that has not failed may be unready, and make no progress.
	Grace time.Duration
}

// A Host is what the watch runs in. Its methods are called concurrently.
type Host interface {
	// Open connects with the credentials as they are now. send hides the secrets that the client has met since.
	Open() (opts deploy.Options, send func(Event) error, err error)
	// Remember keeps what has been reported of a target, for a later watch. Empty text forgets it.
	Remember(target, reported string)
	Warn(message string)
}

// An Event is news of one target.
type Event struct {
	Type EventType
	deployed.Target
	deploy.Report
	// Healing is that of the type Healed.
	Healing deploy.Healing
	// Reason and Delay are those of the type Backoff. Delay is 0 after a failure, which is tried again soon.
	Reason string
	Delay  time.Duration
}

// An EventType is part of an event's tag.
type EventType string

// The types.
const (
	Drift   EventType = "drift"
	Health  EventType = "health"
	Healed  EventType = "healed"
	Backoff EventType = "backoff"
)

type watcher struct {
	Config
	host  Host
	queue workqueue.TypedRateLimitingInterface[deployed.Target]
	// remembered is what an earlier watch has reported.
	remembered map[string]string
	running    sync.WaitGroup

	mu          sync.Mutex
	collections map[collectionKey]*collection
	states      map[deployed.Target]*state
}

// A state is what is known of a target between two looks. The queue gives a target to one worker at a time.
type state struct {
	reported
	health healthState
	heals  map[object.Ref]*healRecord
	// remembered, warning and failure are the latest that were passed on, so that none is repeated.
	remembered, warning, failure string
	// isUnderWay, which the watcher's lock guards, says that a deploy is, so that changes of objects are no news.
	isUnderWay bool
}

// Run watches until ctx ends. remembered is what the host has been given by an earlier watch.
func Run(ctx context.Context, config Config, host Host, remembered map[string]string) {
	retries := workqueue.NewTypedItemExponentialFailureRateLimiter[deployed.Target](firstRetry, longestRetry)
	w := &watcher{
		Config: config, host: host, queue: workqueue.NewTypedRateLimitingQueue(retries), remembered: remembered,
		collections: map[collectionKey]*collection{}, states: map[deployed.Target]*state{},
	}
	w.followRecords(ctx)
	for range workers {
		w.running.Go(func() {
			for t, isOver := w.queue.Get(); !isOver && ctx.Err() == nil; t, isOver = w.queue.Get() {
				w.look(ctx, t)
				w.queue.Done(t)
			}
		})
	}
	<-ctx.Done()
	w.queue.ShutDown()
	w.running.Wait()
}

func (w *watcher) stateOf(t deployed.Target) *state {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.states[t] == nil {
		text := w.remembered[t.String()]
		w.states[t] = &state{reported: decodeReported(text), remembered: text, heals: map[object.Ref]*healRecord{}}
		delete(w.remembered, t.String())
	}
	return w.states[t]
}

// isWatched holds for the cluster-scoped objects too.
func (c Config) isWatched(ref object.Ref) bool {
	return c.Namespaces == nil || ref.Namespace == "" || slices.Contains(c.Namespaces, ref.Namespace)
}

// A look is one check of a target, and all that follows from it.
type look struct {
	*watcher
	*state
	target    deployed.Target
	lifecycle deploy.Lifecycle
	report    deploy.Report
	sendEvent func(Event) error
}

// errUnderWay has a target looked at again, and is worth no warning.
var errUnderWay = errors.New("a deploy is under way")

func (w *watcher) look(ctx context.Context, t deployed.Target) {
	l := &look{watcher: w, state: w.stateOf(t), target: t}
	err := l.run(ctx)
	if text := l.encode(); text != l.state.remembered {
		l.state.remembered = text
		w.host.Remember(t.String(), text)
	}
	if err == nil {
		w.queue.Forget(t)
		return
	}
	w.queue.AddRateLimited(t)
	if !errors.Is(err, errUnderWay) && ctx.Err() == nil {
		l.warn(err.Error())
	}
}

func (l *look) run(ctx context.Context) (err error) {
	defer func() { // one record, which may be forged, must not end the watch of all
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	started := time.Now()
	opts, send, err := l.host.Open()
	if err != nil {
		return err
	}
	l.lifecycle, l.sendEvent = l.target.Lifecycle(opts), send
	l.report, err = l.lifecycle.Inspect(ctx, l.isWatched)
	switch {
	case errors.Is(err, kube.ErrAbsent) && l.report.Latest.Number == 0:
		l.reported = reported{}
		l.forget(l.target)
		return nil
	case l.report.IsUnderWay:
		l.pause(l.state)
		return errUnderWay
	case err != nil:
		return err
	}
	unwatched := l.followObjects(ctx, l.target, l.report, started)
	if l.report.IsRemoving {
		return nil
	}
	return errors.Join(l.reportDrift(), l.heal(ctx), l.reportHealth(), l.report.Unknown(), unwatched)
}

func (l *look) send(e Event) error {
	e.Target, e.Report = l.target, l.report
	return l.sendEvent(e)
}

func (l *look) warn(message string) {
	if l.lifecycle.Engine != nil {
		message = l.lifecycle.Client.Secrets().Scrub(message)
	}
	if message != l.warning {
		l.warning = message
		l.host.Warn(fmt.Sprintf("%s: %s", l.target, message))
	}
}
