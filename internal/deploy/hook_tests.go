package deploy

import (
	"context"
	"errors"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/diagnose"
)

// A TestResult is how one of a chart's tests has ended.
type TestResult struct {
	// Name is as in "Pod web-test".
	Name string
	// Err is nil if it has passed, or if a preview has only found it.
	Err error
	// Log is that of its Pods, with their Secrets hidden.
	Log string
}

// Test runs the tests among a revision's hooks. The error is that of something else than a test.
func (l Lifecycle) Test(ctx context.Context, d *Desired) ([]TestResult, error) {
	h := hookRunner{Lifecycle: l, onEnd: d.OnHookEnd}
	h.useTestsOf(d)
	if !l.Client.IsDryRun() {
		results, err := h.runTests(ctx)
		if errors.As(err, &testsFailed{}) {
			err = nil
		}
		return results, err
	}
	var results []TestResult
	for _, o := range h.tests {
		if runsToAnEnd(o) {
			results = append(results, TestResult{Name: hook.Name(o)})
		}
	}
	return results, h.check(ctx)
}

func (h *hookRunner) useTestsOf(d *Desired) {
	if h.tests = hook.Helm.Of(d.Hooks, hook.Test); !slices.ContainsFunc(h.tests, runsToAnEnd) {
		h.Warn("The chart has no tests")
	}
}

// testsFailed is the error of a run in which nothing has gone wrong but tests.
type testsFailed struct{ error }

func (e testsFailed) Unwrap() error { return e.error }

// runTests goes on after a Pod or a Job that has failed. The other hooks only serve those.
func (h *hookRunner) runTests(ctx context.Context) (results []TestResult, err error) {
	var failures []error
	defer func() { h.beforeDeletion = nil }()
	for _, o := range h.tests {
		h.beforeDeletion = func(change engine.Change, failure error) {
			if runsToAnEnd(o) {
				results = append(results, TestResult{hook.Name(o), failure, diagnose.Logs(ctx, h.Client, change.Result)})
			}
		}
		failure := h.runBatch(ctx, []object.Object{o}, hook.Test)
		if failure != nil && (!runsToAnEnd(o) || results[len(results)-1].Err == nil || ctx.Err() != nil) {
			err = failure
			break
		}
		failures = append(failures, failure)
	}
	if len(h.tests) > 0 {
		err = errors.Join(err, h.deleteSucceeded(ctx))
	}
	if failed := errors.Join(failures...); failed != nil && err == nil {
		return results, testsFailed{failed}
	}
	return results, errors.Join(append(failures, err)...)
}
