package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

// A write whose reply is lost is sent again. So each must be harmless to
// repeat, and a refusal of the repeat may only mean that the first has landed.

// ErrInDoubt is in the error of a write that may have been carried out all the same.
var ErrInDoubt = errors.New("the write may have been carried out")

// conflictPatience is how long a conflict is retried that the object itself does not explain.
const conflictPatience = 10 * time.Second

// A doubt is what the transport tells a write of its attempts.
type doubt struct {
	started time.Time
	// isSingle forbids a repeat.
	isSingle  bool
	hasArisen bool
	// serverTime is that of the latest answer.
	serverTime time.Time
}

type doubtKey struct{}

// noteAttempt reports whether the request may be repeated.
func noteAttempt(request *http.Request, response *http.Response, outage *Outage) (isRepeatable bool) {
	d, isWrite := request.Context().Value(doubtKey{}).(*doubt)
	if !isWrite {
		return true
	}
	if response != nil {
		d.serverTime, _ = http.ParseTime(response.Header.Get("Date")) // without it, any object is young
	}
	if request.Method == http.MethodGet || request.URL.Query().Has("dryRun") {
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
	for pace := NewPace(firstPause); ; {
		reply, err := w.send(ctx)
		if err == nil {
			return reply, nil
		}
		if d.hasArisen && w.replyFor != nil && (w.isSingle || !IsOutage(err)) {
			if reply := c.recoverReply(ctx, w, d); reply != nil {
				return reply, nil
			}
		}
		if c.isSpurious(ctx, w, err) && pace.Allows(ctx, min(conflictPatience, c.Patience())) && pace.Wait(ctx) == nil {
			continue
		}
		if d.hasArisen {
			err = fmt.Errorf("%w; %w", err, ErrInDoubt)
		}
		return nil, err
	}
}

// recoverReply returns nil if it cannot show that the write has landed.
func (c *Client) recoverReply(ctx context.Context, w write, d *doubt) (reply object.Object) {
	// Controllers are at their busiest just after a write.
	_ = retry.RetryOnConflict(wait.Backoff{Steps: 8, Duration: 10 * time.Millisecond, Factor: 2, Jitter: 0.5}, func() error {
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
		again := body.Copy()
		again.Set(live.Version(), "metadata", "resourceVersion")
		result, err := send(ctx, c.DryRun(), again)
		if err != nil || !reflect.DeepEqual(contentOf(result), contentOf(live)) {
			return nil, err
		}
		return live, nil
	}
	return w
}

func contentOf(o object.Object) object.Object {
	o = o.Copy()
	o.DropServerFields()
	return o
}

// hasMade reports whether live is the object that a creation of sent would have made.
func (d *doubt) hasMade(sent, live object.Object) bool {
	made, err := time.Parse(time.RFC3339, live.Text("metadata", "creationTimestamp"))
	isYoung := err == nil && d.serverTime.Sub(made) <= time.Since(d.started)+time.Second // both are rounded down
	sent = contentOf(sent)
	delete(sent, "status")
	return isYoung && !contradicts(map[string]any(sent), map[string]any(live))
}

// contradicts reports a value that both have, and that differs by more than its spelling.
func contradicts(sent, live any) bool {
	switch s := sent.(type) {
	case map[string]any:
		fields, _ := live.(map[string]any)
		for key, value := range s {
			if contradicts(value, fields[key]) {
				return true
			}
		}
		return false
	case []any: // to which admission may add anywhere
		items, _ := live.([]any)
		return items != nil && slices.ContainsFunc(s, func(item any) bool {
			return !slices.ContainsFunc(items, func(other any) bool { return !contradicts(item, other) })
		})
	}
	a, b := fmt.Sprint(sent), fmt.Sprint(live)
	if sent == nil || live == nil || a == "" || a == b {
		return false
	}
	one, err := resource.ParseQuantity(a)
	other, otherErr := resource.ParseQuantity(b)
	return err != nil || otherErr != nil || !one.Equal(other)
}
