package deploy

import (
	"context"
	"errors"
	"slices"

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
func (l Lifecycle) Test(ctx context.Context, d *Desired) (results []TestResult, err error) {
	h := hookRunner{Lifecycle: l, onEnd: d.OnHookEnd}
	h.useTestsOf(d)
	if l.Client.IsDryRun() {
		for _, o := range h.tests {
			if runsToAnEnd(o) {
				results = append(results, TestResult{Name: hook.Name(o)})
			}
		}
		return results, h.check(ctx)
	}
	h.beforeDeletion = func(o, live object.Object, failure error) {
		if runsToAnEnd(o) {
			results = append(results, TestResult{hook.Name(o), failure, diagnose.Logs(ctx, h.Client, live)})
		}
	}
	failed, err := h.runTests(ctx)
	if err == nil {
		return results, nil
	}
	return results, errors.Join(failed, err)
}

func (h *hookRunner) useTestsOf(d *Desired) {
	if h.tests = hook.Helm.Of(d.Hooks, hook.Test); !slices.ContainsFunc(h.tests, runsToAnEnd) {
		h.Warn("The chart has no tests")
	}
}

// runTests goes on after a Pod or a Job that has failed. The other hooks only serve those, so their failure is err.
func (h *hookRunner) runTests(ctx context.Context) (failed, err error) {
	if len(h.tests) == 0 {
		return nil, nil
	}
	for _, o := range h.tests {
		failure := h.runBatch(ctx, []object.Object{o}, hook.Test)
		if failure != nil && (!runsToAnEnd(o) || ctx.Err() != nil) {
			err = failure
			break
		}
		failed = errors.Join(failed, failure)
	}
	return failed, errors.Join(err, h.deleteSucceeded(ctx))
}
