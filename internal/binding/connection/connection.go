// Package connection chooses a call's cluster, from its arguments, the
// environment and the minion's settings. It makes no request itself.
package connection

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Open returns a client for the cluster that the call names. It can only
// dry-run if the call is a dry run.
func Open(call *salt.Call) (*kube.Client, error) {
	for _, name := range call.Unknown {
		if meant := otherToolsNames[name]; meant != "" {
			return nil, salt.Invalid(fmt.Errorf("argument '%s' is unknown; did you mean '%s'?", name, meant))
		}
	}
	args := call.Args
	if context.Of(args).Variables != nil {
		args = args.Without(context)
	}
	return open(call, args, false)
}

// OpenWith is Open for a function that lacks Keywords. given stands in for them.
func OpenWith(call *salt.Call, given ...python.Entry) (*kube.Client, error) {
	args, err := salt.Bind(Keywords, given)
	if err != nil {
		return nil, err
	}
	return open(call, args, false)
}

// OpenProfile is OpenWith for the settings of an sdb profile. It refuses an unknown one, which may be a misspelt cluster.
func OpenProfile(call *salt.Call, profile python.Map) (*kube.Client, error) {
	args, err := salt.BindKnown(Keywords, unprefixed(profile), "'%s' is unknown")
	if err != nil {
		return nil, fmt.Errorf("the profile's setting %w", err)
	}
	return open(call, args, false)
}

// OpenFile connects by a kubeconfig's only context, like an alias with only that file.
func OpenFile(call *salt.Call, path string) (*kube.Client, error) {
	args, err := salt.Bind(Keywords, python.Map{kubeconfig.Given(path)})
	if err != nil {
		return nil, err
	}
	return open(call, args, true)
}

// Aliases returns what cluster= can be, in alphabetical order.
func Aliases(call *salt.Call) ([]string, error) {
	configured, err := call.Settings(prefix)
	if err != nil {
		return nil, err
	}
	top, err := topLevel(configured)
	if err != nil {
		return nil, err
	}
	return aliasNames(top), nil
}

// Configured is Aliases, without the default one if no setting names a server for that.
func Configured(call *salt.Call) ([]string, error) {
	names, err := Aliases(call)
	if _, failure := Explain(call); errors.Is(failure, errUnconfigured) {
		names = slices.DeleteFunc(names, func(name string) bool { return name == DefaultAlias })
	}
	return names, err
}

// NamesCluster reports whether a call's own arguments choose its cluster.
func NamesCluster(call *salt.Call) bool { return salt.List(targetSettings, Alias).AnySet(call) }

func sourcesOf(call *salt.Call, args salt.Args) (sources, error) {
	configured, err := call.Settings(prefix)
	if err != nil {
		return sources{}, err
	}
	return gather(args, configured, os.Getenv)
}

func open(call *salt.Call, args salt.Args, isolated bool) (*kube.Client, error) {
	sources, err := sourcesOf(call, args)
	if err != nil {
		return nil, err
	}
	sources.isolated = sources.isolated || isolated
	sources.learnSecrets(&call.Job.Secrets)
	settings, err := sources.settings()
	if err != nil {
		return nil, err
	}
	if settings.HasWithheldCredentials {
		call.Warn("no credentials are sent to this 'host', since the configured ones are for another server; pass its own")
	}
	client, err := salt.Shared[kube.Pool](call.Job).Connect(settings, &call.Job.Secrets)
	if err != nil {
		return nil, err
	}
	if timeout := Timeout.IfDeclared(call); timeout != 0 {
		client.SetDeadline(call.Started.Add(timeout))
	}
	if find(sources.own(), skipUnreachable) {
		call.SkipReason = func() string {
			if !client.IsUnreachable() {
				return ""
			}
			return "Skipped, as skip_unreachable is set: " + client.LastOutage().Error()
		}
	}
	if call.DryRun {
		return client.DryRun(), nil
	}
	return client, nil
}

// Timeout is the parameter that bounds a call's requests. Every "timeout" is made from it.
var Timeout = salt.Key("timeout", salt.Seconds)

func (s sources) learnSecrets(secrets *redact.Secrets) {
	all := slices.Concat(s.chosen, s.defaults)
	for _, layer := range all {
		secrets.HidePaths(maskFields.Of(layer))
	}
	secrets.Add(find(all, apiKey))
	secrets.Add(find(all, password))
	for _, value := range find(all, proxyHeaders) {
		secrets.Add(value)
	}
	if address, err := url.Parse(find(all, proxy)); err == nil {
		word, _ := address.User.Password()
		secrets.Add(word)
	}
}

// A Choice says how a call comes by its server.
type Choice struct {
	// Setting names the server, as in "kubeconfig /etc/salt/kubeconfig", and Origin is where that is set.
	Setting, Origin string
	// Context is empty unless one is named.
	Context string
}

// Explain returns the choice that Open makes.
func Explain(call *salt.Call) (Choice, error) {
	s, err := sourcesOf(call, call.Args)
	if err != nil {
		return Choice{}, err
	}
	settings, err := s.settings()
	if err != nil {
		return Choice{}, err
	}
	choice := Choice{Setting: settings.Origin(), Origin: "the minion's own Pod", Context: settings.Context}
	own := s.own()
	at := slices.IndexFunc(own, func(layer salt.Args) bool {
		server, found := serverIn(layers{layer})
		return found && server.Origin() == choice.Setting
	})
	switch {
	case at < 0:
	case at == 0:
		choice.Origin = "an argument"
	case at < len(s.chosen):
		choice.Origin = fmt.Sprintf("the alias '%s'", Alias.Of(call))
	case at == len(s.chosen):
		name, _, _ := strings.Cut(choice.Setting, " ")
		choice.Origin = "the environment variable " + firstSet(environment[name], s.getenv)
	default:
		choice.Origin = "the minion's config or pillar"
	}
	return choice, nil
}
