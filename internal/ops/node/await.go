package node

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

// AwaitReady waits for a heartbeat, and until WhyNotReady is empty. It outlasts an outage, since the machine
// that reboots may be that of the API server.
func AwaitReady(ctx context.Context, c *kube.Client, name string, expected Expectation, opts wait.Options) error {
	const period = time.Second
	limited, cancel := wait.Within(ctx, opts.Timeout)
	defer cancel()
	ref, began, said := kube.Nodes.Ref("", name), time.Now(), "the server has not answered"
	for {
		health, err := Inspect(limited, c, name)
		expected.OldHeartbeat = cmp.Or(expected.OldHeartbeat, health.Heartbeat)
		whyNot := health.WhyNotReady(expected)
		switch {
		case err != nil && limited.Err() != nil:
			whyNot = said
		case kube.IsOutage(err):
			whyNot = err.Error()
		case err != nil || whyNot == "":
			return err
		}
		if whyNot != said {
			opts.Progress(wait.Progress{Objects: []wait.ObjectProgress{{Ref: ref, Text: whyNot}}, Pending: 1, Elapsed: time.Since(began)})
		}
		select {
		case <-time.After(period):
			said = whyNot
		case <-limited.Done():
			return cmp.Or(ctx.Err(), fmt.Errorf("%s: timed out after %gs: %s", ref, opts.Timeout.Seconds(), whyNot))
		}
	}
}
