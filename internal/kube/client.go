package kube

import (
	"context"
	"fmt"
	"net/http"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
)

// A Client talks to one API server, for one call. It is safe for concurrent use.
type Client struct {
	*connection
	transport *transport
	api       *rest.RESTClient
	secrets   *redact.Secrets
	dryRun    bool
}

// SetDeadline limits how long the call waits for a server that hangs or fails. One that answers is not cut off.
func (c *Client) SetDeadline(deadline time.Time) {
	c.transport.mu.Lock()
	defer c.transport.mu.Unlock()
	c.transport.deadline, c.transport.overdue = deadline, nil
}

// RetryTimeout is how long a transient error is retried.
func (c *Client) RetryTimeout() time.Duration {
	_, retryTimeout, _ := c.transport.timeouts()
	return retryTimeout
}

// Since is time.Since by the server's clock, to within a second.
func (c *Client) Since(moment time.Time) time.Duration {
	return time.Since(moment) + time.Duration(c.clockOffset.Load())
}

// LastOutage returns the outage that the latest attempt at a request met, or nil.
func (c *Client) LastOutage() *Outage {
	c.transport.mu.Lock()
	defer c.transport.mu.Unlock()
	return c.transport.lastOutage
}

// IsUnreachable reports that no connection has been made, for this call or an earlier one of the job.
func (c *Client) IsUnreachable() bool {
	lastOutage := c.LastOutage()
	return lastOutage != nil && lastOutage.isUnreachable && !c.hasConnected.Load()
}

// DryRun returns a client whose writes the server checks and answers, but never stores. This cannot be turned off.
func (c *Client) DryRun() *Client {
	dry := *c
	dry.dryRun = true
	return &dry
}

// IsDryRun reports whether the client came from DryRun.
func (c *Client) IsDryRun() bool { return c.dryRun }

// Server returns the API server's address.
func (c *Client) Server() string { return c.config.Host }

// VerifiesServer reports whether the server has to prove who it is.
func (c *Client) VerifiesServer() bool {
	return !c.config.Insecure && rest.IsConfigTransportTLS(*c.config)
}

// Ping checks that the server answers, and accepts the credentials.
func (c *Client) Ping(ctx context.Context) error {
	var versions metav1.APIVersions
	if err := fetch(ctx, c.request(http.MethodGet).AbsPath("/api"), &versions); err != nil {
		return err
	}
	if len(versions.Versions) == 0 {
		return fmt.Errorf("%s is not a Kubernetes API server", c.Server())
	}
	return nil
}

// Version returns the server's build information.
func (c *Client) Version(ctx context.Context) (object.Object, error) {
	return fetchObject(ctx, c.request(http.MethodGet).AbsPath("/version"))
}

// Health returns "ok", or else the server's list of checks, or why there is no answer.
func (c *Client) Health(ctx context.Context) string {
	body, err := c.request(http.MethodGet).AbsPath("/healthz").DoRaw(ctx)
	if len(body) == 0 && err != nil {
		return WithoutURL(err).Error()
	}
	return string(body)
}

// request starts every request, so that none can forget the dry run.
func (c *Client) request(method string) *rest.Request {
	request := c.api.Verb(method).Param("timeout", c.limit.String())
	if c.dryRun && method != http.MethodGet {
		request.Param("dryRun", metav1.DryRunAll)
	}
	return request
}

// collection addresses a resource's objects in a namespace, or in all of them.
func (c *Client) collection(method string, r Resource, namespace string) *rest.Request {
	return c.request(method).AbsPath(apiPath(r.APIVersion)).
		NamespaceIfScoped(namespace, r.Namespaced && namespace != "").Resource(r.Plural)
}

// member addresses one object. client-go refuses a name that is empty or would lead to another URL.
func (c *Client) member(method string, r Resource, ref object.Ref) *rest.Request {
	return c.request(method).AbsPath(apiPath(r.APIVersion)).
		NamespaceIfScoped(ref.Namespace, r.Namespaced).Resource(r.Plural).Name(ref.Name)
}

func fetch(ctx context.Context, request *rest.Request, into any) error {
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return reword(request, err)
	}
	body, _ := result.Raw()
	if err := json.Unmarshal(body, into); err != nil {
		return fmt.Errorf("%s did not answer as a Kubernetes API server: %w", request.URL().Host, err)
	}
	return nil
}

func fetchObject(ctx context.Context, request *rest.Request) (object.Object, error) {
	var reply map[string]any
	err := fetch(ctx, request, &reply)
	return reply, err
}
