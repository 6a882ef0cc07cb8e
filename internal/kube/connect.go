// Package kube turns connection settings into a client for one API server,
// and finds out which kinds that serves. It knows nothing of Salt.
package kube

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/flowcontrol"
)

// defaultTimeout is the API server's own limit for a request.
const defaultTimeout = time.Minute

// A Pool keeps one connection for each way of connecting. The zero value is ready for use.
type Pool struct{ links, servers sync.Map }

// Connect reads the files that the settings name afresh, since an earlier state
// may have rewritten them. The client adds to secrets those that it meets.
func (p *Pool) Connect(settings Settings, secrets *redact.Secrets) (*Client, error) {
	l, err := p.link(settings)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", settings.Origin(), err)
	}
	secrets.Add(l.config.BearerToken)
	secrets.Add(l.config.Password)
	c := &Client{link: l, transport: &transport{link: l}, secrets: secrets}
	if c.api, err = rest.UnversionedRESTClientForConfigAndClient(dynamic.ConfigFor(l.config), &http.Client{Transport: c.transport}); err != nil {
		return nil, fmt.Errorf("%s: %w", settings.Origin(), err)
	}
	return c, nil
}

func (p *Pool) link(settings Settings) (*link, error) {
	config, err := settings.restConfig()
	if err != nil {
		return nil, err
	}
	key, err := fingerprint(settings, config)
	if err != nil {
		return nil, err
	}
	if known, ok := p.links.Load(key); ok {
		return known.(*link), nil
	}
	config.UserAgent = "salt-k8s-bridge"
	config.WarningHandlerWithContext = warningHandler{}
	config.QPS = -1 // callers bound their concurrency, and the server says when to back off
	if settings.QPS > 0 {
		config.RateLimiter = flowcontrol.NewTokenBucketRateLimiter(float32(settings.QPS), cmp.Or(settings.Burst, rest.DefaultBurst))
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
	l := &link{server: known.(*server), config: config, next: next, root: strings.TrimRight(address.Path, "/"), limit: cmp.Or(settings.RequestTimeout, defaultTimeout)}
	p.links.Store(key, l)
	return l, nil
}

// fingerprint is equal for two connections only if one can stand in for the other.
func fingerprint(settings Settings, c *rest.Config) ([sha256.Size]byte, error) {
	data, err := json.Marshal([]any{
		settings, c.Host, c.TLSClientConfig, proxyOf(c), c.Impersonate,
		c.BearerToken, c.BearerTokenFile, c.Username, c.Password, c.ExecProvider, c.AuthProvider,
	})
	return sha256.Sum256(data), err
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
