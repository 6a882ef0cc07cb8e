package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters that functions and states about a Node share.
var (
	NodeName     = Name.WithHelp("The Node.")
	MetadataNode = salt.Required("node_name", salt.Name, NodeName.Help)
	TaintKey     = salt.Required("key", salt.Name, "The taint's key.")
	TaintEffect  = salt.Required("effect", salt.Name, "`NoSchedule`, `PreferNoSchedule` or `NoExecute`.")
	TaintValue   = salt.Optional("value", salt.Text, "The taint's value.")
	AnyEffect    = TaintEffect.WithRequired(false).WithHelp("Only the taint with this effect.")
)

// A NodeMetadata is one of the two maps of text in a Node's metadata.
type NodeMetadata struct {
	Noun string
	// Value is the Type of a value.
	Value salt.Type[any]
}

// NodeMetadataMaps are labels and annotations. An annotation takes any value, as Python spells it.
var NodeMetadataMaps = []NodeMetadata{{"label", salt.Untyped(salt.Text)}, {"annotation", salt.Any}}

// Field is the map's key in metadata.
func (m NodeMetadata) Field() string { return m.Noun + "s" }

// The parameters of a drain.
var (
	IgnoreDaemonSets = salt.Flag("ignore_daemonsets",
		"Leave the Pods of DaemonSets, instead of refusing.").WithDefault(true)
	DeleteEmptyDirData = salt.Flag("delete_emptydir_data", "Also remove Pods that would lose an emptyDir's data.")
	DisableEviction    = salt.Flag("disable_eviction", "Delete Pods outright, whatever their disruption budgets say.")
	ForceDrain         = salt.Flag("force", "Also remove Pods that no controller would bring back.")

	DrainParams = salt.List(IgnoreDaemonSets, DeleteEmptyDirData, DisableEviction, ForceDrain, GracePeriodSeconds,
		WaitTimeout.WithDefault(int64(300)))
)
