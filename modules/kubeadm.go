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

func kubeadmFunctions() []salt.Function {
	functions := []salt.Function{joinParams}
	for _, command := range kubeadmCommands {
		functions = append(functions, command.function())
	}
	return functions
}

func (k kubeadmCommand) function() salt.Function {
	f := salt.Function{Name: "kubeadm." + k.name, Strict: true, Effect: salt.Irreversible}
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
