package modules

import (
	"context"
	"slices"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// The parameters of charts and plugins.
var (
	values       = salt.Param{Name: "values", Type: salt.Mapping, Help: "A chart's values. They beat those of `values_files`."}
	valuesFiles  = salt.Param{Name: "values_files", Type: salt.TextList, Help: "Files of values, rendered by `template`. A later one wins."}
	chartRepo    = salt.Param{Name: "repo", Type: salt.Text, Help: "The address of the repository or registry in which the chart is found by its name."}
	chartVersion = salt.Param{Name: "version", Type: salt.Name, None: salt.NoneIsRefused,
		Help: "The chart's version there, or a range; by default the latest."}
	keyring = salt.Param{Name: "keyring", Type: salt.Name, None: salt.NoneIsRefused,
		Help: "A file of public keys, of which one must have signed the chart."}
	skipCRDs     = salt.Param{Name: "skip_crds", Type: salt.Bool, Default: false, Help: "Leave out the chart's `crds/`."}
	repoUsername = salt.Param{Name: "repo_username", Type: salt.Text, Help: "For the repository or registry."}
	repoPassword = salt.Param{Name: "repo_password", Type: salt.Text, Help: "For the repository or registry."}
	repoCA       = salt.Param{Name: "repo_ca", Type: salt.Text, Help: "A file with the CA of the repository or registry."}
	plainHTTP    = salt.Param{Name: "repo_plain_http", Type: salt.Bool, Default: false, Help: "Reach the registry without TLS."}

	releaseName = salt.Param{Name: "release_name", Type: salt.Name, Help: "A chart's `.Release.Name`; by default the app's name, or else the chart's."}
	pluginName  = salt.Param{Name: "plugin", Type: salt.Name, Help: "The plugin, from the minion's config, that renders `source`."}
	pluginInput = salt.Param{Name: "plugin_options", Type: salt.Mapping, Help: "Options for that plugin."}

	skipHooks = salt.Param{Name: "skip_hooks", Type: salt.Bool, Default: false, Help: "Run none of a chart's hooks."}

	// ChartKeywords say how a chart that is a source is rendered.
	ChartKeywords = []salt.Param{values, valuesFiles, chartRepo, chartVersion, keyring, skipCRDs, repoUsername, repoPassword, repoCA, plainHTTP, releaseName}
	// PluginKeywords are ChartKeywords, and those of other plugins.
	PluginKeywords = slices.Concat(ChartKeywords, []salt.Param{pluginName, pluginInput})
)

func chartArguments(args salt.Args) source.ChartArguments {
	text := func(p salt.Param) string { return given[string](args, p) }
	return source.ChartArguments{
		Values: given[salt.Map](args, values), ValuesFiles: given[[]string](args, valuesFiles),
		Repo: text(chartRepo), Version: text(chartVersion), Keyring: text(keyring), ReleaseName: text(releaseName), SkipCRDs: given[bool](args, skipCRDs),
		Credentials: source.Credentials{Username: text(repoUsername), Password: text(repoPassword), CA: text(repoCA), PlainHTTP: given[bool](args, plainHTTP)},
	}
}

// sourceForCluster is sourceRequest for a call whose objects are for its cluster.
func sourceForCluster(ctx context.Context, call *salt.Call, env string) source.Request {
	request := sourceRequest(call.Args, env)
	request.Namespace = salt.Arg[string](call.Args, Namespace)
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
