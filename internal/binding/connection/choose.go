package connection

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
)

var errUnconfigured = errors.New(`no cluster is configured; pass kubeconfig=, or add to the minion's config or pillar:
  kubernetes.kubeconfig: /path/to/kubeconfig
  kubernetes.context: name`)

// own returns the layers that are about the chosen server. An alias with one of its own must never
// reach another, or as someone else.
func (s sources) own() layers {
	if s.isolated {
		return s.chosen
	}
	return slices.Concat(s.chosen, s.defaults)
}

func (s sources) settings() (kube.Settings, error) {
	all, own := slices.Concat(s.chosen, s.defaults), s.own()
	if err := s.checkEnvironment(); err != nil {
		return kube.Settings{}, err
	}
	settings, err := s.server()
	if err != nil {
		return settings, err
	}
	// A kubeconfig or a Pod brings its own identity, which only the call can replace.
	identity := s.chosen
	if settings.Host != "" {
		identity = own
	}
	settings.Credentials = credentials(s.meantFor(settings, identity))
	settings.HasWithheldCredentials = settings.Host != "" && settings.Credentials == kube.Credentials{} &&
		credentials(identity) != kube.Credentials{}
	settings.CACert, settings.VerifySSL = find(identity, caCert), find(identity, verifySSL)
	settings.Impersonate, settings.ImpersonateGroups = find(own, impersonate), find(own, impersonateGroups)
	if settings.Impersonate == "" && settings.ImpersonateGroups != nil {
		return settings, errors.New("'impersonate_groups' needs a user in 'impersonate'")
	}
	settings.Proxy = kube.Proxy{
		URL:     find(all, proxy),
		Except:  strings.Join(find(all, noProxy), ","),
		Headers: find(forProxy(all), proxyHeaders),
	}
	settings.QPS, settings.Burst = find(all, qps), int(find(all, burst))
	settings.RequestTimeout = find(all, requestTimeout)
	settings.PersistConfig = !isFalse(find(all, persistConfig))
	return settings, nil
}

// meantFor leaves out the layers whose credentials were set for another server than the arguments lead to.
func (s sources) meantFor(server kube.Settings, identity layers) layers {
	if credentials(identity[1:]) == (kube.Credentials{}) || !targetSettings.AnySet(s.chosen[0]) {
		return identity
	}
	chosen, _ := server.Address() // if there is none, the call fails as it connects
	s.chosen = s.chosen.without(0, targetSettings)
	meant := identity[:1:1]
	for i := 1; i < len(identity); i++ {
		own := s.bySettings()
		if i == len(s.chosen)+inEnvironment {
			own = s.byVariables()
		} else if i > len(s.chosen) {
			own.chosen = s.chosen[:1] // an alias may lead elsewhere too
		}
		if address, err := own.address(); err == nil && address == chosen {
			meant = append(meant, identity[i])
		}
	}
	return meant
}

// forProxy returns the layers whose headers are for the proxy in use.
func forProxy(all layers) layers {
	if configured := find(all[1:], proxy); proxy.IsSet(all[0]) && configured != find(all, proxy) {
		return all[:1]
	}
	return all
}

func (s sources) server() (kube.Settings, error) {
	own := s.own()
	server, found := serverIn(s.chosen[:1])
	if !found {
		server, found = serverIn(own)
	}
	if ownPod := s.inPod && !s.isolated && !isFalse(find(own, InCluster)); !found && !ownPod {
		return server, errUnconfigured
	}
	if server.Kubeconfig == "" && server.KubeconfigData == nil {
		if find(s.chosen, context).Name != "" {
			return server, errors.New("'context' is given, but the server does not come from a kubeconfig")
		}
		return server, nil
	}
	switch named := findOptional(own, context); {
	case named == nil && s.strict:
		return server,
			errors.New("no 'context' is given, and kubernetes.strict forbids using the kubeconfig's current one")
	case named == nil:
	case named.Name == "": // which a missing pillar value renders to
		return server, errors.New("'context' is empty; leave it out if the kubeconfig has only one")
	default:
		server.Context = named.Name
	}
	return server, nil
}

