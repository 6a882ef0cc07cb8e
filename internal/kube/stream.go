package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"time"

	corev1 "k8s.io/api/core/v1"
	protocols "k8s.io/apimachinery/pkg/util/remotecommand"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Logs streams a container's log.
func (c *Client) Logs(ctx context.Context, pod object.Ref, opts *corev1.PodLogOptions) (io.ReadCloser, error) {
	request := c.member(http.MethodGet, Pods, pod).SubResource("log").
		SpecificallyVersionedParams(opts, scheme.ParameterCodec, corev1.SchemeGroupVersion)
	log, err := request.Stream(ctx)
	return log, reword(request, err)
}

// ReadLogs returns a container's log, and an error if that is longer than limit bytes.
func (c *Client) ReadLogs(ctx context.Context, pod object.Ref, opts corev1.PodLogOptions, limit int64) ([]byte, error) {
	opts.LimitBytes = cmp.Or(opts.LimitBytes, new(limit+1))
	stream, err := c.Logs(ctx, pod, &opts)
	if err != nil {
		return nil, Explain(pod, "logs", err)
	}
	defer stream.Close() //nolint:errcheck // it is only read
	log, err := io.ReadAll(io.LimitReader(stream, limit+1))
	if int64(len(log)) > limit {
		err = fmt.Errorf("the log is longer than the limit of %d MiB; ask for a part of it", limit>>20)
	}
	return log, Explain(pod, "logs", err)
}

// Executor prepares an exec or an attach in a Pod. It uses WebSocket, and falls back to SPDY only if the server refuses
// the upgrade, when nothing has run yet.
func (c *Client) Executor(pod object.Ref, subresource string, query url.Values) (remotecommand.Executor, error) {
	if c.dryRun {
		return nil, errors.New("a command cannot be run as a dry run")
	}
	if err := c.EndSharedReads(); err != nil {
		return nil, err
	}
	request := c.member(http.MethodPost, Pods, pod).SubResource(subresource)
	if err := request.Error(); err != nil {
		return nil, err
	}
	address := request.URL()
	address.RawQuery = query.Encode()
	config := rest.CopyConfig(c.config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) { return c.upgrade(next, request) })
	})
	webSocket, err := remotecommand.NewWebSocketExecutor(config, http.MethodGet, address.String())
	if err != nil {
		return nil, err
	}
	transport, upgrader, err := spdy.RoundTripperFor(config)
	if err != nil {
		return nil, err
	}
	older, err := remotecommand.NewSPDYExecutorForProtocols(transport, strictUpgrader{upgrader},
		http.MethodPost, address, protocols.StreamProtocolV4Name)
	if err != nil {
		return nil, err
	}
	return remotecommand.NewFallbackExecutor(webSocket, older, func(err error) bool {
		return httpstream.IsUpgradeFailure(err) && !mayHaveRun(err) || httpstream.IsHTTPSProxyError(err)
	})
}

// upgrade bounds the time until a command starts.
func (c *Client) upgrade(next http.RoundTripper, request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(request.Context(), c.limit)
	defer cancel()
	response, err := await(next, request.WithContext(ctx))
	if deadline, _ := ctx.Deadline(); err != nil && !time.Now().Before(deadline) && request.Context().Err() == nil {
		return nil, fmt.Errorf("%s has not answered after %gs; %s", c.Server(), c.limit.Seconds(), checkHealth)
	}
	return response, err
}

// serverFault matches the status in client-go's error for a refusal that has no Status.
var serverFault = regexp.MustCompile(`bad handshake \(5\d\d`)

// mayHaveRun reports a failed upgrade that a proxy may have passed on all the same.
func mayHaveRun(err error) bool {
	failure, _ := errors.AsType[*httpstream.UpgradeFailureError](err)
	status, _ := Status(failure.Cause)
	return status.Code >= http.StatusInternalServerError || serverFault.MatchString(err.Error())
}
