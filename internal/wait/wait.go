// Package wait watches an object until it is ready, or gone, or time is up. It
// knows nothing of Salt. A timeout of 0 is no limit.
package wait

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ready"
)

// A Goal is something to wait for.
type Goal struct {
	Resource cluster.Resource
	Ref      object.Ref
	// Known may be the object as it was just read or written.
	Known object.Object
	// Rule is also given nil, while the object does not exist.
	Rule ready.Rule
	// Text ends the sentence "Timeout waiting for".
	Text    string
	Timeout time.Duration
}

// For waits for a goal, and returns the object as it was last seen.
func For(ctx context.Context, c *cluster.Client, goal Goal) (object.Object, error) {
	ctx, cancel := Within(ctx, goal.Timeout)
	defer cancel()
	lack := "the server has not answered"
	var failure error
	live, err := c.Await(ctx, goal.Resource, goal.Ref, goal.Known, func(live object.Object) (bool, error) {
		lack, failure = goal.Rule(live)
		return lack == "", failure
	})
	switch {
	case failure != nil:
		return live, fmt.Errorf("%s failed: %w", goal.Ref, failure)
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		//nolint:staticcheck // callers match this text
		return live, fmt.Errorf("Timeout waiting for %s after %gs: %s", goal.Text, goal.Timeout.Seconds(), lack)
	default:
		return live, cluster.Explain(goal.Ref, "wait", err)
	}
}

// Within is context.WithTimeout, with 0 for no limit.
func Within(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}

// Ready waits until an object that was just read or written is ready.
func Ready(ctx context.Context, c *cluster.Client, r cluster.Resource, o object.Object, timeout time.Duration) (object.Object, error) {
	rule := func(live object.Object) (string, error) {
		if live.UID() != o.UID() {
			return "", errors.New("it was deleted before it was ready")
		}
		return ready.Judge(live)
	}
	return For(ctx, c, Goal{r, o.Ref(), o, rule, o.Ref().String() + " to be ready", timeout})
}

// Gone waits until the object with a UID no longer exists. Its name may be in use again.
func Gone(ctx context.Context, c *cluster.Client, r cluster.Resource, ref object.Ref, uid string, timeout time.Duration) error {
	rule := func(live object.Object) (string, error) {
		switch finalizers := live.Get("metadata", "finalizers"); {
		case live == nil || live.UID() != uid:
			return "", nil
		case finalizers != nil:
			return fmt.Sprintf("it has the finalizers %v", finalizers), nil
		default:
			return "it is still terminating", nil
		}
	}
	_, err := For(ctx, c, Goal{r, ref, nil, rule, ref.String() + " to be deleted", timeout})
	return err
}
