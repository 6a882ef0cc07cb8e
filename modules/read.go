package modules

import (
	"context"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	apiVersion      = salt.Param{Name: "api_version", Type: salt.Text, Required: true, Help: "The object's API version, such as `apps/v1`."}
	kind            = salt.Param{Name: "kind", Type: salt.Text, Required: true, Help: "Its kind, such as `Deployment`."}
	objectName      = salt.Param{Name: "name", Type: salt.Text, Required: true, Help: "Its name."}
	objectNamespace = salt.Param{Name: "namespace", Type: salt.Text, Help: "Its namespace, if the kind has them."}
)

var getObject = salt.Function{
	Loader: salt.Modules,
	Name:   "kubernetes.get_object",
	Doc: `Return an object of any kind, or None if it does not exist.

A Secret's values are shown, in base64.`,
	Example:  "salt '*' kubernetes.get_object apps/v1 Deployment web namespace=shop",
	Params:   []salt.Param{apiVersion, kind, objectName, objectNamespace},
	Keywords: connection.Keywords,
	Effect:   salt.ReadOnly,
	Run:      runGetObject,
}

func runGetObject(ctx context.Context, call *salt.Call) (any, error) {
	ref := object.Ref{
		APIVersion: salt.Arg[string](call.Args, apiVersion),
		Kind:       salt.Arg[string](call.Args, kind),
		Namespace:  salt.Arg[string](call.Args, objectNamespace),
		Name:       salt.Arg[string](call.Args, objectName),
	}
	client, err := connection.Open(call)
	if err != nil {
		return nil, err
	}
	resource, err := client.Resource(ctx, ref.APIVersion, ref.Kind)
	if err != nil {
		return nil, err
	}
	if resource.Namespaced && ref.Namespace == "" {
		return nil, fmt.Errorf("Namespaced kind %s requires 'namespace'", ref.Kind) //nolint:staticcheck // callers match this text
	}
	live, err := client.Get(ctx, resource, ref)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	if live == nil {
		return nil, nil
	}
	call.Job.Secrets.Learn(live)
	return map[string]any(live), nil
}

var ping = salt.Function{
	Loader:   salt.Modules,
	Name:     "kubernetes.ping",
	Doc:      "Return True if the API server answers and accepts the credentials, and otherwise fail with the reason.",
	Example:  "salt '*' kubernetes.ping",
	Keywords: connection.Keywords,
	Effect:   salt.ReadOnly,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		client, err := connection.Open(call)
		if err != nil {
			return nil, err
		}
		return true, client.Ping(ctx)
	},
}
