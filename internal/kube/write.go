package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/rest"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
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
	c.learn(o)
	apply := func(ctx context.Context, c *Client, o object.Object) (object.Object, error) {
		request := strictly(ctx, c.member(http.MethodPatch, r, o.Ref()), opts.Manager)
		return send(ctx, request.Param("force", strconv.FormatBool(opts.Force)), string(types.ApplyYAMLPatchType), o)
	}
	return c.execute(ctx, c.update(r, o.Ref(), o, apply))
}

// Create makes an object that does not exist yet, and returns it.
func (c *Client) Create(ctx context.Context, r Resource, o object.Object, manager string) (object.Object, error) {
	// If the server generated the name, a retry would create a second object.
	if prefix := o.Text("metadata", "generateName"); prefix != "" && o.Ref().Name == "" {
		o = o.Copy()
		o.Set(fmt.Sprintf("%.58s%s", prefix, rand.String(5)), "metadata", "name")
	}
	c.learn(o)
	return c.execute(ctx, write{
		resource: r, ref: o.Ref(),
		send: func(ctx context.Context) (object.Object, error) {
			return send(ctx, strictly(ctx, c.collection(http.MethodPost, r, o.Ref().Namespace), manager), plainJSON, o)
		},
		lostReply: func(_ context.Context, a *attempts, live object.Object) (object.Object, error) {
			if !c.hasCreated(a, o, live) {
				return nil, nil
			}
			return live, nil
		},
	})
}

// Replace overwrites an object, unless it has changed since o's resourceVersion.
func (c *Client) Replace(ctx context.Context, r Resource, o object.Object, manager string) (object.Object, error) {
	c.learn(o)
	put := func(ctx context.Context, c *Client, o object.Object) (object.Object, error) {
		return send(ctx, strictly(ctx, c.member(http.MethodPut, r, o.Ref()), manager), plainJSON, o)
	}
	return c.execute(ctx, c.update(r, o.Ref(), o, put))
}

// strictly sets the field manager, and makes an unknown field an error unless the context allows it.
func strictly(ctx context.Context, request *rest.Request, manager string) *rest.Request {
	validation := metav1.FieldValidationStrict
	if ctx.Value(unknownFieldsKey{}) == true {
		validation = metav1.FieldValidationWarn
	}
	return request.Param("fieldManager", manager).Param("fieldValidation", validation)
}

type unknownFieldsKey struct{}

// WithUnknownFields returns a context in which, if they are allowed, the server drops unknown fields with
// a warning. That does not hold for an apply.
func WithUnknownFields(ctx context.Context, areAllowed bool) context.Context {
	return context.WithValue(ctx, unknownFieldsKey{}, areAllowed)
}

// DeleteOptions say how an object is deleted.
type DeleteOptions struct {
	// Propagation is Background if empty. The server's own default would leave a Job's Pods running.
	Propagation string
	// GracePeriod is in seconds; nil leaves it to the object.
	GracePeriod *int64
	// IfUnchanged makes the deletion fail with a conflict if the object has changed since it was read.
	IfUnchanged bool
}

// Delete deletes live, and never a newer object of the same name. It returns the server's reply, which is a Status or
// the object, or nil if the object was already gone.
func (c *Client) Delete(
	ctx context.Context, r Resource, live object.Object, opts DeleteOptions,
) (object.Object, error) {
	ref, uid := live.Ref(), live.UID()
	if uid == "" && !c.dryRun {
		found, err := c.Get(ctx, r, ref)
		if found == nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		uid = found.UID()
	}
	body, version := c.deletion(uid, opts), ""
	if opts.IfUnchanged && uid != "" {
		version = live.Version()
		body.Preconditions.ResourceVersion = &version
	}
	reply, err := c.execute(ctx, write{
		resource: r, ref: ref, uid: uid, version: version, noRepeat: uid == "",
		send: func(ctx context.Context) (object.Object, error) {
			return send(ctx, c.member(http.MethodDelete, r, ref), plainJSON, body)
		},
		lostReply: func(_ context.Context, _ *attempts, now object.Object) (object.Object, error) {
			if now.UID() == uid {
				return nil, nil
			}
			return object.Object{
				"apiVersion": "v1", "kind": "Status", "metadata": map[string]any{}, "status": metav1.StatusSuccess,
				"details": map[string]any{"name": ref.Name, "kind": r.Plural, "uid": uid},
			}, nil
		},
	})
	if isAbsent(err, ref) && !errors.Is(err, ErrOutcomeUnknown) {
		return nil, nil
	}
	return reply, err
}

func (c *Client) deletion(uid string, opts DeleteOptions) metav1.DeleteOptions {
	propagation := cmp.Or(metav1.DeletionPropagation(opts.Propagation), metav1.DeletePropagationBackground)
	body := metav1.DeleteOptions{PropagationPolicy: &propagation, GracePeriodSeconds: opts.GracePeriod}
	if uid != "" {
		body.Preconditions = metav1.NewUIDPreconditions(uid)
	}
	if c.dryRun {
		// When a deletion has a body, the server ignores the options in its URL.
		body.DryRun = []string{metav1.DryRunAll}
	}
	return body
}

func send(ctx context.Context, request *rest.Request, contentType string, body any) (object.Object, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	return fetchObject(ctx, request.SetHeader("Content-Type", contentType).Body(object.EscapeForYAML(data)))
}
