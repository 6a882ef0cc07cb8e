package connection

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The settings. docs/reference/settings.md describes them. Those without which a call
// would go to another cluster, or as someone else, refuse None.
var (
	kubeconfig = salt.Optional("kubeconfig", salt.Text,
		"The path of a kubeconfig file on the minion.").RefusingNone()
	context = salt.Optional("context", contextName,
		"The kubeconfig's context, if it has several.").RefusingNone()
	kubeconfigData = unlisted("kubeconfig-data", inBase64).RefusingNone()
	// Host is the address of a server.
	Host = unlisted("host", salt.Text).RefusingNone()
	// InCluster chooses the cluster of the minion's own Pod.
	InCluster = unlisted("in_cluster", optionalBool)

	apiKey       = unlisted("api_key", salt.Text)
	apiKeyPrefix = unlisted("api_key_prefix", salt.Text)
	username     = unlisted("username", salt.Text)
	password     = unlisted("password", salt.Text)
	clientCert   = unlisted("client_cert", salt.Text)
	clientKey    = unlisted("client_key", salt.Text)
	plugin       = unlisted("exec", credentialPlugin)
	caCert       = unlisted("ca_cert", salt.Text)
	verifySSL    = unlisted("verify_ssl", optionalBool)

	impersonate       = unlisted("impersonate", salt.Text).RefusingNone()
	impersonateGroups = unlisted("impersonate_groups", salt.TextList)

	proxy          = unlisted("proxy", salt.Text)
	noProxy        = unlisted("no_proxy", salt.TextList)
	proxyHeaders   = unlisted("proxy_headers", salt.TextMap)
	qps            = unlisted("qps", salt.Amount)
	burst          = unlisted("burst", salt.Count)
	requestTimeout = unlisted("request_timeout", salt.Seconds)
	persistConfig  = unlisted("persist_config", optionalBool)

	skipUnreachable = unlisted("skip_unreachable", salt.Bool)
	maskFields      = unlisted("mask_fields", fieldPaths)
)

var (
	// Alias chooses one of the configured clusters.
	Alias = salt.Optional("cluster", salt.Text,
		"The name of a cluster in the setting `kubernetes.clusters`. Any other connection setting can be passed as an argument too.").RefusingNone()
	aliases = unlisted("clusters", salt.Mapping)
	strict  = unlisted("strict", salt.Bool)
	// dataArgument is kubeconfigData as Python and the command line can spell it.
	dataArgument = unlisted("kubeconfig_data", inBase64).RefusingNone()
)

var settings = salt.List(
	kubeconfig, context, kubeconfigData, dataArgument, Host, InCluster,
	apiKey, apiKeyPrefix, username, password, clientCert, clientKey, plugin, caCert, verifySSL,
	impersonate, impersonateGroups, proxy, noProxy, proxyHeaders, qps, burst, requestTimeout, persistConfig,
	skipUnreachable, maskFields,
)

// serverSettings each name a server, and targetSettings are all that bears on which one is reached.
var (
	serverSettings = salt.List(kubeconfig, kubeconfigData, dataArgument, Host, InCluster)
	targetSettings = salt.List(serverSettings, context)
)

// Keywords are the arguments of every function that talks to a cluster.
var Keywords = salt.List(settings, Alias)

// Choosers are those of Keywords that choose among the clusters of the machine which connects.
var Choosers = salt.List(Alias, kubeconfig, context)

// Chosen returns a call's arguments for Choosers, to be passed on to another machine.
func Chosen(call *salt.Call) map[string]any {
	kwargs := map[string]any{}
	for name, value := range map[string]string{
		Alias.Name: Alias.Of(call), kubeconfig.Name: kubeconfig.Of(call), context.Name: context.Of(call).Name,
	} {
		if (salt.Param[any]{Name: name}).IsSet(call) {
			kwargs[name] = value
		}
	}
	return kwargs
}

// A Context is the argument "context": the name of one in a kubeconfig or, as for file.managed, a template's variables.
type Context struct {
	Name      string
	Variables python.Map
}

func contextName(value any) (Context, error) {
	name, err := salt.Text(value)
	return Context{Name: name}, err
}

// KeywordsWithMapContext returns Keywords, but context may also be the map that asMap declares, which Open ignores.
func KeywordsWithMapContext(asMap salt.Param[Context]) salt.Params {
	either := context.WithHelp(context.Help + " If it is a map: " + strings.ToLower(asMap.Help[:1]) + asMap.Help[1:])
	either.Type = func(value any) (Context, error) {
		if _, isMap := value.(python.Map); isMap {
			return asMap.Type(value)
		}
		return contextName(value)
	}
	return salt.List(kubeconfig, either, Keywords.Without(kubeconfig, context))
}

// otherToolsNames are refused as arguments: ignored, they would send a call elsewhere than was meant.
var otherToolsNames = map[string]string{
	"ns": "namespace", "kube_namespace": "namespace",
	"ctx": context.Name, "kube_context": context.Name, "kubecontext": context.Name, "config_context": context.Name,
	"config_path": kubeconfig.Name, "server": Host.Name,
}

