package cluster

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

// A Patch is a change to an object.
type Patch struct {
	Type types.PatchType
	// Body is a map or, for a JSON patch, a list.
	Body    any
	Manager string
	// Subresource is empty for the object itself.
	Subresource string
}

// Patch changes an object, and returns the result.
func (c *Client) Patch(ctx context.Context, r Resource, ref object.Ref, patch Patch) (object.Object, error) {
	if patch.Type == types.JSONPatchType {
		return c.operate(ctx, r, ref, patch)
	}
	var body object.Object
	if err := convert(patch.Body, &body); err != nil {
		return nil, err
	}
	w := c.update(r, ref, body, func(ctx context.Context, c *Client, body object.Object) (object.Object, error) {
		return c.sendPatch(ctx, r, ref, patch, body)
	})
	if body.Get("metadata", "managedFields") != nil { // which no comparison of content shows
		w.replyFor = nil
	}
	return c.carry(ctx, w)
}

// Merge sends a JSON merge patch, and returns the resulting object.
func (c *Client) Merge(ctx context.Context, r Resource, ref object.Ref, patch object.Object, manager string) (object.Object, error) {
	return c.Patch(ctx, r, ref, Patch{Type: types.MergePatchType, Body: patch, Manager: manager})
}

func (c *Client) sendPatch(ctx context.Context, r Resource, ref object.Ref, patch Patch, body any) (object.Object, error) {
	request := strictly(c.member(http.MethodPatch, r, ref), patch.Manager)
	if patch.Subresource != "" {
		request.SubResource(patch.Subresource)
	}
	reply, err := send(ctx, request, string(patch.Type), body)
	return reply, withoutEcho(err)
}

// operate ties a JSON patch to the object's version, since one that appends to a list must not land twice.
func (c *Client) operate(ctx context.Context, r Resource, ref object.Ref, patch Patch) (object.Object, error) {
	var operations []any
	if err := convert(patch.Body, &operations); err != nil {
		return nil, err
	}
	for pace := NewPace(firstPause); ; {
		before, err := c.Get(ctx, r, ref)
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		w, tied := write{resource: r, ref: ref, isSingle: true}, operations
		if before != nil {
			// It goes last, so that it cannot satisfy the user's own test of the version.
			after := patched(before, operations)
			tie := map[string]any{"op": "add", "path": "/metadata/resourceVersion", "value": cmp.Or(after.Version(), before.Version())}
			w, tied = c.replacement(r, after, patch.Manager), slices.Concat(operations, []any{tie})
		}
		w.send = func(ctx context.Context) (object.Object, error) { return c.sendPatch(ctx, r, ref, patch, tied) }
		reply, err := c.carry(ctx, w)
		if !apierrors.IsConflict(err) || errors.Is(err, ErrInDoubt) || !pace.Allows(ctx, conflictPatience) || pace.Wait(ctx) != nil {
			return reply, err
		}
	}
}

// patched returns what a JSON patch makes of an object.
func patched(o object.Object, operations []any) (result object.Object) {
	document, _ := json.Marshal(o) // it came from JSON
	var patch jsonpatch.Patch
	if convert(operations, &patch) == nil {
		document, _ = patch.Apply(document)
	}
	if json.Unmarshal(document, &result) != nil {
		return o // the server will refuse it too
	}
	return result
}

// convert takes a value through JSON.
func convert(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
