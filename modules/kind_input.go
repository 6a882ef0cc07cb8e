package modules

import (
	"context"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/typed"
)

// The parameters that describe an object of one kind.
var (
	Metadata = salt.Param{Name: "metadata", Type: optionalMap, Help: "Labels, annotations and other metadata."}
	Spec     = salt.Param{Name: "spec", Type: optionalMap,
		Help: "The spec, in camelCase or snake_case. For a kind that has none, such as Role, its top-level fields."}
	Data = salt.Param{Name: "data", Type: optionalMap,
		Help: "A ConfigMap's or Secret's values. A Secret's is taken as encoded if it is valid base64 of UTF-8 text."}
	ObjectSource = salt.Param{Name: "source", Type: salt.Any, Help: "A file that holds the object."}

	stringData = salt.Param{Name: "string_data", Type: optionalMap, Help: "A Secret's values in plain text, which are never taken for base64."}
	secretType = salt.Param{Name: "secret_type", Type: salt.Text, Help: "A Secret's type, unless the source gives one."}
	appendHash = salt.Param{Name: "append_hash", Type: salt.Bool, Default: false, Help: "End a ConfigMap's or Secret's name with a hash of its data."}
	patchBody  = salt.Param{Name: "patch", Type: optionalMap, Help: "The fields to change, nested as in the object. None deletes one."}
)

// optionalMap takes empty text, the placeholder of positional calls, for None.
func optionalMap(value any) (any, error) {
	if value == "" {
		return nil, nil
	}
	return salt.Mapping(value)
}

// ContentParams returns the parameters that give an object of a kind, besides those of its source.
func ContentParams(row registry.Row) []salt.Param {
	switch {
	case row.GroupKind() == registry.Secret:
		return []salt.Param{Metadata, Data, stringData, secretType, appendHash}
	case row.Shape() == registry.WithData:
		return []salt.Param{Metadata, Data, appendHash}
	default:
		return []salt.Param{Metadata, Spec}
	}
}

// Input gathers what a call says of its object. env is the Salt environment of its source.
func (t Target) Input(ctx context.Context, call *salt.Call, env string) (typed.Input, error) {
	in := typed.Input{
		Row: t.Row, Ref: t.Ref,
		Metadata:   given[salt.Map](call.Args, Metadata),
		Spec:       given[salt.Map](call.Args, Spec),
		Data:       given[salt.Map](call.Args, Data),
		StringData: given[salt.Map](call.Args, stringData),
		SecretType: given[string](call.Args, secretType),
		AppendHash: given[bool](call.Args, appendHash),
		Document:   given[salt.Map](call.Args, patchBody),
	}
	location := salt.Arg[any](call.Args, ObjectSource)
	if location == nil || location == "" {
		return in, nil
	}
	request := sourceRequest(call.Args, env)
	request.AsSalt = true
	set, err := source.Load(ctx, call, request)
	if err != nil {
		return in, err
	}
	if len(set.Documents) != 1 {
		//nolint:staticcheck // callers match this text
		return in, fmt.Errorf("The source file should define only a %s object, but holds %d objects", t.Row.Kind, len(set.Documents))
	}
	in.Document = set.Documents[0].Fields()
	return in, nil
}
