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
	markedKey    = param.Name.WithHelp("The key.")
	markedFolder = param.Name.WithHelp("The part of the keys before the slash.")
	markedNode   = salt.Param[string]{Name: "node", Type: salt.Name, Required: true, Help: "The Node."}
)

// A marking has the states for a Node's labels, or for its annotations.
type marking struct{ param.Marking }

func (m marking) states() []salt.Function {
	const key, where = "name: example.com/rack\n", "node: worker-1"
	prefix := "node_" + m.Noun
	return []salt.Function{
		nodeState(prefix+"_present", "Ensure that a Node has one "+m.Noun+".", key+where+"\nvalue: r7", m.present, markedKey, markedNode, m.value()),
		nodeState(prefix+"_absent", "Ensure that a Node lacks one "+m.Noun+".", key+where, m.absent, markedKey, markedNode),
		nodeState(prefix+"_folder_absent", "Ensure that a Node has no "+m.Noun+" with a prefix.", "name: example.com\n"+where,
			m.folderAbsent, markedFolder, markedNode),
	}
}

func (m marking) value() salt.Param[any] {
	return salt.Param[any]{Name: "value", Type: m.Value, Required: true, Help: "Its value."}
}

func (m marking) of(o object.Object) map[string]any { return o.Map("metadata", m.Field()) }

func (m marking) title() string { return strings.ToUpper(m.Noun[:1]) + m.Noun[1:] }

func (m marking) present(call *salt.Call, change nodeChange) (salt.Outcome, error) {
	key := markedKey.Of(call)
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
	return conclude(call, m.of(before)[key] != value, m.of(before), m.of(after), subject+"already set and has the specified value", predicted, done), err
}

func (m marking) absent(call *salt.Call, change nodeChange) (salt.Outcome, error) {
	before, after, err := change(node.RemoveKey(m.Field(), markedKey.Of(call)))
	return m.removal(call, "", len(m.of(before)) != len(m.of(after)), "present", "absent", err)
}

func (m marking) folderAbsent(call *salt.Call, change nodeChange) (salt.Outcome, error) {
	before, after, err := change(node.RemoveFolder(m.Field(), markedFolder.Of(call)))
	return m.removal(call, " folder", len(m.of(before)) != len(m.of(after)), keysOf(m.of(before)), keysOf(m.of(after)), err)
}

func (m marking) removal(call *salt.Call, what string, changed bool, old, current any, err error) (salt.Outcome, error) {
	subject := "The " + m.Noun + what
	if errors.Is(err, kube.ErrAbsent) {
		call.Warn(err.Error())
		changed, err = false, nil
	}
	return conclude(call, changed, old, current, subject+" does not exist", subject+" is going to be deleted", m.title()+what+" removed from node"), err
}
