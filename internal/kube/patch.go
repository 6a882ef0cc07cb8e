package kube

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

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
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
		return c.jsonPatch(ctx, r, ref, patch)
	}
	var body object.Object
	if err := convert(patch.Body, (*map[string]any)(&body)); err != nil {
		return nil, err
	}
	return c.execute(ctx, c.mergeWrite(r, ref, patch, body))
}

func (c *Client) mergeWrite(r Resource, ref object.Ref, patch Patch, body object.Object) write {
	c.learnPatch(ref, body)
	w := c.update(r, ref, body, func(ctx context.Context, c *Client, body object.Object) (object.Object, error) {
		return c.sendPatch(ctx, r, ref, patch, body)
	})
	if body.Get("metadata", "managedFields") != nil { // comparing content cannot show whether they were written
		w.lostReply = nil
	}
	return w
}

// Merge sends a JSON merge patch, and returns the resulting object.
func (c *Client) Merge(
	ctx context.Context, r Resource, ref object.Ref, patch object.Object, manager string,
) (object.Object, error) {
	return c.Patch(ctx, r, ref, Patch{Type: types.MergePatchType, Body: patch, Manager: manager})
}

func (c *Client) sendPatch(
	ctx context.Context, r Resource, ref object.Ref, patch Patch, body any,
) (object.Object, error) {
	request := strictly(ctx, c.member(http.MethodPatch, r, ref), patch.Manager)
	if patch.Subresource != "" {
		request.SubResource(patch.Subresource)
	}
	reply, err := send(ctx, request, string(patch.Type), body)
	return reply, withoutPatchedObject(err)
}

// jsonPatch pins a JSON patch to the object's version, since one that appends to a list must not be applied twice.
func (c *Client) jsonPatch(ctx context.Context, r Resource, ref object.Ref, patch Patch) (object.Object, error) {
	var operations []any
	if err := convert(patch.Body, &operations); err != nil {
		return nil, err
	}
	for again := ConflictRetries(ctx); ; {
		before, err := c.Get(ctx, r, ref)
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		w, pinned := write{resource: r, ref: ref, noRepeat: true}, operations
		if before != nil {
			merge := asMerge(before, operations)
			pin := map[string]any{"op": "add", "path": "/metadata/resourceVersion", "value": merge.Version()}
			pinned = slices.Concat(operations, []any{pin})
			w = c.mergeWrite(r, ref, Patch{Type: types.MergePatchType, Manager: patch.Manager}, merge)
		}
		w.send = func(ctx context.Context) (object.Object, error) { return c.sendPatch(ctx, r, ref, patch, pinned) }
		reply, err := c.execute(ctx, w)
		if !apierrors.IsConflict(err) || errors.Is(err, ErrOutcomeUnknown) || !again() {
			return reply, err
		}
	}
}

// asMerge returns the merge patch with a JSON patch's effect on o. It ignores errors, which the server will report.
func asMerge(o object.Object, operations []any) object.Object {
	before, _ := json.Marshal(o) // it came from JSON
	var patch jsonpatch.Patch
	merge := object.Object{}
	if convert(operations, &patch) == nil {
		after, _ := patch.Apply(before)
		difference, _ := jsonpatch.CreateMergePatch(before, after)
		_ = json.Unmarshal(difference, (*map[string]any)(&merge))
	}
	merge.Set(cmp.Or(merge.Version(), o.Version()), "metadata", "resourceVersion")
	return merge
}

// convert takes a value through JSON.
func convert(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
