package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters of functions and states about one kind.
var (
	Name = salt.Param[string]{Name: "name", Type: salt.Name, Required: true, Help: "The object's name."}
	// InNamespace refuses None, which is what a missing pillar value renders to.
	InNamespace = salt.Param[string]{Name: "namespace", Type: salt.Name, Default: "default", None: salt.NoneIsRefused,
		Help: "The namespace, if the kind has them."}
)

// The parameters that name an object of any kind.
var (
	APIVersion      = salt.Param[string]{Name: "api_version", Type: salt.Text, Required: true, Help: "The object's API version, such as `apps/v1`."}
	AnyAPIVersion   = APIVersion.WithRequired(false).WithHelp("The API version, if the kind is ambiguous.")
	Kind            = salt.Param[string]{Name: "kind", Type: salt.Text, Required: true, Help: "The object's kind, such as `Deployment`."}
	ObjectName      = Name.WithType(salt.Text).WithHelp("Its name.")
	ObjectNamespace = Namespace.WithHelp("Its namespace, if the kind has them.")
)

// DeletionParams are the parameters of a typed deletion.
var DeletionParams = salt.List(Wait, WaitTimeout, PropagationPolicy.WithDefault("Background"), GracePeriodSeconds)

// The parameters that describe an object of one kind.
var (
	Metadata = salt.Param[python.Map]{Name: "metadata", Type: salt.OptionalMapping, Help: "Labels, annotations and other metadata."}
	Spec     = salt.Param[python.Map]{Name: "spec", Type: salt.OptionalMapping,
		Help: "The spec, in camelCase or snake_case. For a kind that has none, such as Role, its top-level fields."}
	Data = salt.Param[python.Map]{Name: "data", Type: salt.OptionalMapping,
		Help: "A ConfigMap's or Secret's values. A Secret's is plain text unless it is clearly base64; one that could be either is refused."}
	ObjectSource = Source.WithHelp("A file that holds the object.")

	StringData  = salt.Param[python.Map]{Name: "string_data", Type: salt.OptionalMapping, Secret: true, Help: "A Secret's values in plain text, which are never taken for base64."}
	EncodedData = salt.Param[python.Map]{Name: "encoded_data", Type: salt.OptionalMapping, Secret: true, Help: "A Secret's values in base64, which are never taken for plain text."}
	SecretType  = salt.Param[string]{Name: "secret_type", Type: salt.Text, Help: "A Secret's type, unless the source gives one."}
	AppendHash  = salt.Param[bool]{Name: "append_hash", Type: salt.Bool, Default: false, Help: "End a ConfigMap's or Secret's name with a hash of its data."}
	PatchBody   = salt.Param[python.Map]{Name: "patch", Type: salt.OptionalMapping, Help: "The fields to change, nested as in the object. None deletes one."}
)

// ContentParams returns the parameters that give an object of a kind, besides those of its source.
func ContentParams(row registry.Row) salt.Params {
	switch {
	case row.GroupKind() == registry.Secret:
		secretData := Data
		secretData.Secret = true
		return salt.List(Metadata, secretData, StringData, EncodedData, SecretType, AppendHash)
	case row.Shape() == registry.WithData:
		return salt.List(Metadata, Data, AppendHash)
	default:
		return salt.List(Metadata, Spec)
	}
}

// TailLines narrows a container's log.
var TailLines = salt.Param[int64]{Name: "tail_lines", Type: salt.Count, Help: "Only this many of the last lines."}
