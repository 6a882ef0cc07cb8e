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

// ApplyOptions say on whose behalf an object is applied.
type ApplyOptions struct {
	Manager string
	// Force takes conflicting fields from their owners.
	Force bool
}

// Apply makes a server-side apply, and returns the resulting object. A field
// that the kind does not have is an error.
func (c *Client) Apply(ctx context.Context, r Resource, o object.Object, opts ApplyOptions) (object.Object, error) {
	request := c.member(http.MethodPatch, r, o.Ref()).
		Param("fieldManager", opts.Manager).
		Param("fieldValidation", metav1.FieldValidationStrict).
		Param("force", strconv.FormatBool(opts.Force))
	return send(ctx, request, string(types.ApplyYAMLPatchType), o)
}

// Merge sends a JSON merge patch, and returns the resulting object.
func (c *Client) Merge(ctx context.Context, r Resource, ref object.Ref, patch object.Object, manager string) (object.Object, error) {
	request := c.member(http.MethodPatch, r, ref).Param("fieldManager", manager)
	return send(ctx, request, string(types.MergePatchType), patch)
}

// DeleteOptions say how an object is deleted.
type DeleteOptions struct {
	// Propagation is Background if empty. The server's own default would leave
	// a Job's Pods running.
	Propagation string
	// GracePeriod is in seconds; nil leaves it to the object.
	GracePeriod *int64
}

// Delete deletes live, but not a namesake that has replaced it. It returns the
// server's reply, which is a Status or the object, or nil if it was gone.
func (c *Client) Delete(ctx context.Context, r Resource, live object.Object, opts DeleteOptions) (object.Object, error) {
	propagation := metav1.DeletePropagationBackground
	if opts.Propagation != "" {
		propagation = metav1.DeletionPropagation(opts.Propagation)
	}
	body := metav1.DeleteOptions{
		PropagationPolicy:  &propagation,
		GracePeriodSeconds: opts.GracePeriod,
		Preconditions:      metav1.NewUIDPreconditions(live.Text("metadata", "uid")),
	}
	if c.dryRun {
		// When a deletion has a body, the server ignores the options in its URL.
		body.DryRun = []string{metav1.DryRunAll}
	}
	reply, err := send(ctx, c.member(http.MethodDelete, r, live.Ref()), "application/json", body)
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
