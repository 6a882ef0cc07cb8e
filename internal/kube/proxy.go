package kube

import (
	"errors"
	"net/http"
	"net/url"

	"golang.org/x/net/http/httpproxy"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
)

// A Proxy is an HTTP proxy. The zero value uses the kubeconfig's proxy-url, or else $HTTPS_PROXY.
type Proxy struct {
	URL string
	// Except lists the hosts that are reached directly, as $NO_PROXY does.
	Except string
	// Headers go with each request for a tunnel.
	Headers map[string]string
}

func (p Proxy) route(config *rest.Config) error {
	headers := http.Header{}
	for name, value := range p.Headers {
		headers.Set(name, value)
	}
	via, err := p.choose(config)
	config.Proxy = http.ProxyURL(via)
	if via == nil || len(headers) == 0 {
		return err
	}
	// The streams of exec take no headers, but do take a password in the URL.
	login := http.Request{Header: http.Header{"Authorization": headers["Proxy-Authorization"]}}
	if user, password, isBasic := login.BasicAuth(); isBasic {
		via.User = url.UserPassword(user, password)
	}
	inner := config.WrapTransport
	config.WrapTransport = func(next http.RoundTripper) http.RoundTripper {
		// client-go shares no transport that has a Proxy, so this one is ours to change.
		if transport := underlying(next); transport != nil {
			transport.ProxyConnectHeader = headers
		}
		return next
	}
	config.Wrap(inner)
	return nil
}

// choose returns the proxy of the one server that config is for, or nil.
func (p Proxy) choose(config *rest.Config) (*url.URL, error) {
	via := proxyOf(config)
	if p.URL != "" {
		var err error
		if via, err = url.Parse(p.URL); err != nil || via.Host == "" {
			return nil, errors.New("'proxy' must be a URL, such as http://proxy:3128")
		}
	}
	server, err := url.Parse(config.Host)
	if via == nil || p.Except == "" || err != nil {
		return via, nil //nolint:nilerr // client-go reports a malformed host
	}
	rules := httpproxy.Config{HTTPProxy: via.String(), HTTPSProxy: via.String(), NoProxy: p.Except}
	return rules.ProxyFunc()(server)
}

// proxyOf returns the proxy that client-go would use for config, or nil.
func proxyOf(config *rest.Config) *url.URL {
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil
	}
	via, _ := http.ProxyFromEnvironment(&http.Request{URL: server})
	if config.Proxy != nil {
		via, _ = config.Proxy(&http.Request{URL: server})
	}
	if via == nil {
		return nil
	}
	return new(*via)
}

func underlying(next http.RoundTripper) *http.Transport {
	if wrapper, ok := next.(utilnet.RoundTripperWrapper); ok {
		return underlying(wrapper.WrappedRoundTripper())
	}
	transport, _ := next.(*http.Transport)
	return transport
}
