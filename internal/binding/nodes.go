package binding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Taint returns the taint that a call speaks of.
func Taint(args salt.Args) (node.Taint, error) {
	t := node.Taint{
		Key: param.TaintKey.Of(args), Value: param.TaintValue.IfDeclared(args), Effect: param.TaintEffect.Of(args),
	}
	if t.Effect != "" && !slices.Contains(node.Effects, t.Effect) {
		//nolint:staticcheck // callers match this text
		return t, fmt.Errorf("Invalid taint effect '%s'. Must be one of: %s", t.Effect,
			strings.Join(node.Effects, ", "))
	}
	return t, nil
}

// DrainOptions returns those of a call that has param.DrainParams, or the ones of them that a roll has.
func DrainOptions(call *salt.Call) node.DrainOptions {
	return node.DrainOptions{
		IgnoreDaemonSets:   param.IgnoreDaemonSets.IfDeclared(call) || !param.IgnoreDaemonSets.IsDeclared(call),
		DeleteEmptyDirData: param.DeleteEmptyDirData.Of(call),
		DisableEviction:    param.DisableEviction.IfDeclared(call),
		Force:              param.ForceDrain.Of(call),
		GracePeriod:        param.GracePeriodSeconds.OrNil(call),
		Timeout:            param.WaitTimeout.IfDeclared(call),
	}
}
