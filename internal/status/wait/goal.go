package wait

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/fields"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/diagnose"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// A goal is a Goal on its way. It is met while it has neither a lack nor a failure.
type goal struct {
	Goal
	timeout time.Duration
	live    object.Object
	lack    string
	failure error
	// readySince is when its rule was last newly met, and isOnProbation says that it is held back for a while yet.
	readySince    time.Time
	isOnProbation bool
	// isClassHidden says that a claim's StorageClass may not be read.
	isClassHidden bool

	faults    []ready.Fault
	sightings map[sightingKey]sighting
}

const (
	// statusGrace is how long a controller is given to say a first word of a new
	// custom resource. Many kinds never get a status, so it cannot be for ever.
	statusGrace = 5 * time.Second
	// crashGrace is how long Pods that have crashed must stay up. One that has no
	// probe counts as ready from each start to the next crash.
	crashGrace = 10 * time.Second
)

const absent = "it does not exist"

func (g *goal) isSettled() bool { return g.lack == "" || g.failure != nil }

// mayRelapse reports that a goal is about Pods that are to keep running, and so is followed even while it is met.
func (g *goal) mayRelapse() bool {
	isPlain := g.GoneUID == "" && g.Only == nil && g.Criteria == nil && !g.Skip
	return isPlain && ready.RunsPods(g.Ref) && g.Ref.GroupKind() != registry.Job && g.live.Text("status", "phase") != "Succeeded"
}

func (g *goal) isLate(since time.Time) bool { return g.timeout != 0 && time.Since(since) >= g.timeout }

// see judges a goal by its object, which is nil if that does not exist.
func (w *waiter) see(ctx context.Context, g *goal, live object.Object) {
	if g.failure != nil || g.lack == "" && !g.mayRelapse() {
		return
	}
	g.isOnProbation = false
	w.client.Secrets().Learn(live)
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
	lack, err := g.Check(g.live)
	if overdue, is := errors.AsType[ready.DeadlineExceeded](err); is && w.AfterWrite && overdue.StoodIn(g.Known) {
		lack, err = cmp.Or(lack, overdue.Lack), nil
	}
	switch {
	case err != nil || g.Skip || g.Criteria != nil:
	case lack == "":
		return w.probation(g), nil
	case g.Ref.GroupKind() == registry.Claim && w.bindsLater(ctx, g):
		return "", nil
	}
	g.readySince = time.Time{}
	return lack, err
}

// probation says why an object that looks ready is not believed yet, or is empty.
func (w *waiter) probation(g *goal) (lack string) {
	if g.readySince.IsZero() {
		g.readySince = time.Now()
	}
	switch up := time.Since(g.readySince); {
	case up < statusGrace && w.mayGetStatus(g):
		lack = "it has no status yet"
	case up < crashGrace && g.mayRelapse() && g.hasCrashed():
		lack = "it is up, but has only just crashed"
	}
	g.isOnProbation = lack != ""
	return lack
}

func (w *waiter) mayGetStatus(g *goal) bool {
	lacksStatus := g.Resource.IsCustom() && g.Resource.HasStatus && len(g.live.Map("status")) == 0
	return lacksStatus && (g.IsNew || w.client.Since(g.live.Created()) < statusGrace)
}

// bindsLater reports a claim that waits for its first consumer, which only a later state may make.
// Without the right to read its class, that shows in no provisioner being asked for a volume.
func (w *waiter) bindsLater(ctx context.Context, g *goal) bool {
	name := g.live.Text("spec", "storageClassName")
	if name == "" || g.live.Terminating() {
		return false
	}
	if !g.isClassHidden {
		classes := kube.ResourceOf(registry.For(registry.StorageClass))
		class, err := w.client.Get(ctx, classes, classes.Ref("", name))
		if g.isClassHidden = isRefusal(err); !g.isClassHidden {
			return ready.BindsLater(class)
		}
	}
	if g.live.Get("metadata", "annotations", "volume.kubernetes.io/storage-provisioner") != nil {
		return false
	}
	g.isOnProbation = w.client.Since(g.live.Created()) < statusGrace
	return !g.isOnProbation
}

// seeVanished settles a goal whose object is gone. A Job with a time to live
// may have finished and gone between two looks.
func (w *waiter) seeVanished(ctx context.Context, g *goal) {
	if g.Ref.GroupKind() == registry.Job && g.Criteria == nil {
		if last := w.client.LastState(ctx, g.Resource, g.live); last != nil {
			w.see(ctx, g, last)
		} else if w.hasEvent(ctx, g.live, "Completed") {
			g.live, g.lack = ready.Completed(g.live), ""
		}
	}
	if !g.isSettled() || g.mayRelapse() {
		g.failure = errors.New("it was deleted during the wait")
	}
}

func (w *waiter) hasEvent(ctx context.Context, o object.Object, reasons ...string) bool {
	events, _ := w.client.List(ctx, diagnose.Events, kube.ListOptions{ // none, if they cannot be read
		Namespace: o.Ref().Namespace, FieldSelector: fields.OneTermEqualSelector("involvedObject.uid", o.UID()).String(),
	})
	return slices.ContainsFunc(events, func(event object.Object) bool { return slices.Contains(reasons, event.Text("reason")) })
}