func serverIn(all layers) (server kube.Settings, found bool) {
	server.Kubeconfig = find(all, kubeconfig)
	if server.Kubeconfig != "" {
		return server, true
	}
	server.KubeconfigData = kubeconfigIn(all)
	if server.KubeconfigData != nil {
		return server, true
	}
	server.Host = find(all, Host)
	return server, server.Host != "" || isTrue(find(all, InCluster))
}

// kubeconfigIn finds the kubeconfig's data, under either spelling.
func kubeconfigIn(all layers) []byte {
	for _, layer := range all {
		if kubeconfigData.IsSet(layer) {
			return kubeconfigData.Of(layer)
		}
		if dataArgument.IsSet(layer) {
			return dataArgument.Of(layer)
		}
	}
	return nil
}

// credentials takes a token, a password or a plugin from the first layer that
// has one, since only one of them can be sent.
func credentials(all layers) kube.Credentials {
	c := kube.Credentials{ClientCert: find(all, clientCert), ClientKey: find(all, clientKey)}
	for n := range all {
		upTo := all[:n+1]
		switch token := strings.TrimSpace(find(upTo, apiKey)); {
		case token != "":
			scheme := "Bearer"
			if given := findOptional(all, apiKeyPrefix); given != nil {
				scheme = *given
			}
			c.Authorization = strings.TrimSpace(scheme + " " + token)
		case find(upTo, username)+find(upTo, password) != "":
			c.Username, c.Password = find(all, username), find(all, password)
		case find(upTo, plugin) != nil:
			c.Exec = find(upTo, plugin)
		default:
			continue
		}
		break
	}
	return c
}

func isTrue(setting *bool) bool  { return setting != nil && *setting }
func isFalse(setting *bool) bool { return setting != nil && !*setting }

// checkEnvironment refuses variables that lead to another server than the settings do. Under
// salt-call they are those of somebody's shell, and may have been set for something else.
func (s sources) checkEnvironment() error {
	variables := s.defaults[inEnvironment : inEnvironment+1]
	_, isChosen := serverIn(s.chosen)
	_, hasServer := serverIn(variables)
	_, isConfigured := serverIn(s.defaults[atTopLevel:])
	if s.isolated || !isChosen && !isConfigured || (isChosen || !hasServer) && !context.IsSet(variables[0]) {
		return nil
	}
	bySettings, byVariables := s, s.byVariables()
	bySettings.defaults = s.defaults.without(inEnvironment, targetSettings)
	configured, unusable := bySettings.address()
	if unusable != nil && (isChosen || !hasServer) {
		return nil // the variables only supply a context
	}
	found, err := byVariables.address()
	if err == nil && unusable == nil && found == configured {
		return nil
	}
	return fmt.Errorf("the environment and the minion's settings lead to different servers; unset the variable, or choose with 'cluster' or 'kubeconfig'\n%s: %s\nthe settings: %s",
		s.variablesInUse(), byVariables.describe(), bySettings.describe())
}

// byVariables returns the sources with the environment's server, if that names one, in the place of the top level's.
func (s sources) byVariables() sources {
	if _, hasServer := serverIn(s.defaults[:atTopLevel]); hasServer {
		s.defaults = s.defaults.without(atTopLevel, serverSettings)
	}
	return s
}

// bySettings is the other way round.
func (s sources) bySettings() sources {
	if _, hasServer := serverIn(s.defaults[atTopLevel:]); hasServer {
		s.defaults = s.defaults.without(inEnvironment, serverSettings)
	}
	return s
}

func (s sources) address() (string, error) {
	server, err := s.server()
	if err != nil {
		return "", err
	}
	return server.Address()
}

// describe says where the sources lead, and how.
func (s sources) describe() string {
	server, _ := s.server() // address has the same error
	address, err := s.address()
	if err != nil {
		address = err.Error()
	}
	return fmt.Sprintf("%s (%s)", address, server.Origin())
}

func (s sources) variablesInUse() string {
	var names []string
	for _, p := range targetSettings {
		if p.IsSet(s.defaults[inEnvironment]) {
			names = append(names, firstSet(environment[p.Name], s.getenv))
		}
	}
	return strings.Join(names, " and ")
}
