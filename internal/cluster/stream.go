package cluster

import (
	"errors"
	"net/http"
	"net/url"

	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

var pods = Resource{APIVersion: "v1", Kind: "Pod", Plural: "pods", Namespaced: true}

// Executor prepares an exec in a Pod: over WebSocket or, if the server will not
// upgrade to that, and so before anything has run, over SPDY.
func (c *Client) Executor(pod object.Ref, query url.Values) (remotecommand.Executor, error) {
	if c.dryRun {
		return nil, errors.New("a command cannot be run as a dry run")
	}
	request := c.member(http.MethodPost, pods, pod).SubResource("exec")
	if err := request.Error(); err != nil {
		return nil, err
	}
	address := request.URL()
	address.RawQuery = query.Encode()
	webSocket, err := remotecommand.NewWebSocketExecutor(c.config, http.MethodGet, address.String())
	if err != nil {
		return nil, err
	}
	spdy, err := remotecommand.NewSPDYExecutor(c.config, http.MethodPost, address)
	if err != nil {
		return nil, err
	}
	return remotecommand.NewFallbackExecutor(webSocket, spdy, func(err error) bool {
		return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
	})
}
