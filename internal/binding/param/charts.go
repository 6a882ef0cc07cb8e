package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters of charts and plugins.
var (
	Values      = salt.Param[python.Map]{Name: "values", Type: salt.Mapping, None: salt.NoneIsRefused, Help: "A chart's values. They beat those of `values_files`."}
	ValuesFiles = salt.Param[[]string]{Name: "values_files", Type: salt.TextList, None: salt.NoneIsRefused,
		Help: "Files of values, rendered by `template`. A later one wins."}
	ChartRepo    = salt.Param[string]{Name: "repo", Type: salt.Text, Help: "The address of the repository or registry in which the chart is found by its name."}
	ChartVersion = salt.Param[string]{Name: "version", Type: salt.Name, None: salt.NoneIsRefused,
		Help: "The chart's version there, or a range. Without it a release or an app keeps the version that it has, and a new one gets the latest."}
	Keyring = salt.Param[string]{Name: "keyring", Type: salt.Name, None: salt.NoneIsRefused,
		Help: "A file of public keys, of which one must have signed the chart."}
	SkipCRDs      = salt.Param[bool]{Name: "skip_crds", Type: salt.Bool, Default: false, Help: "Leave out the chart's `crds/`."}
	RepoUsername  = salt.Param[string]{Name: "repo_username", Type: salt.Text, Help: "For the repository or registry."}
	RepoPassword  = salt.Param[string]{Name: "repo_password", Type: salt.Text, Help: "For the repository or registry."}
	RepoCA        = salt.Param[string]{Name: "repo_ca", Type: salt.Text, Help: "A file with the CA of the repository or registry."}
	RepoPlainHTTP = salt.Param[bool]{Name: "repo_plain_http", Type: salt.Bool, Default: false, Help: "Reach the registry without TLS."}

	ReleaseName = salt.Param[string]{Name: "release_name", Type: salt.Name, Help: "A chart's `.Release.Name`; by default the app's name, or else the chart's."}
	PluginName  = salt.Param[string]{Name: "plugin", Type: salt.Name, Help: "The plugin, from the minion's config, that renders `source`."}
	PluginInput = salt.Param[python.Map]{Name: "plugin_options", Type: salt.Mapping, None: salt.NoneIsRefused, Help: "Options for that plugin."}

	SkipHooks = salt.Param[bool]{Name: "skip_hooks", Type: salt.Bool, Default: false, Help: "Run none of a chart's hooks."}

	// ChartKeywords say how a chart that is a source is rendered.
	ChartKeywords = salt.List(Values, ValuesFiles, ChartRepo, ChartVersion, Keyring, SkipCRDs, RepoUsername, RepoPassword, RepoCA, RepoPlainHTTP, ReleaseName)
	// PluginKeywords are ChartKeywords, and those of other plugins.
	PluginKeywords = salt.List(ChartKeywords, PluginName, PluginInput)
)
