package binding

import (
	"context"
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
