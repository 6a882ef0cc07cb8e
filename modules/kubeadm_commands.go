package modules

import (
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/kubeadm"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A kubeadmCommand is a row: a function, and the subcommand that it runs.
type kubeadmCommand struct {
	name, words string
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
	{name: "version", words: "version --output json", params: anyHost, doc: "Return kubeadm's version.",
		parse: func(output string) (any, error) { return salt.Decode([]byte(output)) }},

	{name: "init", words: "init", doc: "Set up a control plane.",
		params: advertised + "apiserver_cert_extra_sans cert_dir certificate_key control_plane_endpoint config cri_socket " +
			"experimental_upload_certs? upload_certs? feature_gates ignore_preflight_errors image_repository kubernetes_version" +
			networks + " skip_certificate_key_print? skip_phases skip_token_print? token token_ttl rootfs"},
	{name: "join", words: "join", doc: "Join this machine to a cluster.",
		example: "cp.example.com:6443 token=" + sampleToken + " discovery_token_ca_cert_hash=sha256:HASH",
		params: "api_server_endpoint@ " + advertised + "certificate_key config cri_socket discovery_file discovery_token " +
			"discovery_token_ca_cert_hash discovery_token_unsafe_skip_ca_verification? experimental_control_plane? control_plane? " +
			"ignore_preflight_errors node_name skip_phases tls_bootstrap_token token rootfs"},
	{name: "reset", words: "reset --force", params: "cert_dir cri_socket ignore_preflight_errors" + anyHost,
		doc: "Undo `init` or `join` on this machine, without asking."},

	{name: "token_create", words: "token create", params: "token@ config description groups ttl usages" + anyHost,
		doc: "Create a bootstrap token, and return it."},
	{name: "token_delete", words: "token delete", params: "token@!" + anyHost, doc: "Delete a bootstrap token, and return True.",
		example: sampleToken, parse: func(string) (any, error) { return true, nil }},
	{name: "token_generate", words: "token generate", params: anyHost, doc: "Return a random token, without creating it."},
	{name: "token_list", words: "token list", params: anyHost, doc: "Return the bootstrap tokens.", parse: kubeadmTable},

	{name: "config_images_list", words: "config images list", params: "config feature_gates kubernetes_version" + anyHost,
		doc:   "Return the images that kubeadm would use.",
		parse: func(output string) (any, error) { return strings.Fields(output), nil }},
	{name: "config_images_pull", words: "config images pull", params: "config cri_socket feature_gates kubernetes_version" + anyHost,
		doc:   "Pull the images that kubeadm would use, and return their names.",
		parse: func(output string) (any, error) { return kubeadm.Pulled(output), nil }},
	{name: "config_migrate", words: "config migrate", params: "old_config! new_config" + anyHost,
		doc: "Convert a configuration file to the newest API version.", example: "/srv/kubeadm.yaml"},
	{name: "config_print_init_defaults", words: "config print init-defaults", params: "component_configs" + anyHost,
		doc: "Return the default configuration of `init`."},
	{name: "config_print_join_defaults", words: "config print join-defaults", params: "component_configs" + anyHost,
		doc: "Return the default configuration of `join`."},

	{name: "alpha_certs_renew", words: "alpha certs renew", params: "rootfs", instead: "use `kubeadm certs renew`"},
	{name: "alpha_kubeconfig_user", words: "alpha kubeconfig user", params: "client_name! " + advertised + "cert_dir org token rootfs",
		instead: "use `kubeadm kubeconfig user`"},
	{name: "alpha_kubelet_config_download", words: "alpha kubelet config download", params: "kubeconfig kubelet_version rootfs",
		instead: "use `kubeadm upgrade node phase kubelet-config`"},
	{name: "alpha_kubelet_config_enable_dynamic", words: "alpha kubelet config enable-dynamic",
		params: "node_name! kubeconfig kubelet_version rootfs", instead: noReplacement},
	{name: "alpha_selfhosting_pivot", words: "alpha selfhosting pivot", params: "cert_dir config kubeconfig store_certs_in_secrets? rootfs",
		instead: noReplacement},
	{name: "config_upload_from_file", words: "config upload from-file", params: "config!" + anyHost, instead: uploadByPhases},
	{name: "config_upload_from_flags", words: "config upload from-flags", instead: uploadByPhases,
		params: advertised + "apiserver_cert_extra_sans cert_dir cri_socket feature_gates kubernetes_version" + networks + anyHost},
	{name: "config_view", words: "config view", params: anyHost, instead: "use `kubernetes.show_configmap kubeadm-config kube-system`"},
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
