package states

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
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
		Params: salt.List(params...), Effect: salt.Previewable, IgnoresUnknown: true,
		Run: binding.SharingReads(binding.Connected(func(ctx context.Context, call *salt.Call, client *kube.Client) (any, error) {
			target := cmp.Or(metadataNode.IfDeclared(call), param.NodeName.Of(call))
			outcome, err := run(call, func(edit node.Edit) (before, after object.Object, err error) {
				return node.Change(ctx, client, target, edit)
			})
			if err != nil {
				return nil, err
			}
			return outcome, nil
		})),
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

var (
	metadataKey    = param.Name.WithHelp("The key of the label or annotation.")
	metadataFolder = param.Name.WithHelp("The part of the keys before the slash.")
	metadataNode   = salt.Required("node", salt.Name, "The Node.")
)

// A nodeMetadata has the states for a Node's labels, or for its annotations.
type nodeMetadata struct{ param.NodeMetadata }

func (m nodeMetadata) states() []salt.Function {
	const key, where = "name: example.com/rack\n", "node: worker-1"
	prefix := "node_" + m.Noun
	return []salt.Function{
		nodeState(prefix+"_present", "Ensure that a Node has one "+m.Noun+".", key+where+"\nvalue: r7", m.present,
			metadataKey, metadataNode, m.value()),
		nodeState(prefix+"_absent", "Ensure that a Node lacks one "+m.Noun+".", key+where, m.absent,
			metadataKey, metadataNode),
		nodeState(prefix+"_folder_absent", "Ensure that a Node has no "+m.Noun+" with a prefix.",
			"name: example.com\n"+where,
			m.folderAbsent, metadataFolder, metadataNode),
	}
}

func (m nodeMetadata) value() salt.Param[any] {
	return salt.Required("value", m.Value, "The "+m.Noun+"'s value.")
}

func (m nodeMetadata) of(o object.Object) map[string]any { return o.Map("metadata", m.Field()) }

func (m nodeMetadata) title() string { return strings.ToUpper(m.Noun[:1]) + m.Noun[1:] }

func (m nodeMetadata) present(call *salt.Call, change nodeChange) (salt.Outcome, error) {
	key := metadataKey.Of(call)
	value, err := call.Str(m.value().Of(call))
	if err != nil {
		return salt.Outcome{}, err
	}
	before, after, err := change(node.SetKey(m.Field(), key, value))
	subject := "The " + m.Noun + " is "
	predicted, done := subject+"going to be set", ""
	if m.of(before)[key] != nil {
		predicted, done = subject+"going to be updated", subject+"already set, changing the value"
	}
	return outcomeOf(call, m.of(before)[key] != value, m.of(before), m.of(after),
		subject+"already set and has the specified value", predicted, done), err
}

func (m nodeMetadata) absent(call *salt.Call, change nodeChange) (salt.Outcome, error) {
	before, after, err := change(node.RemoveKey(m.Field(), metadataKey.Of(call)))
	return m.removal(call, "", len(m.of(before)) != len(m.of(after)), "present", "absent", err)
}

func (m nodeMetadata) folderAbsent(call *salt.Call, change nodeChange) (salt.Outcome, error) {
	before, after, err := change(node.RemoveFolder(m.Field(), metadataFolder.Of(call)))
	return m.removal(call, " folder", len(m.of(before)) != len(m.of(after)), keysOf(m.of(before)),
		keysOf(m.of(after)), err)
}

func (m nodeMetadata) removal(
	call *salt.Call, what string, changed bool, old, current any, err error,
) (salt.Outcome, error) {
	subject := "The " + m.Noun + what
	if errors.Is(err, kube.ErrAbsent) {
		call.Warn(err.Error())
		changed, err = false, nil
	}
	return outcomeOf(call, changed, old, current, subject+" does not exist", subject+" is going to be deleted",
		m.title()+what+" removed from node"), err
}
