// Package kube is the client for one API server. It connects, discovers kinds, reads, writes and watches objects, and
// retries transient errors. It knows nothing of Salt.
package kube

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/flowcontrol"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
)

// defaultTimeout is the API server's own limit for a request.
const defaultTimeout = time.Minute

// A Pool keeps one connection for each distinct Settings. The zero value is ready for use.
type Pool struct {
	connections, servers sync.Map
	// latest has an *opened for the JSON of each Settings.
	latest sync.Map
	shared sharedReads
}

// Connect returns a client for one call. It reads the files that the settings name each time, since an earlier state
// may have rewritten them. The client adds the secret values that it meets to secrets.
func (p *Pool) Connect(settings Settings, secrets *redact.Secrets) (*Client, error) {
	conn, err := p.connection(settings)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", settings.Origin(), err)
	}
	secrets.Add(conn.config.BearerToken)
	secrets.Add(conn.config.Password)
	c := &Client{connection: conn, transport: &transport{connection: conn}, secrets: secrets}
	c.api, err = rest.UnversionedRESTClientForConfigAndClient(
		dynamic.ConfigFor(conn.config), &http.Client{Transport: c.transport})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", settings.Origin(), err)
	}
	return c, nil
}

// An opened is a connection, with the files that it was made from.
type opened struct {
	*connection
	paths []string
	// contents were read beforehand, by the paths that were known then.
	contents map[string]string
}

// connection parses the files of the settings only if they have changed.
func (p *Pool) connection(settings Settings) (*connection, error) {
	key, _ := json.Marshal(settings) // which open reports
	now := &opened{contents: map[string]string{}}
	if known, isKnown := p.latest.Load(string(key)); isKnown {
		before := known.(*opened)
		for _, path := range before.paths {
			content, err := os.ReadFile(path)
			now.contents[path] = fmt.Sprint(err) + string(content)
		}
		if maps.Equal(now.contents, before.contents) {
			return before.connection, nil
		}
	}
	config, err := settings.restConfig()
	if err != nil {
		return nil, err
	}
	now.paths = settings.pathsOf(config)
	if now.connection, err = p.open(settings, config); err != nil {
		return nil, err
	}
	p.latest.Store(string(key), now)
	return now.connection, nil
}

func (p *Pool) open(settings Settings, config *rest.Config) (*connection, error) {
	key, err := fingerprint(settings, config)
	if err != nil {
		return nil, err
	}
	if known, ok := p.connections.Load(key); ok {
		return known.(*connection), nil
	}
	config.UserAgent = "salt-k8s-bridge"
	config.WarningHandlerWithContext = warningHandler{}
	config.QPS = -1 // callers bound their concurrency, and the server says when to back off
	if settings.QPS > 0 {
		burst := cmp.Or(settings.Burst, rest.DefaultBurst)
		config.RateLimiter = flowcontrol.NewTokenBucketRateLimiter(float32(settings.QPS), burst)
	}
	next, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	address, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	known, _ := p.servers.LoadOrStore(config.Host, &server{})
	conn := &connection{server: known.(*server), config: config, next: next, shared: &p.shared}
	conn.root, conn.limit = strings.TrimRight(address.Path, "/"), cmp.Or(settings.RequestTimeout, defaultTimeout)
	p.connections.Store(key, conn)
	return conn, nil
}

// fingerprint is equal for two connections only if they are interchangeable.
func fingerprint(settings Settings, c *rest.Config) ([sha256.Size]byte, error) {
	data, err := json.Marshal([]any{
		settings, c.Host, c.TLSClientConfig, proxyOf(c), c.Impersonate,
		c.BearerToken, c.BearerTokenFile, c.Username, c.Password, c.ExecProvider, c.AuthProvider,
	})
	return sha256.Sum256(data), err
}

type warningsKey struct{}

// WithWarnings returns a context whose requests pass the server's warnings, such as deprecations, to warn.
func WithWarnings(ctx context.Context, warn func(message string)) context.Context {
	return context.WithValue(ctx, warningsKey{}, warn)
}

type warningHandler struct{}

func (warningHandler) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, message string) {
	if warn, ok := ctx.Value(warningsKey{}).(func(string)); ok {
		warn(message)
	}
}
