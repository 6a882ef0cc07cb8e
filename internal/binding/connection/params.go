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

// The settings. docs/topics/connecting.md and auth.md describe them.
var (
	kubeconfig     = salt.Param{Name: "kubeconfig", Type: salt.Text, None: salt.NoneIsRefused, Help: "The path of a kubeconfig file on the minion."}
	context        = salt.Param{Name: "context", Type: salt.Text, None: salt.NoneIsRefused, Help: "The context in that file, if it has several."}
	kubeconfigData = neverNone(unlisted("kubeconfig-data", inBase64))
	host           = neverNone(unlisted("host", salt.Text))
	inCluster      = unlisted("in_cluster", salt.Bool)

	apiKey       = unlisted("api_key", salt.Text)
	apiKeyPrefix = unlisted("api_key_prefix", salt.Text)
	username     = unlisted("username", salt.Text)
	password     = unlisted("password", salt.Text)
	clientCert   = unlisted("client_cert", salt.Text)
	clientKey    = unlisted("client_key", salt.Text)
	plugin       = unlisted("exec", credentialPlugin)
	caCert       = unlisted("ca_cert", salt.Text)
	verifySSL    = unlisted("verify_ssl", salt.Bool)

	impersonate       = neverNone(unlisted("impersonate", salt.Text))
	impersonateGroups = unlisted("impersonate_groups", salt.TextList)

	proxy          = unlisted("proxy", salt.Text)
	noProxy        = unlisted("no_proxy", salt.TextList)
	proxyHeaders   = unlisted("proxy_headers", salt.TextMap)
	qps            = unlisted("qps", salt.Amount)
	burst          = unlisted("burst", salt.Count)
	requestTimeout = unlisted("request_timeout", salt.Seconds)
	persistConfig  = unlisted("persist_config", salt.Bool)

	skipUnreachable = unlisted("skip_unreachable", salt.Bool)
	maskFields      = unlisted("mask_fields", fieldPaths)
)

var (
	alias = salt.Param{Name: "cluster", Type: salt.Text, None: salt.NoneIsRefused,
		Help: "An alias from `kubernetes.clusters`. Every other connection setting is an argument too."}
	aliases = unlisted("clusters", salt.Mapping)
	strict  = unlisted("strict", salt.Bool)
	// dataArgument is kubeconfigData as Python and the command line can spell it.
	dataArgument = neverNone(unlisted("kubeconfig_data", inBase64))
)

var settings = []salt.Param{
	kubeconfig, context, kubeconfigData, dataArgument, host, inCluster,
	apiKey, apiKeyPrefix, username, password, clientCert, clientKey, plugin, caCert, verifySSL,
	impersonate, impersonateGroups, proxy, noProxy, proxyHeaders, qps, burst, requestTimeout, persistConfig,
	skipUnreachable, maskFields,
}

// serverSettings each name a server, and targetSettings are all that bears on which one is reached.
var (
	serverSettings = []salt.Param{kubeconfig, kubeconfigData, dataArgument, host, inCluster}
	targetSettings = slices.Concat(serverSettings, []salt.Param{context})
)

// Keywords are the arguments of every function that talks to a cluster.
var Keywords = slices.Concat(settings, []salt.Param{alias})

// KeywordsWithMapContext returns Keywords, but context may also be a map, which
// Open then passes over. help says what such a map is.
func KeywordsWithMapContext(help string) []salt.Param {
	keywords := slices.Clone(Keywords)
	p := &keywords[slices.IndexFunc(keywords, func(p salt.Param) bool { return p.Name == context.Name })]
	p.Help += " As a map: " + strings.ToLower(help[:1]) + help[1:]
	p.Type = func(value any) (any, error) {
		if m, isMap := value.(python.Map); isMap {
			return m, nil
		}
		return context.Type(value)
	}
	return keywords
}

