package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters of functions and states about one kind.
var (
	Name = salt.Required("name", salt.Name, "The object's name.")
	// InNamespace refuses None, which is what a missing pillar value renders to.
	InNamespace = salt.Optional("namespace", salt.Name,
		"The namespace, if the kind has them.").WithDefault("default").RefusingNone()
)

// The parameters that name an object of any kind.
var (
	APIVersion      = salt.Required("api_version", salt.Text, "The object's API version, such as `apps/v1`.")
	AnyAPIVersion   = APIVersion.WithRequired(false).WithHelp("The API version, if the kind is ambiguous.")
	Kind            = salt.Required("kind", salt.Text, "The object's kind, such as `Deployment`.")
	ObjectName      = Name.WithType(salt.Text).WithHelp("The object's name.")
	ObjectNamespace = Namespace.WithHelp("Its namespace, if the kind has them.")
)

// DeletionParams are the parameters of a typed deletion.
var DeletionParams = salt.List(Wait, WaitTimeout, PropagationPolicy.WithDefault("Background"), GracePeriodSeconds)

// The parameters that describe an object of one kind.
var (
	Metadata = salt.Optional("metadata", salt.OptionalMapping, "Labels, annotations and other metadata.")
	Spec     = salt.Optional("spec", salt.OptionalMapping,
		"The spec, in camelCase or snake_case. For a kind that has none, such as Role, its top-level fields.")
	Data = salt.Optional("data", salt.OptionalMapping,
		"A ConfigMap's or Secret's values. A Secret's value counts as plain text unless it is clearly base64. A value that could be either is refused.")
	ObjectSource = Source.WithHelp("A file that holds the object.")

	StringData = salt.Optional("string_data", salt.OptionalMapping,
		"A Secret's values in plain text, which are never taken for base64.").AsSecret()
	EncodedData = salt.Optional("encoded_data", salt.OptionalMapping,
		"A Secret's values in base64, which are never taken for plain text.").AsSecret()
	SecretType = salt.Optional("secret_type", salt.Text, "A Secret's type, unless the source gives one.")
	AppendHash = salt.Flag("append_hash", "End a ConfigMap's or Secret's name with a hash of its data.")
	PatchBody  = salt.Optional("patch", salt.OptionalMapping,
		"The fields to change, nested as in the object. None deletes one.")
)

// ContentParams returns the parameters that give an object of a kind, besides those of its source.
func ContentParams(row registry.Row) salt.Params {
	switch {
	case row.GroupKind() == registry.Secret:
		return salt.List(Metadata, Data.AsSecret(), StringData, EncodedData, SecretType, AppendHash)
	case row.Shape() == registry.WithData:
		return salt.List(Metadata, Data, AppendHash)
	default:
		return salt.List(Metadata, Spec)
	}
}

// TailLines narrows a container's log.
var TailLines = salt.Optional("tail_lines", salt.Count, "Only this many of the last lines.")
