package states

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

func nodeStates() []salt.Function {
	functions := []salt.Function{
		nodeState("node_cordoned", "Ensure that new Pods are kept off a Node.", "", cordoning(true), param.NodeName),
		nodeState("node_uncordoned", "Ensure that a Node takes new Pods.", "", cordoning(false), param.NodeName),
		nodeState("node_tainted", "Ensure that a Node has a taint.", "key: dedicated\neffect: NoSchedule", runTainted,
			param.NodeName, param.TaintKey, param.TaintEffect, param.TaintValue),
		nodeState("node_untainted", "Ensure that a Node has no taint with a key.", "key: dedicated", runUntainted,
			param.NodeName, param.TaintKey, param.AnyEffect),
	}
	for _, m := range param.NodeMetadataMaps {
		functions = append(functions, nodeMetadata{m}.states()...)
	}
	return functions
}

// A nodeChange makes an edit to the Node that a state is about.
type nodeChange func(edit node.Edit) (before, after object.Object, err error)

// nodeState declares a state. The Node is named by its parameter "node" or, without that, "name".
func nodeState(
	name, doc, arguments string, run func(*salt.Call, nodeChange) (salt.Outcome, error), params ...salt.Listable,
) salt.Function {
	example := "worker-1:\n  kubernetes." + name
	if arguments != "" {
		example += strings.ReplaceAll(":\n"+arguments, "\n", "\n    - ")
	}
	return salt.Function{
		Name: "kubernetes." + name, Doc: doc, Example: example,
		Params: salt.List(params...), Keywords: connection.Keywords, Effect: salt.Previewable, IgnoresUnknown: true,
		Run: binding.Connected(func(ctx context.Context, call *salt.Call, client *kube.Client) (any, error) {
			target := cmp.Or(metadataNode.IfDeclared(call), param.NodeName.Of(call))
			outcome, err := run(call, func(edit node.Edit) (before, after object.Object, err error) {
				return node.Change(ctx, client, target, edit)
			})
			if err != nil {
				return nil, err
			}
			return outcome, nil
		}),
	}
}

// outcomeOf picks a state's comment. It has changes only if they differ.
func outcomeOf(call *salt.Call, changed bool, old, current any, same, predicted, done string) salt.Outcome {
	changes := map[string]any{"old": old, "new": current}
	switch {
	case !changed:
		return salt.Outcome{Comment: same}
	case call.DryRun:
		return salt.Outcome{Comment: predicted, Changes: changes}
	default:
		return salt.Outcome{Comment: done, Changes: changes}
	}
}

func cordoning(cordoned bool) func(*salt.Call, nodeChange) (salt.Outcome, error) {
	old, current, verb := "schedulable", "cordoned", "cordoned"
	if !cordoned {
		old, current, verb = current, old, "uncordoned"
	}
	return func(call *salt.Call, change nodeChange) (salt.Outcome, error) {
		before, _, err := change(node.SetCordoned(cordoned))
		return outcomeOf(call, node.IsCordoned(before) != cordoned, old, current,
			"Node is already "+current, "Node would be "+verb, "Node "+before.Ref().Name+" "+verb), err
	}
}

func runTainted(call *salt.Call, change nodeChange) (salt.Outcome, error) {
	taint, err := binding.Taint(call.Args)
	if err != nil {
		return salt.Outcome{}, err
	}
	before, _, err := change(taint.Add)
	var old any
	for _, replaced := range taint.In(before) {
		old = map[string]any(replaced)
	}
	current := map[string]any{"key": taint.Key, "value": param.TaintValue.Untyped().Of(call), "effect": taint.Effect}
	subject := fmt.Sprintf("Taint %s=%s:%s ", taint.Key, cmp.Or(taint.Value, "None"), taint.Effect)
	return outcomeOf(call, taint.Add(before) != nil, old, current, subject+"already present",
		subject+"would be applied", subject+"applied"), err
}

func runUntainted(call *salt.Call, change nodeChange) (salt.Outcome, error) {
	taint, err := binding.Taint(call.Args)
	if err != nil {
		return salt.Outcome{}, err
	}
	before, _, err := change(taint.Remove)
	var old []any
	for _, removed := range taint.In(before) {
		old = append(old, map[string]any(removed))
	}
	subject := fmt.Sprintf("%d taint(s) with key '%s'", len(old), taint.Key)
	return outcomeOf(call, old != nil, old, []any{}, fmt.Sprintf("No taint with key '%s' present", taint.Key),
		subject+" would be removed", "Removed "+subject), err
}
