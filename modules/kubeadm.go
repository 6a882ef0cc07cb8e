package modules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/kubeadm"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A kubeadmCommand is a row: a function, and the subcommand that it runs.
type kubeadmCommand struct {
	// words also name the function, less any flags and with underscores between them.
	words string
	// params become flags, in this order. After a name, "!" makes it required,
	// "?" a switch, and "@" a word of the command instead of a flag.
	params string
	doc    string
	// example has the arguments of the help's example.
	example string
	// parse, if set, turns the output into the function's value.
	parse func(output string) (any, error)
	// instead, if set, says what to do now that kubeadm has dropped the subcommand.
	instead string
}

const (
	anyHost        = " kubeconfig rootfs"
	advertised     = "apiserver_advertise_address apiserver_bind_port "
	networks       = " node_name pod_network_cidr service_cidr service_dns_domain"
	sampleToken    = "abcdef.0123456789abcdef"
	noReplacement  = "nothing replaces it"
	uploadByPhases = "use `kubeadm init phase upload-config`"
)

var kubeadmCommands = []kubeadmCommand{
	{words: "version --output json", params: anyHost, doc: "Return kubeadm's version.",
		parse: func(output string) (any, error) { return salt.Decode([]byte(output)) }},

	{words: "init", doc: "Set up a control plane.",
		params: advertised + "apiserver_cert_extra_sans cert_dir certificate_key control_plane_endpoint config " +
			"cri_socket experimental_upload_certs? upload_certs? feature_gates ignore_preflight_errors " +
			"image_repository kubernetes_version" + networks +
			" skip_certificate_key_print? skip_phases skip_token_print? token token_ttl rootfs"},
	{words: "join", doc: "Join this machine to a cluster.",
		example: "cp.example.com:6443 token=" + sampleToken + " discovery_token_ca_cert_hash=sha256:HASH",
		params: "api_server_endpoint@ " + advertised + "certificate_key config cri_socket discovery_file " +
			"discovery_token discovery_token_ca_cert_hash discovery_token_unsafe_skip_ca_verification? " +
			"experimental_control_plane? control_plane? ignore_preflight_errors node_name skip_phases " +
			"tls_bootstrap_token token rootfs"},
	{words: "reset --force", params: "cert_dir cri_socket ignore_preflight_errors" + anyHost,
		doc: "Undo `init` or `join` on this machine, without asking."},

	{words: "token create", params: "token@ config description groups ttl usages" + anyHost,
		doc: "Create a bootstrap token, and return it."},
	{words: "token delete", params: "token@!" + anyHost, doc: "Delete a bootstrap token, and return True.",
		example: sampleToken, parse: func(string) (any, error) { return true, nil }},
	{words: "token generate", params: anyHost, doc: "Return a random token, without creating it."},
	{words: "token list", params: anyHost, doc: "Return the bootstrap tokens.", parse: kubeadmTable},

	{words: "config images list", params: "config feature_gates kubernetes_version" + anyHost,
		doc:   "Return the images that kubeadm would use.",
		parse: func(output string) (any, error) { return strings.Fields(output), nil }},
	{words: "config images pull", params: "config cri_socket feature_gates kubernetes_version" + anyHost,
		doc:   "Pull the images that kubeadm would use, and return their names.",
		parse: func(output string) (any, error) { return kubeadm.Pulled(output), nil }},
	{words: "config migrate", params: "old_config! new_config" + anyHost,
		doc: "Convert a configuration file to the newest API version.", example: "/srv/kubeadm.yaml"},
	{words: "config print init-defaults", params: "component_configs" + anyHost,
		doc: "Return the default configuration of `init`."},
	{words: "config print join-defaults", params: "component_configs" + anyHost,
		doc: "Return the default configuration of `join`."},

	{words: "alpha certs renew", params: "rootfs", instead: "use `kubeadm certs renew`"},
	{words: "alpha kubeconfig user", params: "client_name! " + advertised + "cert_dir org token rootfs",
		instead: "use `kubeadm kubeconfig user`"},
	{words: "alpha kubelet config download", params: "kubeconfig kubelet_version rootfs",
		instead: "use `kubeadm upgrade node phase kubelet-config`"},
	{words: "alpha kubelet config enable-dynamic",
		params: "node_name! kubeconfig kubelet_version rootfs", instead: noReplacement},
	{words: "alpha selfhosting pivot", params: "cert_dir config kubeconfig store_certs_in_secrets? rootfs",
		instead: noReplacement},
	{words: "config upload from-file", params: "config!" + anyHost, instead: uploadByPhases},
	{words: "config upload from-flags", instead: uploadByPhases,
		params: advertised + "apiserver_cert_extra_sans cert_dir cri_socket feature_gates kubernetes_version" +
			networks + anyHost},
	{words: "config view", params: anyHost, instead: "use `kubernetes.show_configmap kubeadm-config kube-system`"},
}

