package states

import (
	"errors"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	metadataKey    = param.Name.WithHelp("The key.")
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
	return salt.Required("value", m.Value, "Its value.")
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