// environment lists each setting's variables; the first that is set wins.
var environment = map[string][]string{
	kubeconfig.Name:    {"KUBE_CONFIG_PATH", "KUBECONFIG", "K8S_AUTH_KUBECONFIG"},
	context.Name:       {"KUBE_CTX", "K8S_AUTH_CONTEXT"},
	Host.Name:          {"K8S_AUTH_HOST"},
	InCluster.Name:     {"K8S_AUTH_IN_CLUSTER"},
	apiKey.Name:        {"K8S_AUTH_API_KEY"},
	apiKeyPrefix.Name:  {"K8S_AUTH_API_KEY_PREFIX"},
	username.Name:      {"K8S_AUTH_USERNAME"},
	password.Name:      {"K8S_AUTH_PASSWORD"},
	clientCert.Name:    {"K8S_AUTH_CERT_FILE"},
	clientKey.Name:     {"K8S_AUTH_KEY_FILE"},
	caCert.Name:        {"K8S_AUTH_SSL_CA_CERT"},
	verifySSL.Name:     {"K8S_AUTH_VERIFY_SSL"},
	proxy.Name:         {"K8S_AUTH_PROXY"},
	noProxy.Name:       {"K8S_AUTH_NO_PROXY"},
	persistConfig.Name: {"K8S_AUTH_PERSIST_CONFIG"},
}

// unlisted declares a setting. Any setting may be empty text, which gives T's zero value and counts as
// set, so that the lower layers are not read.
func unlisted[T any](name string, convert salt.Type[T]) salt.Param[T] {
	return salt.Param[T]{Name: name, Unlisted: true, Type: func(value any) (zero T, err error) {
		if value == "" {
			return zero, nil
		}
		return convert(value)
	}}
}

// optionalBool is for a setting that must not become false when it is empty text.
func optionalBool(value any) (*bool, error) {
	flag, err := salt.Bool(value)
	return &flag, err
}

func inBase64(value any) ([]byte, error) {
	text, err := salt.Text(value)
	if err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil || len(data) == 0 {
		return nil, errors.New("must be a kubeconfig file in base64")
	}
	return data, nil
}

func fieldPaths(value any) ([]object.Path, error) {
	texts, err := salt.TextList(value)
	if err != nil {
		return nil, err
	}
	paths, err := object.ParsePaths(texts)
	if err != nil {
		return nil, fmt.Errorf("has a malformed path: %w", err)
	}
	return paths, nil
}

var (
	pluginCommand = salt.Key("command", salt.Name).WithRequired(true)
	pluginArgs    = salt.Key("args", salt.TextList)
	pluginEnv     = salt.Key("env", variables)
	pluginHint    = salt.Key("install_hint", salt.Text)
	pluginVersion = salt.Key("api_version", salt.Text).WithDefault("client.authentication.k8s.io/v1beta1")
	pluginInfo    = salt.Key("provide_cluster_info", salt.Bool)
)

func credentialPlugin(value any) (*api.ExecConfig, error) {
	block, err := salt.Mapping(value)
	if err != nil {
		return nil, err
	}
	// A block that is copied from a kubeconfig has its keys in camelCase.
	snakeCase := strings.NewReplacer("installHint", pluginHint.Name, "apiVersion", pluginVersion.Name,
		"provideClusterInfo", pluginInfo.Name)
	var given python.Map
	for key, item := range block.All() {
		given = given.With(snakeCase.Replace(key), item)
	}
	keys := salt.List(pluginCommand, pluginArgs, pluginEnv, pluginHint, pluginVersion, pluginInfo)
	args, err := salt.Bind(keys, given)
	if err != nil {
		return nil, fmt.Errorf("key %w", err)
	}
	config := &api.ExecConfig{
		Command:            pluginCommand.Of(args),
		Args:               pluginArgs.Of(args),
		InstallHint:        pluginHint.Of(args),
		APIVersion:         pluginVersion.Of(args),
		ProvideClusterInfo: pluginInfo.Of(args),
		InteractiveMode:    api.NeverExecInteractiveMode,
	}
	env := pluginEnv.Of(args)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		config.Env = append(config.Env, api.ExecEnvVar{Name: name, Value: env[name]})
	}
	return config, nil
}

// variables takes a map, or a kubeconfig's list of names and values.
func variables(value any) (map[string]string, error) {
	list, isList := value.([]any)
	if !isList {
		return salt.TextMap(value)
	}
	var pairs python.Map
	for _, item := range list {
		pair, _ := item.(python.Map)
		if pair.Get("name") == nil {
			return nil, errors.New("must be a map, or a list of maps with a name and a value")
		}
		pairs = pairs.With(pair.Get("name"), pair.Get("value"))
	}
	return salt.TextMap(pairs)
}
