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

// A write whose reply is lost is sent again. So each write must be harmless to repeat, and if the server refuses the
// repeat, that may only mean that the first attempt succeeded.

// ErrOutcomeUnknown is wrapped by the error of a write that may have succeeded all the same.
var ErrOutcomeUnknown = errors.New("the write may have been carried out")

// spuriousConflictTimeout is how long a write is retried after a conflict that the object's state does not explain.
const spuriousConflictTimeout = 10 * time.Second

// attempts is shared by a write and the transport, which records in it whether a reply was lost.
type attempts struct {
	started                    time.Time
	noRepeat, isOutcomeUnknown bool
}

type attemptsKey struct{}

// recordAttempt records how an attempt ended, and reports whether the request may be repeated.
func recordAttempt(request *http.Request, outage *Outage) (isRepeatable bool) {
	a, isWrite := request.Context().Value(attemptsKey{}).(*attempts)
	if !isWrite || request.Method == http.MethodGet || request.URL.Query().Has("dryRun") {
		return true
	}
	a.isOutcomeUnknown = a.isOutcomeUnknown || outage != nil && outage.mayHaveSucceeded
	return !a.isOutcomeUnknown || !a.noRepeat
}

// A write is one change to an object.
type write struct {
	resource Resource
	ref      object.Ref
	send     func(ctx context.Context) (object.Object, error)
	// uid and version, where set, are the write's preconditions.
	uid, version string
	// noRepeat says that a repeat could do harm.
	noRepeat bool
	// lostReply, if set, rebuilds a lost reply, or returns nil if live does not show the write. live may be nil.
	lostReply func(ctx context.Context, a *attempts, live object.Object) (object.Object, error)
}

// execute sends a write. It retries a spurious conflict, and after a lost reply checks whether the write succeeded.
func (c *Client) execute(ctx context.Context, w write) (object.Object, error) {
	a := &attempts{started: time.Now(), noRepeat: w.noRepeat}
	ctx = context.WithValue(ctx, attemptsKey{}, a)
	for backoff := NewBackoff(firstPause); ; {
		reply, err := w.send(ctx)
		if err == nil {
			c.learn(reply)
			return reply, nil
		}
		if a.isOutcomeUnknown && w.lostReply != nil && (w.noRepeat || !IsOutage(err)) {
			if reply := c.recoverReply(ctx, w, a); reply != nil {
				return reply, nil
			}
		}
		if c.isSpurious(ctx, w, err) && backoff.Retry(ctx, min(spuriousConflictTimeout, c.RetryTimeout())) {
			continue
		}
		if a.isOutcomeUnknown {
			err = fmt.Errorf("%w; %w", err, ErrOutcomeUnknown)
		}
		return nil, err
	}
}

// recoverReply returns nil if it cannot show that the write succeeded.
func (c *Client) recoverReply(ctx context.Context, w write, a *attempts) (reply object.Object) {
	// Controllers often change an object just after a write, which makes the dry run conflict.
	_ = RetryOnConflict(ctx, func() error {
		live, err := c.Get(ctx, w.resource, w.ref)
		if err == nil {
			reply, err = w.lostReply(ctx, a, live)
		}
		return err
	})
	return reply
}

// isSpurious reports a conflict that is about neither field owners nor preconditions, such as one on a quota's usage.
func (c *Client) isSpurious(ctx context.Context, w write, err error) bool {
	status, _ := Status(err)
	if !apierrors.IsConflict(err) || Conflicts(err) != nil || permanentError.MatchString(status.Message) {
		return false
	}
	if w.uid == "" && w.version == "" {
		return true
	}
	live, _ := c.Get(ctx, w.resource, w.ref) // without it, the conflict stands
	return (w.uid == "" || w.uid == live.UID()) && (w.version == "" || w.version == live.Version())
}

// A sender sends the body of an update through a client.
type sender func(ctx context.Context, c *Client, body object.Object) (object.Object, error)

// update returns the write of body. After a lost reply it counts as done if a dry run of the same body, at the live
// object's version, changes nothing.
func (c *Client) update(r Resource, ref object.Ref, body object.Object, send sender) write {
	w := write{resource: r, ref: ref, uid: body.UID(), version: body.Version()}
	w.send = func(ctx context.Context) (object.Object, error) { return send(ctx, c, body) }
	w.lostReply = func(ctx context.Context, _ *attempts, live object.Object) (object.Object, error) {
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

// contentOf returns a copy without the metadata that the server writes.
func contentOf(o object.Object) (content object.Object) {
	_ = convert(o, (*map[string]any)(&content)) // it has been sent or received as JSON
	content.DropServerFields()
	return content
}

// hasCreated reports whether live is the object that these attempts to create sent would have made.
func (c *Client) hasCreated(a *attempts, sent, live object.Object) bool {
	isNew := !live.Created().IsZero() && c.Since(live.Created()) <= time.Since(a.started)+time.Second
	sent = contentOf(sent)
	sent.FoldStringData()
	delete(sent, "status")
	return isNew && contains(map[string]any(live), map[string]any(sent))
}

// contains reports whether live has all of sent. It ignores how a quantity is spelt, and empty values, which the server
// drops or fills in.
func contains(live, sent any) bool {
	switch s := sent.(type) {
	case map[string]any:
		fields, _ := live.(map[string]any)
		for key, value := range s {
			if !contains(fields[key], value) {
				return false
			}
		}
		return true
	case []any: // admission may insert items anywhere
		items, _ := live.([]any)
		return !slices.ContainsFunc(s, func(item any) bool {
			return !slices.ContainsFunc(items, func(other any) bool { return contains(other, item) })
		})
	}
	isDropped := sent == nil || sent == "" || live == nil && reflect.ValueOf(sent).IsZero()
	if isDropped || fmt.Sprint(sent) == fmt.Sprint(live) {
		return true
	}
	one, err := resource.ParseQuantity(fmt.Sprint(sent))
	other, otherErr := resource.ParseQuantity(fmt.Sprint(live))
	return err == nil && otherErr == nil && one.Equal(other)
}
