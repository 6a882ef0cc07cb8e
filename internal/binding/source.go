package binding

import (
	"context"
	"errors"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/minion"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// SourceRequest gathers the arguments that say how files are rendered.
func SourceRequest(call *salt.Call, env string) source.Request {
	return source.Request{
		Host:     minion.Of(call),
		Manifest: param.Manifest.IfDeclared(call),
		Source:   param.Source.IfDeclared(call),
		Hash:     param.SourceHash.IfDeclared(call),
		Template: param.Template.Of(call),
		Saltenv:  env,
		Plugin:   param.PluginName.IfDeclared(call), PluginOptions: param.PluginInput.IfDeclared(call),
		Chart: chartArguments(call),
	}
}

func chartArguments(call *salt.Call) source.ChartArguments {
	return source.ChartArguments{
		Values: param.Values.IfDeclared(call), ValuesFiles: param.ValuesFiles.IfDeclared(call),
		Repo: param.ChartRepo.IfDeclared(call), Version: param.ChartVersion.IfDeclared(call),
		Keyring: param.Keyring.IfDeclared(call), ReleaseName: param.ReleaseName.IfDeclared(call),
		SkipCRDs: param.SkipCRDs.IfDeclared(call),
		Credentials: source.Credentials{
			Username: param.RepoUsername.IfDeclared(call), Password: param.RepoPassword.IfDeclared(call),
			CA: param.RepoCA.IfDeclared(call), PlainHTTP: param.RepoPlainHTTP.IfDeclared(call),
		},
	}
}

// SourceForCluster is SourceRequest for a call whose objects are for its cluster.
func SourceForCluster(ctx context.Context, call *salt.Call, env string) source.Request {
	request := SourceRequest(call, env)
	request.Namespace = param.Namespace.Of(call)
	request.Cluster = sync.OnceValues(func() (served plugin.Cluster, err error) {
		client, err := connection.Open(call)
		if err == nil {
			served.Version, served.APIVersions, err = client.Served(ctx)
		}
		return served, err
	})
	request.Randomness = source.Warn
	if call.IsState { // which is run again and again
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
