package connection

import (
	"errors"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
)

var errUnconfigured = errors.New(`no cluster is configured; pass kubeconfig=, or add to the minion's config or pillar:
  kubernetes.kubeconfig: /path/to/kubeconfig
  kubernetes.context: name`)

// own returns the layers that are about the chosen server. An alias with one of its own must never reach another, or as someone else.
func (s sources) own() layers {
	if s.isolated {
		return s.chosen
	}
	return slices.Concat(s.chosen, s.ambient)
}

func (s sources) settings() (kube.Settings, error) {
	all, own := slices.Concat(s.chosen, s.ambient), s.own()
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
	settings.HasWithheldCredentials = settings.Host != "" && settings.Credentials == kube.Credentials{} && credentials(identity) != kube.Credentials{}
	settings.CACert, settings.VerifySSL = find[string](identity, caCert), findOptional[bool](identity, verifySSL)
	settings.Impersonate, settings.ImpersonateGroups = find[string](own, impersonate), find[[]string](own, impersonateGroups)
	if settings.Impersonate == "" && settings.ImpersonateGroups != nil {
		return settings, errors.New("'impersonate_groups' needs a user in 'impersonate'")
	}
	settings.Proxy = kube.Proxy{
		URL:     find[string](all, proxy),
		Except:  strings.Join(find[[]string](all, noProxy), ","),
		Headers: find[map[string]string](forProxy(all), proxyHeaders),
	}
	settings.QPS, settings.Burst = find[float64](all, qps), int(find[int64](all, burst))
	settings.RequestTimeout = find[time.Duration](all, requestTimeout)
	settings.PersistConfig = !isFalse(findOptional[bool](all, persistConfig))
	return settings, nil
}

// meantFor leaves out the layers whose credentials were set for another server than the arguments lead to.
func (s sources) meantFor(server kube.Settings, identity layers) layers {
	if credentials(identity[1:]) == (kube.Credentials{}) || !slices.ContainsFunc(targetSettings, s.chosen[0].Has) {
		return identity
	}
	chosen, _ := server.Address() // if there is none, the call fails as it connects
	s.chosen = s.chosen.without(0, targetSettings...)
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
	if configured := find[string](all[1:], proxy); all[0].Has(proxy) && configured != find[string](all, proxy) {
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
	if ownPod := s.inPod && !s.isolated && !isFalse(findOptional[bool](own, inCluster)); !found && !ownPod {
		return server, errUnconfigured
	}
	if server.Kubeconfig == "" && server.KubeconfigData == nil {
		if find[string](s.chosen, context) != "" {
			return server, errors.New("'context' is given, but the server does not come from a kubeconfig")
		}
		return server, nil
	}
	switch named := findOptional[string](own, context); {
	case named == nil && s.strict:
		return server, errors.New("no 'context' is given, and kubernetes.strict forbids using the kubeconfig's current one")
	case named == nil:
	case *named == "": // which a missing pillar value renders to
		return server, errors.New("'context' is empty; leave it out if the kubeconfig has only one")
	default:
		server.Context = *named
	}
	return server, nil
}

func serverIn(all layers) (server kube.Settings, found bool) {
	if server.Kubeconfig = find[string](all, kubeconfig); server.Kubeconfig != "" {
		return server, true
	}
	if server.KubeconfigData = kubeconfigIn(all); server.KubeconfigData != nil {
		return server, true
	}
	server.Host = find[string](all, host)
	return server, server.Host != "" || find[bool](all, inCluster)
}

// kubeconfigIn finds the kubeconfig's data, under either spelling.
func kubeconfigIn(all layers) []byte {
	for _, layer := range all {
		if layer.Has(kubeconfigData) {
			return find[[]byte](layers{layer}, kubeconfigData)
		}
		if layer.Has(dataArgument) {
			return find[[]byte](layers{layer}, dataArgument)
		}
	}
	return nil
}

// credentials takes a token, a password or a plugin from the first layer that
// has one, since only one of them can be sent.
func credentials(all layers) kube.Credentials {
	c := kube.Credentials{ClientCert: find[string](all, clientCert), ClientKey: find[string](all, clientKey)}
	for n := range all {
		upTo := all[:n+1]
		switch token := strings.TrimSpace(find[string](upTo, apiKey)); {
		case token != "":
			scheme := "Bearer"
			if given := findOptional[string](all, apiKeyPrefix); given != nil {
				scheme = *given
			}
			c.Authorization = strings.TrimSpace(scheme + " " + token)
		case find[string](upTo, username)+find[string](upTo, password) != "":
			c.Username, c.Password = find[string](all, username), find[string](all, password)
		case find[*api.ExecConfig](upTo, plugin) != nil:
			c.Exec = find[*api.ExecConfig](upTo, plugin)
		default:
			continue
		}
		break
	}
	return c
}

func isFalse(setting *bool) bool { return setting != nil && !*setting }
