package kube

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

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
