package drive

import (
	"context"
	"errors"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
)

// A waiter is a Wait on one cluster, as the engine and apps use it.
type waiter struct {
	*Wait
	client *cluster.Client
}

func (w waiter) UntilReady(ctx context.Context, report apply.Report) error {
	return w.between(ctx, func(ctx context.Context) error { return w.untilReady(ctx, w.client, report) })
}

func (w waiter) UntilGone(ctx context.Context, report apply.Report) error {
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

func (w waiter) Ready(ctx context.Context, report apply.Report) error {
	return w.Wait.Ready(ctx, w.client, report)
}

func (w waiter) Gone(ctx context.Context, report apply.Report) error {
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
	return waiter{&Wait{call: w.call, since: now}, w.client}
}
