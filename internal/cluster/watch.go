package cluster

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/fields"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

// pollInterval is the pause after a watch that was refused or cut.
const pollInterval = 250 * time.Millisecond

// A Condition judges an object, which is nil while it does not exist. An error ends the wait.
type Condition func(live object.Object) (met bool, err error)

// Await returns once an object meets a condition, or ctx ends. It returns the
// object as it was last seen. known may be the reply to a write: no change
// after that is missed, even if the object is gone a moment later.
func (c *Client) Await(ctx context.Context, r Resource, ref object.Ref, known object.Object, condition Condition) (object.Object, error) {
	for live := known; ; {
		if known == nil {
			fresh, err := c.Get(ctx, r, ref)
			if err != nil {
				return live, err
			}
			live = fresh
		}
		met, err := condition(live)
		if !met && err == nil {
			c.watch(ctx, r, ref, live.Version(), func(changed object.Object) bool {
				live = changed
				met, err = condition(live)
				return !met && err == nil
			})
		}
		if met || err != nil {
			return live, err
		}
		select {
		case <-ctx.Done():
			return live, ctx.Err()
		case <-time.After(pollInterval):
			known = nil
		}
	}
}

// watch yields each change of an object after a version, for as long as it can.
// It has no error to give, since reading the object again tells the same or more.
func (c *Client) watch(ctx context.Context, r Resource, ref object.Ref, version string, yield func(object.Object) bool) {
	stream, err := c.collection(http.MethodGet, r, ref.Namespace).
		Param("watch", "true").
		Param("resourceVersion", version).
		Param("fieldSelector", fields.OneTermEqualSelector("metadata.name", ref.Name).String()).
		Stream(ctx)
	if err != nil {
		return
	}
	defer stream.Close() //nolint:errcheck // it is only read
	for events := json.NewDecoder(stream); ; {
		var event struct {
			Type   watch.EventType
			Object json.RawMessage
		}
		var changed map[string]any
		if events.Decode(&event) != nil || event.Type == watch.Error || utiljson.Unmarshal(event.Object, &changed) != nil {
			return
		}
		if event.Type == watch.Deleted {
			changed = nil
		}
		if !yield(changed) {
			return
		}
	}
}
