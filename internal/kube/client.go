package kube

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes"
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

// Secrets returns the values to hide from people. The client adds its own credentials, and the secret
// fields of every object that it reads by name or writes. It does not add those of a list, which may
// hold a whole cluster's Secrets: a caller that uses one of them passes it to Learn.
func (c *Client) Secrets() *redact.Secrets { return c.secrets }

// learn skips the records of apps and releases, whose large encoded data no message can quote.
func (c *Client) learn(o object.Object) {
	secretType := o.Text("type")
	if !strings.HasPrefix(secretType, "salt-k8s-bridge/") && secretType != "helm.sh/release.v1" {
		c.secrets.Learn(o)
	}
}

// learnPatch is learn for a merge patch, which does not say what it is a patch of.
func (c *Client) learnPatch(ref object.Ref, patch object.Object) {
	o := ref.Object()
	address := o.Map("metadata")
	maps.Copy(o, patch)
	maps.Copy(address, patch.Map("metadata"))
	o["metadata"] = address
	c.learn(o)
}

// Clientset returns the typed client that kubectl's libraries need, on the same connection. Those libraries name no
// field manager, so the server takes it from the user agent. They also set dryRun themselves; a dry-run client refuses
// a write without it.
func (c *Client) Clientset(manager string) (kubernetes.Interface, error) {
	config := rest.CopyConfig(c.config)
	config.ContentType = plainJSON
	guarded := roundTripper(func(request *http.Request) (*http.Response, error) {
		if c.dryRun && request.Method != http.MethodGet && !request.URL.Query().Has("dryRun") {
			return nil, errors.New("a dry run must not write")
		}
		request = request.Clone(request.Context())
		request.Header.Set("User-Agent", manager)
		response, err := c.transport.RoundTrip(request)
		if err != nil || response.StatusCode != http.StatusNotFound {
			return response, err
		}
		// The libraries take any 404 to mean that the object is gone.
		body, _ := io.ReadAll(response.Body) // it is in memory
		response.Body = io.NopCloser(bytes.NewReader(body))
		if statusIn(body) == nil {
			return nil, foreignResponse(c.Server(), response, body)
		}
		return response, nil
	})
	return kubernetes.NewForConfigAndClient(config, &http.Client{Transport: guarded})
}

// A Writer is Create or Replace.
type Writer func(ctx context.Context, r Resource, o object.Object, manager string) (object.Object, error)

// WriteTyped sends a library's typed object through a Writer, because a Clientset cannot recover from a lost reply.
func WriteTyped[T any](ctx context.Context, write Writer, r Resource, typed *T, manager string) (*T, error) {
	o, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		return nil, err
	}
	o["apiVersion"], o["kind"] = r.APIVersion, r.Kind
	if o, err = write(ctx, r, o, manager); err != nil {
		return nil, err
	}
	reply := new(T)
	return reply, runtime.DefaultUnstructuredConverter.FromUnstructured(o, reply)
}
