package cluster

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

// Logs streams a container's log.
func (c *Client) Logs(ctx context.Context, pod object.Ref, opts *corev1.PodLogOptions) (io.ReadCloser, error) {
	return c.member(http.MethodGet, Pods, pod).SubResource("log").
		SpecificallyVersionedParams(opts, scheme.ParameterCodec, corev1.SchemeGroupVersion).Stream(ctx)
}

// Executor prepares an exec in a Pod: over WebSocket or, if the server will not
// upgrade to that, and so before anything has run, over SPDY.
func (c *Client) Executor(pod object.Ref, query url.Values) (remotecommand.Executor, error) {
	if c.dryRun {
		return nil, errors.New("a command cannot be run as a dry run")
	}
	request := c.member(http.MethodPost, Pods, pod).SubResource("exec")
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
