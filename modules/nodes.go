package modules

import (
	"context"
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/typed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// editing declares a function that makes one edit to the Node that target names.
func editing(
	name, doc, example string, edit func(*salt.Call) (node.Edit, error), target salt.Param[string],
	params ...salt.Listable,
) salt.Function {
	return salt.Function{
		Name:           "kubernetes." + name,
		Doc:            doc + ", and return the Node.",
		Example:        strings.TrimSpace(fmt.Sprintf("salt '*' kubernetes.%s worker-1 %s", name, example)),
		Params:         salt.List(target, salt.List(params...)),
		Effect:         salt.Previewable,
		IgnoresUnknown: true,
		Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
			change, err := edit(call)
			if err != nil {
				return nil, err
			}
			_, after, err := node.Change(ctx, c, target.Of(call), change)
			return typed.Output(after), err
		}),
	}
}

func nodeFunctions() []salt.Function {
	row := registry.For(registry.Node)
	single := show
	single.Name = "kubernetes.KIND"
	showNode := single.For(row)
	showNode.Family = salt.Family{} // so that it has a section of its own in the reference
	functions := []salt.Function{
		list.For(row), showNode, drainFunction,
		editing("cordon", "Keep new Pods off a Node", "",
			func(*salt.Call) (node.Edit, error) { return node.SetCordoned(true), nil }, param.NodeName),
		editing("uncordon", "Let new Pods onto a Node again", "",
			func(*salt.Call) (node.Edit, error) { return node.SetCordoned(false), nil }, param.NodeName),
		editing("taint", "Add a taint, in place of one with the same key and effect", "dedicated NoSchedule db",
			func(call *salt.Call) (node.Edit, error) {
				t, err := binding.Taint(call.Args)
				return t.Add, err
			}, param.NodeName, param.TaintKey, param.TaintEffect, param.TaintValue),
		editing("untaint", "Remove the taints that have a key", "dedicated",
			func(call *salt.Call) (node.Edit, error) {
				t, err := binding.Taint(call.Args)
				return t.Remove, err
			}, param.NodeName, param.TaintKey, param.AnyEffect),
	}
	for _, m := range param.NodeMetadataMaps {
		functions = append(functions, nodeMetadataFunctions(m)...)
	}
	return functions
}

func nodeMetadataFunctions(m param.NodeMetadata) []salt.Function {
	key := salt.Required(m.Noun+"_name", salt.Name, "The "+m.Noun+"'s key.")
	value := salt.Required(m.Noun+"_value", m.Value, "The "+m.Noun+"'s value.")
	read := salt.Function{
		Name:           "kubernetes.node_" + m.Field(),
		Doc:            "Return a Node's " + m.Field() + ". One that does not exist has none.",
		Example:        "salt '*' kubernetes.node_" + m.Field() + " worker-1",
		Params:         salt.List(param.NodeName),
		Effect:         salt.ReadOnly,
		Redaction:      salt.ByField,
		IgnoresUnknown: true,
		Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
			live, err := c.Find(ctx, kube.Nodes, kube.Nodes.Ref("", param.NodeName.Of(call)))
			return live.Map("metadata", m.Field()), err
		}),
	}
	return []salt.Function{
		read,
		editing("node_add_"+m.Noun, "Set one "+m.Noun, "example.com/rack r7", func(call *salt.Call) (node.Edit, error) {
			text, err := call.Str(value.Of(call))
			return node.SetKey(m.Field(), key.Of(call), text), err
		}, param.MetadataNode, key, value),
		editing("node_remove_"+m.Noun, "Remove one "+m.Noun, "example.com/rack",
			func(call *salt.Call) (node.Edit, error) {
				return node.RemoveKey(m.Field(), key.Of(call)), nil
			}, param.MetadataNode, key),
	}
}

var drainFunction = salt.Function{
	Name: "kubernetes.drain",
	Doc: `Cordon a Node and evict its Pods. Returns those that were evicted, and those that stay by design.

If a Pod may not be removed, nothing is changed. An eviction that a disruption
budget forbids is retried. The call fails if a Pod remains after the timeout,
and the Node then stays cordoned. A dry run lists the Pods, but asks no budget.`,
	Example:        "salt deployer kubernetes.drain worker-1 delete_emptydir_data=True",
	Params:         salt.List(param.NodeName, param.DrainParams),
	Effect:         salt.Previewable,
	IgnoresUnknown: true,
	Redaction:      salt.ByField,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		name := param.NodeName.Of(call)
		drained, err := node.Drain(ctx, c, name, binding.DrainOptions(call))
		skipped := python.List(drained.Skipped, func(s node.Skipped) python.Map {
			return python.Dict("pod", s.Pod, "reason", s.Reason)
		})
		result := map[string]any{"node": name, "evicted": drained.Evicted, "skipped": skipped, "errors": []any{}}
		if call.DryRun {
			result["comment"] = "This is a preview: the Node is not cordoned, and no Pod is evicted"
		}
		return result, err
	}),
}
