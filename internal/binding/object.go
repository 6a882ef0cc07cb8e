package binding

import (
	"cmp"
	"context"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

// Locate finds the object that a call names by kind. namespace stands in for one that is left out.
func Locate(
	ctx context.Context, args salt.Args, c *kube.Client, namespace string,
) (r kube.Resource, ref object.Ref, err error) {
	if r, err = c.FindKind(ctx, param.Kind.Of(args), param.APIVersion.Of(args)); err != nil {
		return r, ref, err
	}
	ref = r.Ref(cmp.Or(param.ObjectNamespace.Of(args), namespace), param.ObjectName.Of(args))
	if r.Namespaced && ref.Namespace == "" {
		err = fmt.Errorf("Namespaced kind %s requires 'namespace'", ref.Kind) //nolint:staticcheck // callers match this text
	}
	return r, ref, err
}

// FindObject reads the object that a call names by kind. Live is nil if it does not exist.
func FindObject(ctx context.Context, call *salt.Call, c *kube.Client) (o engine.Object, err error) {
	if o.Resource, o.Ref, err = Locate(ctx, call.Args, c, "default"); err != nil {
		return o, err
	}
	o.Live, err = c.Find(ctx, o.Resource, o.Ref)
	return o, err
}

// findOnceServed gives an operator until the timeout to install its CRD, unless the kind looks misspelt.
func findOnceServed(ctx context.Context, call *salt.Call, c *kube.Client) (engine.Object, error) {
	limited, cancel := wait.Within(ctx, WaitOptions(call).Timeout)
	defer cancel()
	for {
		found, err := FindObject(ctx, call, c)
		if !kube.MayYetBeServed(err) || call.DryRun || !kube.Pause(limited) {
			return found, err
		}
		c.InvalidateDiscovery()
	}
}

// AwaitObject waits for an object that need not exist yet, and returns where it stands. A preview only looks.
func AwaitObject(ctx context.Context, call *salt.Call) (wait.Goal, wait.Status, error) {
	c, err := connection.Open(call)
	if err != nil {
		return wait.Goal{}, wait.Status{}, err
	}
	found, err := findOnceServed(ctx, call, c)
	if err != nil {
		return wait.Goal{}, wait.Status{}, err
	}
	all, err := readCriteria(call, []object.Object{found.Ref.Object()})
	if err != nil {
		return wait.Goal{}, wait.Status{}, err
	}
	// The object's readiness annotations are for the wait of the state that owns it, so they are ignored here.
	goal := wait.Goal{Resource: found.Resource, Ref: found.Ref}
	goal.Criteria = all.of(found.Ref)
	if call.DryRun {
		goal.Known = found.Live
		return goal, wait.Check(ctx, c, []wait.Goal{goal}, WaitOptions(call))[0], nil
	}
	_, err = wait.For(ctx, c, []wait.Goal{goal}, WaitOptions(call))
	return goal, wait.Status{State: wait.Ready}, err
}
