package kube

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // a kubeconfig may name this provider
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// Settings say which cluster to talk to, and as whom.
type Settings struct {
	// The server is the first of these three that is set, or else the one that
	// this process's own Pod belongs to. Kubeconfig may be a list, as in $KUBECONFIG.
	Kubeconfig     string
	KubeconfigData []byte
	Host           string
	// Context may be empty, if the kubeconfig has only one.
	Context string
	// PersistConfig lets a refreshed OIDC token be saved in the kubeconfig file.
	PersistConfig bool

	// Credentials, unless empty, replace those of the kubeconfig or the Pod.
	Credentials Credentials
	// HasWithheldCredentials says that none are sent, because the configured ones are for another server.
	HasWithheldCredentials bool
	// CACert is a path. It and VerifySSL, if set, replace the kubeconfig's choice.
	CACert    string
	VerifySSL *bool
	Proxy     Proxy

	Impersonate       string
	ImpersonateGroups []string
	// QPS is unlimited if 0.
	QPS            float64
	Burst          int
	RequestTimeout time.Duration
}

// Credentials prove who is calling.
type Credentials struct {
	// Authorization is the whole header, as in "Bearer TOKEN".
	Authorization      string
	Username, Password string
	// ClientCert and ClientKey are paths.
	ClientCert, ClientKey string
	Exec                  *api.ExecConfig
}

// Origin names the setting that gives the server.
func (s Settings) Origin() string {
	switch {
	case s.Kubeconfig != "":
		return "kubeconfig " + s.Kubeconfig
	case s.KubeconfigData != nil:
		return "kubeconfig-data"
	case s.Host != "":
		return "host"
	default:
		return "in_cluster"
	}
}

// Address returns the server's URL, in one spelling for each server. It makes no request.
func (s Settings) Address() (string, error) {
	config, err := s.server()
	if err != nil {
		return "", err
	}
	address, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return "", err
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	host := strings.TrimSuffix(strings.ToLower(address.Host), usualPort)
	return address.Scheme + "://" + host + strings.TrimRight(address.Path, "/"), nil
}

func (s Settings) restConfig() (*rest.Config, error) {
	config, err := s.server()
	if err != nil {
		return nil, err
	}
	if s.Credentials != (Credentials{}) {
		s.Credentials.replace(config)
	}
	if s.CACert != "" {
		config.CAFile, config.CAData, config.Insecure = inHome(s.CACert), nil, false
	}
	if s.VerifySSL != nil {
		config.Insecure = !*s.VerifySSL
		if config.Insecure {
			config.CAFile, config.CAData = "", nil
		}
	}
	if s.Impersonate != "" || s.ImpersonateGroups != nil {
		config.Impersonate = rest.ImpersonationConfig{UserName: s.Impersonate, Groups: s.ImpersonateGroups}
	}
	return config, errors.Join(s.Proxy.route(config), rest.LoadTLSFiles(config), findPlugin(config.ExecProvider))
}

func (s Settings) kubeconfigPaths() (paths []string) {
	for _, path := range filepath.SplitList(s.Kubeconfig) {
		paths = append(paths, inHome(path))
	}
	return paths
}

// pathsOf returns those of the files that restConfig has read for a config.
func (s Settings) pathsOf(c *rest.Config) []string {
	paths := append(s.kubeconfigPaths(), c.CAFile, c.CertFile, c.KeyFile, c.BearerTokenFile)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

func (s Settings) server() (*rest.Config, error) {
	switch {
	case s.Kubeconfig != "":
		rules := &clientcmd.ClientConfigLoadingRules{Precedence: s.kubeconfigPaths()}
		if len(rules.Precedence) == 1 {
			rules.ExplicitPath = rules.Precedence[0] // which makes a missing file an error
		}
		file, err := rules.Load()
		if err != nil {
			return nil, err
		}
		return s.fromKubeconfig(file, rules)
	case s.KubeconfigData != nil:
		file, err := clientcmd.Load(s.KubeconfigData)
		if err != nil {
			return nil, err
		}
		return s.fromKubeconfig(file, nil)
	case s.Host == "":
		return rest.InClusterConfig()
	case strings.Contains(s.Host, "://"):
		return &rest.Config{Host: s.Host}, nil
	default: // client-go would send a token in the clear
		return &rest.Config{Host: "https://" + s.Host}, nil
	}
}

func (s Settings) fromKubeconfig(file *api.Config, access clientcmd.ConfigAccess) (*rest.Config, error) {
	known := strings.Join(slices.Sorted(maps.Keys(file.Contexts)), ", ")
	if s.Context == "" && len(file.Contexts) > 1 {
		return nil, fmt.Errorf("it has several contexts, and any `kubectl config use-context` changes its "+
			"current one; set 'context' to one of: %s", known)
	}
	if name := cmp.Or(s.Context, file.CurrentContext); name != "" && file.Contexts[name] == nil {
		return nil, fmt.Errorf("context %q does not exist; set 'context' to one that does: %s",
			name, cmp.Or(known, "there is none"))
	}
	// The non-interactive loader falls back neither to localhost nor to the
	// Pod's own account, either of which would be another cluster.
	overrides := &clientcmd.ConfigOverrides{CurrentContext: s.Context}
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, "", overrides, access).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no context with a server is chosen; set 'context', or the file's current-context")
	}
	if err == nil && (access == nil || !s.PersistConfig) {
		config.AuthConfigPersister = noPersister{}
	}
	return config, err
}

type noPersister struct{}

func (noPersister) Persist(map[string]string) error { return nil }

func (c Credentials) replace(config *rest.Config) {
	config.BearerToken, config.BearerTokenFile, config.AuthProvider = "", "", nil
	config.Username, config.Password, config.ExecProvider = c.Username, c.Password, c.Exec
	config.CertFile, config.KeyFile = inHome(c.ClientCert), inHome(c.ClientKey)
	config.CertData, config.KeyData = nil, nil
	if c.Authorization == "" {
		return
	}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			request = request.Clone(request.Context())
			request.Header.Set("Authorization", c.Authorization)
			return next.RoundTrip(request)
		})
	})
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func findPlugin(plugin *api.ExecConfig) error {
	if plugin == nil {
		return nil
	}
	if _, err := exec.LookPath(plugin.Command); err != nil {
		text := fmt.Sprintf("credential plugin '%s' not found on PATH\n%s", plugin.Command, plugin.InstallHint)
		return errors.New(strings.TrimSpace(text))
	}
	return nil
}

// inHome expands a leading ~/, as a shell would have. A minion that systemd starts has no HOME.
func inHome(path string) string {
	below, isInHome := strings.CutPrefix(path, "~/")
	if !isInHome {
		return path
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, below)
	}
	if account, err := user.Current(); err == nil {
		return filepath.Join(account.HomeDir, below)
	}
	return path
}
