package cluster

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

const plainJSON = "application/json"

// ApplyOptions say on whose behalf an object is applied.
type ApplyOptions struct {
	Manager string
	// Force takes conflicting fields from their owners.
	Force bool
}

// Apply makes a server-side apply, and returns the resulting object.
func (c *Client) Apply(ctx context.Context, r Resource, o object.Object, opts ApplyOptions) (object.Object, error) {
	request := strictly(c.member(http.MethodPatch, r, o.Ref()), opts.Manager).Param("force", strconv.FormatBool(opts.Force))
	return send(ctx, request, string(types.ApplyYAMLPatchType), o)
}

// Create makes an object that does not exist yet, and returns it.
func (c *Client) Create(ctx context.Context, r Resource, o object.Object, manager string) (object.Object, error) {
	return send(ctx, strictly(c.collection(http.MethodPost, r, o.Ref().Namespace), manager), plainJSON, o)
}

// Replace overwrites an object, unless it has changed since o's resourceVersion.
func (c *Client) Replace(ctx context.Context, r Resource, o object.Object, manager string) (object.Object, error) {
	return send(ctx, strictly(c.member(http.MethodPut, r, o.Ref()), manager), plainJSON, o)
}

// A Patch is a change to an object.
type Patch struct {
	Type    types.PatchType
	Body    any
	Manager string
	// Subresource is empty for the object itself.
	Subresource string
}

// Patch changes an object, and returns the result.
func (c *Client) Patch(ctx context.Context, r Resource, ref object.Ref, patch Patch) (object.Object, error) {
	request := strictly(c.member(http.MethodPatch, r, ref), patch.Manager)
	if patch.Subresource != "" {
		request.SubResource(patch.Subresource)
	}
	reply, err := send(ctx, request, string(patch.Type), patch.Body)
	return reply, withoutEcho(err)
}

// Merge sends a JSON merge patch, and returns the resulting object.
func (c *Client) Merge(ctx context.Context, r Resource, ref object.Ref, patch object.Object, manager string) (object.Object, error) {
	return c.Patch(ctx, r, ref, Patch{Type: types.MergePatchType, Body: patch, Manager: manager})
}

// strictly makes a field that the kind does not have an error.
func strictly(request *rest.Request, manager string) *rest.Request {
	return request.Param("fieldManager", manager).Param("fieldValidation", metav1.FieldValidationStrict)
}

// DeleteOptions say how an object is deleted.
type DeleteOptions struct {
	// Propagation is Background if empty. The server's own default would leave
	// a Job's Pods running.
	Propagation string
	// GracePeriod is in seconds; nil leaves it to the object.
	GracePeriod *int64
}

// Delete deletes live and, if that has a UID, never a namesake that has replaced
// it. It returns the server's reply, a Status or the object, or nil if it was gone.
func (c *Client) Delete(ctx context.Context, r Resource, live object.Object, opts DeleteOptions) (object.Object, error) {
	propagation := metav1.DeletePropagationBackground
	if opts.Propagation != "" {
		propagation = metav1.DeletionPropagation(opts.Propagation)
	}
	body := metav1.DeleteOptions{PropagationPolicy: &propagation, GracePeriodSeconds: opts.GracePeriod}
	if live.UID() != "" {
		body.Preconditions = metav1.NewUIDPreconditions(live.UID())
	}
	if c.dryRun {
		// When a deletion has a body, the server ignores the options in its URL.
		body.DryRun = []string{metav1.DryRunAll}
	}
	reply, err := send(ctx, c.member(http.MethodDelete, r, live.Ref()), plainJSON, body)
	if isAbsent(err, live.Ref()) {
		return nil, nil
	}
	return reply, err
}

func send(ctx context.Context, request *rest.Request, contentType string, body any) (object.Object, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	return fetchObject(ctx, request.SetHeader("Content-Type", contentType).Body(escapeForYAML(data)))
}
