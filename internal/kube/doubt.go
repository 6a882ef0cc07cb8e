package kube

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A write whose reply is lost is sent again. So each must be harmless to
// repeat, and a refusal of the repeat may only mean that the first has landed.

// ErrOutcomeUnknown is in the error of a write that may have been carried out all the same.
var ErrOutcomeUnknown = errors.New("the write may have been carried out")

// conflictPatience is how long a write is repeated after a conflict for which the object gives no cause.
const conflictPatience = 10 * time.Second

// A doubt is what the transport tells a write of its attempts.
type doubt struct {
	started time.Time
	// isSingle forbids a repeat.
	isSingle  bool
	hasArisen bool
}

type doubtKey struct{}

// noteAttempt reports whether the request may be repeated.
func noteAttempt(request *http.Request, outage *Outage) (isRepeatable bool) {
	d, isWrite := request.Context().Value(doubtKey{}).(*doubt)
	if !isWrite || request.Method == http.MethodGet || request.URL.Query().Has("dryRun") {
		return true
	}
	d.hasArisen = d.hasArisen || outage != nil && outage.mayHaveLanded
	return !d.hasArisen || !d.isSingle
}

// A write is one change to an object.
type write struct {
	resource Resource
	ref      object.Ref
	send     func(ctx context.Context) (object.Object, error)
	// uid and version, where set, are those that the server insists on.
	uid, version string
	// isSingle says that a repeat could do harm.
	isSingle bool
	// replyFor, if set, returns the reply that was lost, provided that live shows the write. live may be nil.
	replyFor func(ctx context.Context, d *doubt, live object.Object) (object.Object, error)
}

// carry sends a write, and finds out what has become of it.
func (c *Client) carry(ctx context.Context, w write) (object.Object, error) {
	d := &doubt{started: time.Now(), isSingle: w.isSingle}
	ctx = context.WithValue(ctx, doubtKey{}, d)
	for pace := NewBackoff(firstPause); ; {
		reply, err := w.send(ctx)
		if err == nil {
			c.learn(reply)
			return reply, nil
		}
		if d.hasArisen && w.replyFor != nil && (w.isSingle || !IsOutage(err)) {
			if reply := c.recoverReply(ctx, w, d); reply != nil {
				return reply, nil
			}
		}
		if c.isSpurious(ctx, w, err) && pace.Allows(ctx, min(conflictPatience, c.RetryTimeout())) && pace.Wait(ctx) == nil {
			continue
		}
		if d.hasArisen {
			err = fmt.Errorf("%w; %w", err, ErrOutcomeUnknown)
		}
		return nil, err
	}
}

// recoverReply returns nil if it cannot show that the write has landed.
func (c *Client) recoverReply(ctx context.Context, w write, d *doubt) (reply object.Object) {
	// Controllers are at their busiest just after a write.
	_ = RetryOnConflict(ctx, func() error {
		live, err := c.Get(ctx, w.resource, w.ref)
		if err == nil {
			reply, err = w.replyFor(ctx, d, live)
		}
		return err
	})
	return reply
}

// isSpurious reports a conflict that is neither about owners nor about a version that has passed, as one over a quota's usage.
func (c *Client) isSpurious(ctx context.Context, w write, err error) bool {
	if status, _ := Status(err); !apierrors.IsConflict(err) || Conflicts(err) != nil || lasting.MatchString(status.Message) {
		return false
	}
	if w.uid == "" && w.version == "" {
		return true
	}
	live, _ := c.Get(ctx, w.resource, w.ref) // without it, the conflict stands
	return (w.uid == "" || w.uid == live.UID()) && (w.version == "" || w.version == live.Version())
}

// update is a write of body, to which send may be given another version. It has
// landed if the server, in a dry run on the live object, finds nothing left to do.
func (c *Client) update(r Resource, ref object.Ref, body object.Object, send func(context.Context, *Client, object.Object) (object.Object, error)) write {
	w := write{resource: r, ref: ref, uid: body.UID(), version: body.Version()}
	w.send = func(ctx context.Context) (object.Object, error) { return send(ctx, c, body) }
	w.replyFor = func(ctx context.Context, _ *doubt, live object.Object) (object.Object, error) {
		if live == nil || w.version == "" {
			return nil, nil
		}
		again := maps.Clone(body)
		again["metadata"] = maps.Clone(body.Map("metadata"))
		again.Set(live.Version(), "metadata", "resourceVersion")
		result, err := send(ctx, c.DryRun(), again)
		if err != nil || !reflect.DeepEqual(contentOf(result), contentOf(live)) {
			return nil, err
		}
		return live, nil
	}
	return w
}

// contentOf returns a copy.
func contentOf(o object.Object) (content object.Object) {
	_ = convert(o, (*map[string]any)(&content)) // it has been sent or received as JSON
	content.DropServerFields()
	return content
}

// hasMade reports whether live is the object that a creation of sent would have made.
func (c *Client) hasMade(d *doubt, sent, live object.Object) bool {
	made, err := time.Parse(time.RFC3339, live.Text("metadata", "creationTimestamp"))
	isYoung := err == nil && c.Since(made) <= time.Since(d.started)+time.Second
	sent = contentOf(sent)
	sent.FoldStringData()
	delete(sent, "status")
	return isYoung && holds(map[string]any(live), map[string]any(sent))
}

// holds reports whether live has all of sent, but for spelling, and for empty values, which the server drops or fills in.
func holds(live, sent any) bool {
	switch s := sent.(type) {
	case map[string]any:
		fields, _ := live.(map[string]any)
		for key, value := range s {
			if !holds(fields[key], value) {
				return false
			}
		}
		return true
	case []any: // to which admission may add anywhere
		items, _ := live.([]any)
		return !slices.ContainsFunc(s, func(item any) bool {
			return !slices.ContainsFunc(items, func(other any) bool { return holds(other, item) })
		})
	}
	if sent == nil || sent == "" || live == nil && reflect.ValueOf(sent).IsZero() || fmt.Sprint(sent) == fmt.Sprint(live) {
		return true
	}
	one, err := resource.ParseQuantity(fmt.Sprint(sent))
	other, otherErr := resource.ParseQuantity(fmt.Sprint(live))
	return err == nil && otherErr == nil && one.Equal(other)
}
