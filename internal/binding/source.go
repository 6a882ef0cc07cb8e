package binding

import (
	"context"
	"errors"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// SourceRequest gathers the arguments that say how files are rendered.
func SourceRequest(args salt.Args, env string) source.Request {
	return source.Request{
		Manifest:  salt.Given[any](args, param.Manifest),
		Source:    salt.Given[any](args, param.Source),
		Hash:      salt.Given[string](args, param.SourceHash),
		Template:  salt.Arg[string](args, param.Template),
		Variables: []salt.Param{param.Defaults, param.ContextMap, param.TemplateContext},
		Saltenv:   env,
		Plugin:    salt.Given[string](args, param.PluginName), PluginOptions: salt.Given[python.Map](args, param.PluginInput), Chart: chartArguments(args),
	}
}

func chartArguments(args salt.Args) source.ChartArguments {
	text := func(p salt.Param) string { return salt.Given[string](args, p) }
	return source.ChartArguments{
		Values: salt.Given[python.Map](args, param.Values), ValuesFiles: salt.Given[[]string](args, param.ValuesFiles),
		Repo: text(param.ChartRepo), Version: text(param.ChartVersion), Keyring: text(param.Keyring), ReleaseName: text(param.ReleaseName), SkipCRDs: salt.Given[bool](args, param.SkipCRDs),
		Credentials: source.Credentials{Username: text(param.RepoUsername), Password: text(param.RepoPassword), CA: text(param.RepoCA), PlainHTTP: salt.Given[bool](args, param.RepoPlainHTTP)},
	}
}

// SourceForCluster is SourceRequest for a call whose objects are for its cluster.
func SourceForCluster(ctx context.Context, call *salt.Call, env string) source.Request {
	request := SourceRequest(call.Args, env)
	request.Namespace = salt.Arg[string](call.Args, param.Namespace)
	request.Cluster = sync.OnceValues(func() (served plugin.Cluster, err error) {
		client, err := connection.Open(call)
		if err == nil {
			served.Version, served.APIVersions, err = client.Served(ctx)
		}
		return served, err
	})
	// Only a state is run again and again.
	if request.Randomness = source.Warn; call.IsState {
		request.Randomness = source.Refuse
	}
	return request
}

// maxLoads bounds how often a call starts over for a source whose files keep changing.
const maxLoads = 3

// withCurrentSource runs a deploy, and again if that finds that its source was made from an outdated list of files.
// Once it has written anything, it is for the next run to go on, so that no change goes unreported.
func withCurrentSource(deploy func() (hasWritten bool, err error)) error {
	for loads := 1; ; loads++ {
		if hasWritten, err := deploy(); !errors.Is(err, source.ErrListChanged) || hasWritten || loads == maxLoads {
			return err
		}
	}
}
