// Package binding runs the engine, apps and releases for a Salt call: its arguments
// to their options, and their reports to changes. Functions and states both go
// through it. It knows nothing of HTTP or the wire.
package binding

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Connected returns the handler of a function that has connection.Keywords.
func Connected(run func(context.Context, *salt.Call, *kube.Client) (any, error)) salt.Handler {
	return func(ctx context.Context, call *salt.Call) (any, error) {
		client, err := connection.Open(call)
		if err != nil {
			return nil, err
		}
		return run(kube.WithWarnings(ctx, call.Warn), call, client)
	}
}
