package binding

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
)

// A waiter is a Wait on one cluster, as the engine and apps use it.
type waiter struct {
	*Wait
	client *kube.Client
	// listing is nil unless the objects come from a source.
	listing *source.Listing
}

func (w waiter) UntilReady(ctx context.Context, report engine.Report) error {
	return w.between(ctx, func(ctx context.Context) error { return w.untilReady(ctx, w.client, report) })
}

func (w waiter) UntilGone(ctx context.Context, report engine.Report) error {
	return w.between(ctx, func(ctx context.Context) error { return w.untilGone(ctx, w.client, report) })
}

// between lets a wait outlast the engine's deadline, which is its own too, by the time that its diagnosis takes.
func (w waiter) between(engine context.Context, wait func(context.Context) error) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(engine))
	defer cancel()
	defer context.AfterFunc(engine, func() {
		if errors.Is(engine.Err(), context.Canceled) {
			cancel()
		}
	})()
	err := wait(ctx)
	if err != nil {
		w.hasExplained.Store(true)
	}
	return err
}

func (w waiter) Ready(ctx context.Context, report engine.Report) error {
	return w.Wait.Ready(ctx, w.client, report)
}

func (w waiter) Gone(ctx context.Context, report engine.Report) error {
	return w.Wait.Gone(ctx, w.client, report)
}

func (w waiter) Left() time.Duration {
	if opts := w.options(); opts.Timeout != 0 {
		return max(opts.Timeout-time.Since(opts.Since), time.Second)
	}
	return 0
}

func (w waiter) Afresh() app.Waiter {
	now := time.Now()
	connection.Bound(w.call, w.client, now)
	return waiter{&Wait{call: w.call, since: now}, w.client, nil}
}

func (w waiter) ForHooks() engine.Waiter {
	return waiter{&Wait{call: w.call, since: w.since}, w.client, nil}
}

func (w waiter) Waits() bool { return Waits(w.call) }

// ConfirmSource does not count its wait against the timeout, which may well be shorter.
func (w waiter) ConfirmSource(ctx context.Context) (bool, error) {
	if w.listing == nil || w.call.DryRun {
		return false, nil
	}
	waited, err := w.listing.Confirm(ctx, func(left time.Duration) {
		line := fmt.Sprintf("%s: waiting %.0fs for the master's next list of files, before anything is deleted",
			param.AppName.Of(w.call), left.Seconds())
		w.call.Progress(progressTag, []string{line}, nil)
	})
	w.call.Started = w.call.Started.Add(waited)
	connection.Bound(w.call, w.client, w.call.Started)
	return waited > 0, err
}
