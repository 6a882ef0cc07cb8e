// Package connection chooses a call's cluster, from its arguments, the
// environment and the minion's settings. It makes no request itself.
package connection

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// prefix starts the keys of minion config and pillar.
const prefix = "kubernetes."

var (
	kubeconfig = salt.Param{Name: "kubeconfig", Type: salt.Text, Help: "The path of a kubeconfig file on the minion."}
	context    = salt.Param{Name: "context", Type: salt.Text, Help: "The context in that file; by default its current one."}
	alias      = salt.Param{Name: "cluster", Type: salt.Text, Help: "An alias from `kubernetes.clusters`."}
)

// Keywords are the arguments of every function that talks to a cluster.
var Keywords = []salt.Param{kubeconfig, context, alias}

// environment lists each setting's variables; the first that is set wins.
var environment = map[string][]string{
	kubeconfig.Name: {"KUBE_CONFIG_PATH", "KUBECONFIG", "K8S_AUTH_KUBECONFIG"},
	context.Name:    {"KUBE_CTX", "K8S_AUTH_CONTEXT"},
}

// otherWays are saltext-kubernetes's other arguments for choosing a server or
// an identity. To ignore one could send the call to the wrong cluster.
var otherWays = []string{
	"kubeconfig_data", "kubeconfig-data", "host", "in_cluster",
	"api_key", "username", "password", "client_cert", "client_key", "exec",
}

var errUnconfigured = errors.New(`no cluster is configured; pass kubeconfig=, or add to the minion's config or pillar:
  kubernetes.kubeconfig: /path/to/kubeconfig
  kubernetes.context: name`)

// Open returns a client for the cluster that the call names. It can only
// dry-run if the call is a dry run.
func Open(call *salt.Call) (*cluster.Client, error) {
	if i := slices.IndexFunc(call.Unknown, func(name string) bool { return slices.Contains(otherWays, name) }); i >= 0 {
		return nil, fmt.Errorf("connecting by '%s' is not supported; use 'kubeconfig' and 'context'", call.Unknown[i])
	}
	return open(call, call.Args)
}

// OpenDefault is Open for a call whose arguments do not choose the cluster.
func OpenDefault(call *salt.Call) (*cluster.Client, error) {
	args, err := salt.Bind(Keywords, nil)
	if err != nil {
		return nil, err
	}
	return open(call, args)
}

func open(call *salt.Call, args salt.Args) (*cluster.Client, error) {
	options, err := call.Salt("config.option", map[string]any{"value": prefix + "*", "wildcard": true})
	if err != nil {
		return nil, fmt.Errorf("read the minion's settings: %w", err)
	}
	configured, _ := options.(salt.Map)
	settings, err := choose(args, configured, os.Getenv)
	if err != nil {
		return nil, err
	}
	client, err := salt.Shared[cluster.Pool](call.Job).Connect(settings)
	if err == nil && call.DryRun {
		client = client.DryRun()
	}
	return client, err
}

// A layer is one place that settings come from. An empty text hides the layers below.
type layer map[string]any

func choose(args salt.Args, configured salt.Map, getenv func(string) string) (cluster.Settings, error) {
	top := unprefixed(configured)
	layers := []layer{fromEnvironment(getenv), top}
	if name := cmp.Or(salt.Arg[string](args, alias), "default"); name != "default" {
		block, err := aliasBlock(top, name)
		if err != nil {
			return cluster.Settings{}, err
		}
		// An alias with a server of its own must never reach another one.
		if layers = slices.Insert(layers, 0, block); block.namesServer() {
			layers = layers[:1]
		}
	}
	path, err := setting(kubeconfig, args, layers)
	if err != nil {
		return cluster.Settings{}, err
	}
	if path == "" {
		return cluster.Settings{}, errUnconfigured
	}
	name, err := setting(context, args, layers)
	return cluster.Settings{Kubeconfig: path, Context: name}, err
}

func setting(p salt.Param, args salt.Args, layers []layer) (string, error) {
	if args.Has(p) {
		return salt.Arg[string](args, p), nil
	}
	for _, l := range layers {
		if l[p.Name] == nil {
			continue
		}
		text, err := salt.Text(l[p.Name])
		if err != nil {
			return "", fmt.Errorf("the setting %s%s %w", prefix, p.Name, err)
		}
		return text.(string), nil
	}
	return "", nil
}

func (l layer) namesServer() bool {
	return l[kubeconfig.Name] != nil || slices.ContainsFunc(otherWays, func(name string) bool { return l[name] != nil })
}

func aliasBlock(top layer, name string) (layer, error) {
	aliases, _ := top["clusters"].(salt.Map)
	known := []string{"default"}
	for candidate, value := range aliases.All() {
		if block, _ := value.(salt.Map); candidate == name && len(block) > 0 {
			return unprefixed(block), nil
		} else if candidate == name {
			return nil, fmt.Errorf("the cluster alias '%s' has no settings", name)
		}
		known = append(known, candidate)
	}
	//nolint:staticcheck // callers match this text
	return nil, fmt.Errorf("Unknown kubernetes cluster alias '%s'; known are: %s", name, strings.Join(known, ", "))
}

func unprefixed(settings salt.Map) layer {
	l := layer{}
	for key, value := range settings.All() {
		l[strings.TrimPrefix(key, prefix)] = value
	}
	return l
}

func fromEnvironment(getenv func(string) string) layer {
	l := layer{}
	for name, variables := range environment {
		if i := slices.IndexFunc(variables, func(variable string) bool { return getenv(variable) != "" }); i >= 0 {
			l[name] = getenv(variables[i])
		}
	}
	return l
}
