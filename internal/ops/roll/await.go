package roll

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll/cluster"
)

// Each try may be one of Salt's jobs, so the pauses between them grow.
const firstPause, longestPause = 200 * time.Millisecond, 5 * time.Second

// pause reports whether ctx lasted.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err() == nil
}

// A waiting is one wait of a roll.
type waiting struct {
	// Event is reported with each new reason.
	Event
	timeout time.Duration
	// isHeldUp, if set, says that the wait cannot be expected to end yet, so that the timeout starts anew.
	isHeldUp func() bool
}

// await repeats try until that gives no reason to wait, or fails.
func (r *run) await(ctx context.Context, w waiting, try func() (whyNot string, err error)) error {
	since := time.Now()
	for length := firstPause; ; length = min(length*3/2, longestPause) {
		whyNot, err := try()
		if err != nil || whyNot == "" {
			return err
		}
		if w.isHeldUp != nil && w.isHeldUp() {
			since = time.Now()
		}
		if w.timeout != 0 && time.Since(since) >= w.timeout {
			return fmt.Errorf("timed out after %gs: %s", w.timeout.Seconds(), whyNot)
		}
		if text := "waiting: " + strings.ReplaceAll(whyNot, "\n", "; "); text != w.Text && w.Step != "" {
			w.Text = text
			r.Report(w.Event)
		}
		if !pause(ctx, length) {
			return fmt.Errorf("%w: %s", context.Cause(ctx), whyNot)
		}
	}
}

// An outage is the error of a request that may be sent again.
type outage struct{ error }

func (r *run) askOnce(ctx context.Context, request cluster.Request) (cluster.Reply, error) {
	request.Protocol, request.Roll, request.Holder = cluster.Protocol, r.record.ID, r.Process.ID()
	switch reply := r.Cluster(ctx, request); {
	case reply.IsLockLost:
		return reply, errLockLost
	case reply.IsOutage:
		return reply, outage{errors.New(reply.Error)}
	case reply.Error != "":
		return reply, errors.New(reply.Error)
	default:
		return reply, nil
	}
}

// ask outlasts an outage, since the machine that reboots may be via, or the only one of the control plane.
func (r *run) ask(ctx context.Context, request cluster.Request) (reply cluster.Reply, err error) {
	err = r.await(ctx, waiting{timeout: r.Timeouts.Reboot}, func() (whyNot string, err error) {
		reply, err = r.askOnce(ctx, request)
		_, isOutage := errors.AsType[outage](err)
		if wasOutage := r.isUnreachable.Swap(isOutage); !isOutage {
			return "", err
		} else if !wasOutage && ctx.Err() == nil {
			r.Report(Event{Step: Waiting, Text: "waiting: " + err.Error()})
		}
		return err.Error(), nil
	})
	return reply, err
}
