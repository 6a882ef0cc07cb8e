package wait

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/fields"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/diagnose"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A goal is a Goal on its way. Once it is met or has failed it stays so.
type goal struct {
	Goal
	timeout time.Duration
	live    object.Object
	lack    string
	failure error

	faults    []ready.Fault
	sightings map[string]sighting
}

// statusGrace is how long a controller is given to say a first word of a new
// custom resource. Many kinds never get a status, so it cannot be for ever.
const statusGrace = 5 * time.Second

const (
	absent   = "it does not exist"
	noStatus = "it has no status yet"
)

func (g *goal) isSettled() bool { return g.lack == "" || g.failure != nil }

func (g *goal) isLate(since time.Time) bool { return g.timeout != 0 && time.Since(since) >= g.timeout }

// see judges a goal by its object, which is nil if that does not exist.
func (w *waiter) see(ctx context.Context, g *goal, live object.Object) {
	if g.isSettled() {
		return
	}
	w.Secrets.Learn(live)
	switch {
	case g.GoneUID != "" && live.UID() != g.GoneUID:
		g.live, g.lack = nil, ""
	case g.GoneUID != "":
		g.live, g.lack = live, diagnose.Finalizers(live)
	case g.Known != nil && live.UID() != g.Known.UID():
		w.seeVanished(ctx, g)
	case live == nil:
		g.live, g.lack = nil, absent
	default:
		g.live = live
		g.lack, g.failure = w.judge(ctx, g)
	}
}

func (w *waiter) judge(ctx context.Context, g *goal) (string, error) {
	if g.Only != nil {
		return g.Only(g.live)
	}
	lack, err := g.Judge(g.live)
	switch {
	case err != nil || g.Skip || g.Criteria != nil:
	case lack != "" && g.Ref.GroupKind() == registry.Claim && w.bindsLater(ctx, g.live):
		return "", nil
	case lack == "" && g.mayGetStatus() && time.Since(w.began) < statusGrace:
		return noStatus, nil
	}
	return lack, err
}

func (g *goal) mayGetStatus() bool {
	group := g.Resource.Group()
	isCustom := strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io")
	return g.IsNew && isCustom && g.Resource.HasStatus && len(g.live.Map("status")) == 0
}

// bindsLater also holds if the class may not be read, or the wait could be for what only a later state does.
func (w *waiter) bindsLater(ctx context.Context, claim object.Object) bool {
	name := claim.Text("spec", "storageClassName")
	if name == "" || claim.Terminating() {
		return false
	}
	classes := cluster.ResourceOf(registry.For(registry.StorageClass))
	class, err := w.client.Get(ctx, classes, classes.Ref("", name))
	return isRefusal(err) || ready.BindsLater(class)
}

// seeVanished settles a goal whose object is gone. A Job with a time to live
// may have finished and gone between two looks.
func (w *waiter) seeVanished(ctx context.Context, g *goal) {
	if g.Ref.GroupKind() == registry.Job && g.Criteria == nil {
		if last := w.client.LastState(ctx, g.Resource, g.live); last != nil {
			w.see(ctx, g, last)
		} else if w.hasEvent(ctx, g.live, "Completed") {
			g.lack = ""
		}
	}
	if !g.isSettled() {
		g.failure = errors.New("it was deleted before it was seen to be ready")
	}
}

func (w *waiter) hasEvent(ctx context.Context, o object.Object, reasons ...string) bool {
	events, _ := w.client.List(ctx, diagnose.Events, cluster.ListOptions{ // none, if they cannot be read
		Namespace: o.Ref().Namespace, FieldSelector: fields.OneTermEqualSelector("involvedObject.uid", o.UID()).String(),
	})
	return slices.ContainsFunc(events, func(event object.Object) bool { return slices.Contains(reasons, event.Text("reason")) })
}
