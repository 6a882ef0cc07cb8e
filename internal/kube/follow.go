package kube

import (
	"context"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// KeepFollowing is Follow for as long as ctx lasts. Whenever the watch cannot be resumed it connects anew, so that
// rotated credentials are used, and lists again. Where it may list but not watch, that comes down to polling.
// failed is told of each error.
func KeepFollowing(
	ctx context.Context, connect func() (*Client, error), r Resource, opts ListOptions, observer Observer,
	failed func(error),
) {
	KeepTrying(ctx, func() bool {
		c, err := connect()
		if err == nil {
			err = c.Follow(ctx, r, opts, observer)
		}
		if err != nil && ctx.Err() == nil {
			failed(err)
		}
		return false
	})
}

// KeepTrying makes attempts until one is done or ctx ends. The pauses grow to 30 s while the attempts are shorter.
func KeepTrying(ctx context.Context, attempt func() (isDone bool)) {
	first := wait.Backoff{Duration: 250 * time.Millisecond, Factor: 2, Steps: math.MaxInt, Cap: 30 * time.Second}
	for pauses := first; ; {
		started := time.Now()
		if attempt() {
			return
		}
		if time.Since(started) > first.Cap {
			pauses = first
		}
		if sleep(ctx, pauses.Step()) != nil {
			return
		}
	}
}
