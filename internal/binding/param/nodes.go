package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters that functions and states about a Node share.
var (
	NodeName    = Name.WithHelp("The Node.")
	MarkedNode  = salt.Param[string]{Name: "node_name", Type: salt.Name, Required: true, Help: NodeName.Help}
	TaintKey    = salt.Param[string]{Name: "key", Type: salt.Name, Required: true, Help: "The taint's key."}
	TaintEffect = salt.Param[string]{Name: "effect", Type: salt.Name, Required: true, Help: "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."}
	TaintValue  = salt.Param[string]{Name: "value", Type: salt.Text, Help: "The taint's value."}
	AnyEffect   = TaintEffect.WithRequired(false).WithHelp("Only the taint with this effect.")
)

// A Marking is one of the two maps of text in a Node's metadata.
type Marking struct {
	Noun string
	// Value is the Type of a value.
	Value salt.Type[any]
}

// Markings are labels and annotations. An annotation takes any value, as Python spells it.
var Markings = []Marking{{"label", salt.Untyped(salt.Text)}, {"annotation", salt.Any}}

// Field is the marking's key in metadata.
func (m Marking) Field() string { return m.Noun + "s" }