// otherToolsNames are refused as arguments: ignored, they would send a call elsewhere than was meant.
var otherToolsNames = map[string]string{
	"ns": "namespace", "kube_namespace": "namespace",
	"ctx": context.Name, "kube_context": context.Name, "kubecontext": context.Name, "config_context": context.Name,
	"config_path": kubeconfig.Name, "server": host.Name,
}

// environment lists each setting's variables; the first that is set wins.
var environment = map[string][]string{
	kubeconfig.Name:    {"KUBE_CONFIG_PATH", "KUBECONFIG", "K8S_AUTH_KUBECONFIG"},
	context.Name:       {"KUBE_CTX", "K8S_AUTH_CONTEXT"},
	host.Name:          {"K8S_AUTH_HOST"},
	inCluster.Name:     {"K8S_AUTH_IN_CLUSTER"},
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

// unlisted declares a setting. Empty text, which hides the layers below, is valid for any.
func unlisted(name string, convert salt.Type) salt.Param {
	return salt.Param{Name: name, Unlisted: true, Type: func(value any) (any, error) {
		if value == "" {
			return value, nil
		}
		return convert(value)
	}}
}

// neverNone is for a setting without which a call would go to another cluster, or as someone else.
func neverNone(p salt.Param) salt.Param {
	p.None = salt.NoneIsRefused
	return p
}

func inBase64(value any) (any, error) {
	text, err := salt.Text(value)
	if err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text.(string)), ""))
	if err != nil || len(data) == 0 {
		return nil, errors.New("must be a kubeconfig file in base64")
	}
	return data, nil
}

func fieldPaths(value any) (any, error) {
	texts, err := salt.TextList(value)
	if err != nil {
		return nil, err
	}
	paths, err := object.ParsePaths(texts.([]string))
	if err != nil {
		return nil, fmt.Errorf("has a malformed path: %w", err)
	}
	return paths, nil
}

var (
	pluginCommand = salt.Param{Name: "command", Type: salt.Name, Required: true}
	pluginArgs    = salt.Param{Name: "args", Type: salt.TextList}
	pluginEnv     = salt.Param{Name: "env", Type: variables}
	pluginHint    = salt.Param{Name: "install_hint", Type: salt.Text}
	pluginVersion = salt.Param{Name: "api_version", Type: salt.Text, Default: "client.authentication.k8s.io/v1beta1"}
	pluginInfo    = salt.Param{Name: "provide_cluster_info", Type: salt.Bool}
)

func credentialPlugin(value any) (any, error) {
	block, err := salt.Mapping(value)
	if err != nil {
		return nil, err
	}
	// A block that is copied from a kubeconfig has its keys in camelCase.
	snakeCase := strings.NewReplacer("installHint", pluginHint.Name, "apiVersion", pluginVersion.Name, "provideClusterInfo", pluginInfo.Name)
	var given python.Map
	for key, item := range block.(python.Map).All() {
		given = append(given, python.Entry{Key: snakeCase.Replace(key), Value: item})
	}
	args, err := salt.Bind([]salt.Param{pluginCommand, pluginArgs, pluginEnv, pluginHint, pluginVersion, pluginInfo}, given)
	if err != nil {
		return nil, fmt.Errorf("key %w", err)
	}
	config := &api.ExecConfig{
		Command:            salt.Arg[string](args, pluginCommand),
		Args:               salt.Arg[[]string](args, pluginArgs),
		InstallHint:        salt.Arg[string](args, pluginHint),
		APIVersion:         salt.Arg[string](args, pluginVersion),
		ProvideClusterInfo: salt.Arg[bool](args, pluginInfo),
		InteractiveMode:    api.NeverExecInteractiveMode,
	}
	env := salt.Arg[map[string]string](args, pluginEnv)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		config.Env = append(config.Env, api.ExecEnvVar{Name: name, Value: env[name]})
	}
	return config, nil
}

// variables takes a map, or a kubeconfig's list of names and values.
func variables(value any) (any, error) {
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
		pairs = append(pairs, python.Entry{Key: pair.Get("name"), Value: pair.Get("value")})
	}
	return salt.TextMap(pairs)
}
