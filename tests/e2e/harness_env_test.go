package e2e

import (
	"context"
	"crypto/rand"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
)

// An env is what one test works with: a minion of its own, and a new namespace in the shared cluster.
type env struct {
	*testing.T
	*minion
	// ns is passed to every function that takes a namespace, unless the test passes another, or omit.
	ns string

	ctx      context.Context
	defaults kw
	job      rpc.Handler // nil if each call is a job of its own
	// sequence and alike are sent with each state.
	sequence, alike int64
}

// setup starts a test that runs in parallel with the others.
func setup(t *testing.T) *env {
	t.Helper()
	t.Parallel()
	return setupAlone(t)
}

// setupAlone starts a test that needs the cluster to itself, or that sets an environment variable.
func setupAlone(t *testing.T) *env {
	t.Helper()
	if os.Getenv(clusterVariable) == "" {
		skip(t, "this test needs the cluster that `make test` starts")
	}
	e := &env{T: t, minion: newMinion(t), ctx: t.Context()}
	e.ns = e.newNamespace()
	return e
}

// each runs a parallel subtest, with an env of its own, for each case.
func each[T any](t *testing.T, cases map[string]T, test func(*env, T)) {
	t.Helper()
	t.Parallel()
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) { test(setup(t), cases[name]) })
	}
}

// named turns words into cases for each.
func named(words ...string) map[string]string {
	cases := map[string]string{}
	for _, word := range words {
		cases[word] = word
	}
	return cases
}

// sub runs a subtest in turn, in the same namespace.
func (e *env) sub(name string, test func(*env)) {
	e.Run(name, func(t *testing.T) {
		inner := *e
		inner.T = t
		test(&inner)
	})
}

func skip(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// with returns an env that adds arguments to every call and state.
func (e *env) with(arguments kw) *env {
	other := *e
	other.defaults = merged(e.defaults, arguments)
	return &other
}

// in returns an env for another namespace.
func (e *env) in(namespace string) *env {
	other := *e
	other.ns = namespace
	return &other
}

// fresh returns a name that nothing in the cluster has yet.
func fresh() string { return "t" + strings.ToLower(rand.Text()[:9]) }

// eventually polls until a condition holds.
func (e *env) eventually(what string, holds func() bool) {
	e.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) || e.Context().Err() != nil {
			e.Fatalf("waited in vain for %s", what)
		}
	}
}

// meanwhile runs act in the background, and returns a function that waits for its end.
func (e *env) meanwhile(act func()) (wait func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		act()
	}()
	wait = func() { <-done }
	e.Cleanup(wait)
	return wait
}