func kubeadmTable(output string) (any, error) {
	rows := []any{}
	for _, cells := range kubeadm.Table(output) {
		row := map[string]any{}
		for heading, cell := range cells {
			row[heading] = cell
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func kubeadmFunctions() []salt.Function {
	functions := []salt.Function{joinParams}
	for _, command := range kubeadmCommands {
		functions = append(functions, command.function())
	}
	return functions
}

func (k kubeadmCommand) function() salt.Function {
	subcommand, _, _ := strings.Cut(k.words, " --")
	name := strings.NewReplacer(" ", "_", "-", "_").Replace(subcommand)
	f := salt.Function{Name: "kubeadm." + name, Strict: true, Effect: salt.Irreversible}
	f.Redaction = salt.ShowsSecrets // kubeadm prints its tokens
	f.Doc = fmt.Sprintf("%s\n\nRuns `kubeadm %s`.", k.doc, k.words)
	f.Example = strings.TrimSpace("salt worker-1 " + f.Name + " " + k.example)
	var words []string
	for spec := range strings.FieldsSeq(k.params) {
		p := salt.Param[any]{Name: strings.TrimRight(spec, "!?@"), Type: salt.Untyped(flagValue)}
		p.Help, p.Required = "`"+flagOf(p)+"`", strings.Contains(spec, "!")
		p.Secret = strings.HasSuffix(p.Name, "token") || strings.HasSuffix(p.Name, "_key")
		if strings.Contains(spec, "?") {
			p.Type, p.Default = salt.Untyped(salt.Bool), false
		}
		if strings.Contains(spec, "@") {
			p.Help, words = "The command's argument.", append(words, p.Name)
		}
		f.Params = append(f.Params, p)
		if p.Required && k.example == "" {
			f.Example += " " + strings.ToUpper(p.Name)
		}
	}
	f.Run = func(ctx context.Context, call *salt.Call) (any, error) { return k.run(ctx, call, f.Params, words) }
	if k.instead != "" {
		dropped := fmt.Sprintf("kubeadm has dropped `%s`; %s", k.words, k.instead)
		f.Doc = "Fail, since " + dropped + "."
		f.Run = func(context.Context, *salt.Call) (any, error) { return nil, errors.New(dropped) }
	}
	return f
}

func flagOf(p salt.Param[any]) string { return "--" + strings.ReplaceAll(p.Name, "_", "-") }

func (k kubeadmCommand) run(ctx context.Context, call *salt.Call, params salt.Params, words []string) (any, error) {
	args := strings.Fields(k.words)
	for _, p := range params {
		value := p.Of(call)
		text, _ := value.(string)
		switch {
		case value == true:
			args = append(args, flagOf(p))
		case text == "":
		case !slices.Contains(words, p.Name):
			args = append(args, flagOf(p), text)
		case strings.HasPrefix(text, "-"):
			return nil, salt.Invalid(fmt.Errorf("'%s' must not start with a dash", p.Name))
		default:
			args = append(args, text)
		}
	}
	output, err := kubeadm.Run(ctx, args...)
	if err != nil || k.parse == nil {
		return output, err
	}
	return k.parse(output)
}

// flagValue spells a list as a,b and a map as a=true,b=false.
func flagValue(value any) (string, error) {
	if gates, isMap := value.(python.Map); isMap {
		var pairs []string
		for name, setting := range gates.All() {
			pairs = append(pairs, fmt.Sprintf("%s=%v", name, setting))
		}
		return strings.Join(pairs, ","), nil
	}
	if _, isList := value.([]any); !isList {
		return salt.Text(value)
	}
	items, err := salt.TextList(value)
	return strings.Join(items, ","), err
}

var createIfNeeded = salt.Flag("create_if_needed", "Create a token if there is none.")

var joinParams = salt.Function{
	Name: "kubeadm.join_params",
	Doc: `Return the endpoint, token and CA hash that a joining machine needs.

They are those of the cluster in $KUBECONFIG, or else in /etc/kubernetes/admin.conf.
The token is None if there is none.`,
	Example:   "salt '*' kubeadm.join_params create_if_needed=True",
	Params:    salt.List(createIfNeeded),
	Strict:    true,
	Effect:    salt.Irreversible,
	Redaction: salt.ShowsSecrets,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		params, err := kubeadm.Join(ctx, createIfNeeded.Of(call))
		result := map[string]any{
			"api-server-endpoint": params.Endpoint, "token": nil, "discovery-token-ca-cert-hash": params.CAHash,
		}
		if params.Token != "" {
			result["token"] = params.Token
		}
		return result, err
	},
}
