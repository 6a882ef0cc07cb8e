// Package binding runs the engine, apps and releases for a Salt call: its arguments
// to their options, and their results to changes. Functions and states both go
// through it. It knows nothing of HTTP or the wire.
package binding

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// With returns a handler that opens what a call names, such as its app, and then runs on that.
func With[T any](open func(*salt.Call) (T, error), run func(context.Context, *salt.Call, T) (any, error)) salt.Handler {
	return func(ctx context.Context, call *salt.Call) (any, error) {
		opened, err := open(call)
		if err != nil {
			return nil, err
		}
		return run(ctx, call, opened)
	}
}

// WithConnection gives connection.Keywords to each function that takes keywords of its own, unless it lists them.
func WithConnection(functions []salt.Function) []salt.Function {
	for i, f := range functions {
		takesKeywords := !f.Strict && f.Choose == nil && f.Loader != salt.Hooks && f.Loader != salt.Runners
		if takesKeywords && !connection.Alias.In(f.Keywords) {
			functions[i].Keywords = salt.List(f.Keywords, connection.Keywords)
		}
	}
	return functions
}

// Connected returns the handler of a function that has connection.Keywords.
func Connected(run func(context.Context, *salt.Call, *kube.Client) (any, error)) salt.Handler {
	return With(connection.Open, func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		return run(kube.WithWarnings(ctx, call.Warn), call, c)
	})
}
