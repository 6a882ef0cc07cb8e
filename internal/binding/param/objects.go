package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters of functions and states about one kind.
var (
	Name = salt.Param{Name: "name", Type: salt.Name, Required: true, Help: "The object's name."}
	// InNamespace refuses None, which is what a missing pillar value renders to.
	InNamespace = salt.Param{Name: "namespace", Type: salt.Name, Default: "default", None: salt.NoneIsRefused,
		Help: "The namespace, if the kind has them."}
)

// The parameters that name an object of any kind.
var (
	APIVersion      = salt.Param{Name: "api_version", Type: salt.Text, Required: true, Help: "The object's API version, such as `apps/v1`."}
	AnyAPIVersion   = salt.Param{Name: "api_version", Type: salt.Text, Help: "The API version, if the kind is ambiguous."}
	Kind            = salt.Param{Name: "kind", Type: salt.Text, Required: true, Help: "The object's kind, such as `Deployment`."}
	ObjectName      = salt.Param{Name: "name", Type: salt.Text, Required: true, Help: "Its name."}
	ObjectNamespace = salt.Param{Name: "namespace", Type: salt.OptionalName, Help: "Its namespace, if the kind has them."}
)

// DeletionParams are the parameters of a typed deletion.
var DeletionParams = []salt.Param{Wait, WaitTimeout, PropagationPolicy.WithDefault("Background"), GracePeriodSeconds}

// The parameters that describe an object of one kind.
var (
	Metadata = salt.Param{Name: "metadata", Type: salt.OptionalMapping, Help: "Labels, annotations and other metadata."}
	Spec     = salt.Param{Name: "spec", Type: salt.OptionalMapping,
		Help: "The spec, in camelCase or snake_case. For a kind that has none, such as Role, its top-level fields."}
	Data = salt.Param{Name: "data", Type: salt.OptionalMapping,
		Help: "A ConfigMap's or Secret's values. A Secret's is plain text unless it is clearly base64; one that could be either is refused."}
	ObjectSource = salt.Param{Name: "source", Type: salt.Any, Help: "A file that holds the object."}

	StringData  = salt.Param{Name: "string_data", Type: salt.OptionalMapping, Help: "A Secret's values in plain text, which are never taken for base64."}
	EncodedData = salt.Param{Name: "encoded_data", Type: salt.OptionalMapping, Help: "A Secret's values in base64, which are never taken for plain text."}
	SecretType  = salt.Param{Name: "secret_type", Type: salt.Text, Help: "A Secret's type, unless the source gives one."}
	AppendHash  = salt.Param{Name: "append_hash", Type: salt.Bool, Default: false, Help: "End a ConfigMap's or Secret's name with a hash of its data."}
	PatchBody   = salt.Param{Name: "patch", Type: salt.OptionalMapping, Help: "The fields to change, nested as in the object. None deletes one."}
)

// ContentParams returns the parameters that give an object of a kind, besides those of its source.
func ContentParams(row registry.Row) []salt.Param {
	switch {
	case row.GroupKind() == registry.Secret:
		return []salt.Param{Metadata, Data, StringData, EncodedData, SecretType, AppendHash}
	case row.Shape() == registry.WithData:
		return []salt.Param{Metadata, Data, AppendHash}
	default:
		return []salt.Param{Metadata, Spec}
	}
}
