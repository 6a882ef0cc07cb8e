// Package cluster turns connection settings into a client for one API server,
// and finds out which kinds that serves. It knows nothing of Salt.
package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Settings say which cluster to talk to, and as whom.
type Settings struct {
	// Kubeconfig is a path, or a list of them as in $KUBECONFIG.
	Kubeconfig string
	// Context may be empty, for the file's current one.
	Context string
}

// A Pool makes clients that share what they learn of each server. The zero
// value is ready for use.
type Pool struct{ catalogues sync.Map }

// Connect reads the settings afresh, since an earlier state may have rewritten
// the kubeconfig. client-go still shares one connection among equal clients.
func (p *Pool) Connect(settings Settings) (*Client, error) {
	config, err := restConfig(settings)
	if err != nil {
		return nil, fmt.Errorf("kubeconfig %s: %w", settings.Kubeconfig, err)
	}
	config.UserAgent = "salt-k8s-bridge"
	config.QPS = -1 // callers bound their concurrency, and the server says when to back off
	config.WarningHandlerWithContext = warningHandler{}
	api, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))
	if err != nil {
		return nil, fmt.Errorf("kubeconfig %s: %w", settings.Kubeconfig, err)
	}
	known, _ := p.catalogues.LoadOrStore(config.Host, &catalogue{})
	return &Client{config: config, api: api, catalogue: known.(*catalogue)}, nil
}

func restConfig(settings Settings) (*rest.Config, error) {
	paths := filepath.SplitList(settings.Kubeconfig)
	for i, path := range paths {
		if inHome, ok := strings.CutPrefix(path, "~/"); ok {
			home, err := os.UserHomeDir()
			if err != nil {
				return nil, err
			}
			paths[i] = filepath.Join(home, inHome)
		}
	}
	rules := clientcmd.ClientConfigLoadingRules{Precedence: paths}
	if len(paths) == 1 {
		rules.ExplicitPath = paths[0] // which makes a missing file an error
	}
	file, err := rules.Load()
	if err != nil {
		return nil, err
	}
	// The non-interactive loader falls back neither to localhost nor to the
	// Pod's own account, either of which would be another cluster.
	overrides := &clientcmd.ConfigOverrides{CurrentContext: settings.Context}
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, "", overrides, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("no context with a server is chosen; set 'context', or the file's current-context")
	}
	return config, err
}

type warningsKey struct{}

// WithWarnings has the server's warnings about requests made with the returned
// context, such as a deprecation, passed to warn.
func WithWarnings(ctx context.Context, warn func(message string)) context.Context {
	return context.WithValue(ctx, warningsKey{}, warn)
}

type warningHandler struct{}

func (warningHandler) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, message string) {
	if warn, ok := ctx.Value(warningsKey{}).(func(string)); ok {
		warn(message)
	}
}
