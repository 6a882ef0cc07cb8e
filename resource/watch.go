package resource

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

const (
	// watchTimeout bounds one call. The next reads the credentials afresh, and its
	// first list asks for a refresh, which makes up for any that failed.
	watchTimeout = 5 * time.Minute
	// eventReading is long, since a job at many objects makes many events.
	eventReading = 250 * time.Millisecond
	// pausePerObject is a few times what the master takes to register one. The
	// minion's results wait behind a registration, so it must not always have one.
	pausePerObject = 10 * time.Millisecond
)

var debounce = salt.Key("debounce", salt.Seconds).WithDefault(int64(1))

// watchHook has the minion refresh its resources whenever they change. It
// returns after watchTimeout, or the shim says that pillar is outdated.
var watchHook = salt.Function{
	Loader: salt.Hooks,
	Name:   "resource.watch",
	Params: salt.List(pillarBlock, minionID, debounce),
	Effect: salt.ReadOnly,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		cfg, err := configOf(call)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, watchTimeout)
		defer cancel()
		w := &watcher{config: cfg, warn: call.Warn}
		if !cfg.offline {
			if w.client, err = connect(call, cfg.cluster); err != nil {
				return nil, err
			}
		}
		for _, k := range cfg.kinds {
			go w.followKind(ctx, k)
		}
		return nil, w.refreshOnChange(ctx, call)
	},
}

type watcher struct {
	config config
	client *kube.Client
	warn   func(string)
	// warnOnce reports only the first failure, since an outage hits every kind.
	warnOnce sync.Once
	// changedAt is the time of the first change that no refresh has covered, if any.
	changedAt atomic.Pointer[time.Time]
	objects   atomic.Int64
}

// refreshOnChange counts the debounce from a burst's first change, so that a
// cluster that is never quiet still gets its refreshes.
func (w *watcher) refreshOnChange(ctx context.Context, call *salt.Call) error {
	var pauseUntil time.Time
	return call.RunEngine(ctx, eventReading, func() error {
		since := w.changedAt.Load()
		if since == nil || time.Since(*since) < debounce.Of(call) || time.Now().Before(pauseUntil) {
			return nil
		}
		w.changedAt.Store(nil)
		_, err := call.Salt("saltutil.refresh_resources", nil)
		pauseUntil = time.Now().Add(time.Duration(w.objects.Load()) * pausePerObject)
		return err
	})
}

// followKind waits for a kind that is not served yet.
func (w *watcher) followKind(ctx context.Context, k kind) {
	kube.KeepTrying(ctx, func() bool {
		scopes, err := w.config.scopes(ctx, w.client, k)
		if err != nil && !isKindUnavailable(err) {
			w.warnOfDelay(k, err)
		}
		for _, s := range scopes {
			go w.followScope(ctx, s)
		}
		return err == nil
	})
}

func (w *watcher) followScope(ctx context.Context, s scope) {
	m := &grainCache{watcher: w, scope: s}
	connect := func() (*kube.Client, error) { return w.client, nil }
	kube.KeepFollowing(ctx, connect, s.resource, s.options, m, func(err error) {
		// Discovery warns of a kind that cannot even be listed.
		if m.digests != nil || !isKindUnavailable(err) {
			w.warnOfDelay(s.kind, err)
		}
	})
}

func (w *watcher) warnOfDelay(k kind, err error) {
	w.warnOnce.Do(func() {
		w.warn(fmt.Sprintf("resources of kind %s may be up to 30 s late, since they cannot be watched: %v", k, err))
	})
}

// A grainCache knows each object's grains, so that other changes cost no refresh.
type grainCache struct {
	watcher *watcher
	scope   scope
	digests map[object.Ref][sha256.Size]byte
}

func (m *grainCache) digest(o object.Object) [sha256.Size]byte {
	return sha256.Sum256(salt.Encode(grainsOf("", m.scope.entry(o), o)))
}

func (m *grainCache) Listed(all []object.Object) {
	before := m.digests
	m.digests = make(map[object.Ref][sha256.Size]byte, len(all))
	for _, o := range all {
		m.digests[o.Ref()] = m.digest(o)
	}
	if before == nil || !maps.Equal(before, m.digests) {
		m.report(len(before))
	}
}

func (m *grainCache) Changed(o object.Object) {
	if count, digest := len(m.digests), m.digest(o); m.digests[o.Ref()] != digest {
		m.digests[o.Ref()] = digest
		m.report(count)
	}
}

func (m *grainCache) Deleted(o object.Object) {
	count := len(m.digests)
	delete(m.digests, o.Ref())
	m.report(count)
}

func (m *grainCache) report(countBefore int) {
	m.watcher.objects.Add(int64(len(m.digests) - countBefore))
	m.watcher.changedAt.CompareAndSwap(nil, new(time.Now()))
}
