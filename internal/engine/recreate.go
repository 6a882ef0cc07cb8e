package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/diff"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A StatefulSet is recreated as a copy of the live one, so it keeps its replicas and all that others have set:
//
//	mark → save in a Secret → retain claims → delete, orphaning → create → restore owners → delete the Secret → unmark
//
// Each step follows from what the cluster holds, so any run can go on from where another was killed.

var whenDeleted = []string{"spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted"}

// A recreation is that of one StatefulSet.
type recreation struct {
	*set
	it *item
	// saved is nil until the StatefulSet is saved. It outlasts its Secret.
	saved *saved
	// isBegun says that this run or another has marked the StatefulSet.
	isBegun bool
}

// A notYet says what a recreation is waiting for.
type notYet string

func (n notYet) Error() string { return "timed out waiting for " + string(n) }

func hasSamePods(a, b object.Object) bool {
	return reflect.DeepEqual(a.Get("spec", "template"), b.Get("spec", "template"))
}

func isObserved(live object.Object) bool {
	return live.Get("status", "observedGeneration") == live.Get("metadata", "generation")
}

// isMadeToRetain reports an old StatefulSet whose whenDeleted was Delete until it was to be recreated.
func isMadeToRetain(live object.Object) bool {
	return markOf(live) == live.UID() && owner.IsRecreating(live, whenDeleted...)
}

// dryRunRecreation has the server check each write.
func (s *set) dryRunRecreation(ctx context.Context, it *item) error {
	if finalizers := it.Live.Get("metadata", "finalizers"); finalizers != nil {
		return fmt.Errorf("a larger claim template means deleting it and creating it anew, which its finalizers %v "+
			"would hold up, and their controllers may act on; remove them first", finalizers)
	}
	dry, v := s.Client.DryRun(), &saved{it.Live, it.growth}
	_, err := dry.Merge(ctx, it.Resource, it.Ref, markPatch(it.Live.UID()), string(owner.Recreate))
	if err == nil && registry.DeletesClaims(it.Live) {
		_, err = dry.Merge(ctx, it.Resource, it.Ref, retention(), string(owner.Recreate))
	}
	if err == nil {
		_, err = dry.Delete(ctx, it.Resource, it.Live, kube.DeleteOptions{Propagation: "Orphan"})
	}
	if err == nil {
		err = s.dryRunCreation(ctx, it, v.successor(), owner.Recreate)
	}
	if err == nil {
		_, err = s.loadSaved(ctx, it.Ref)
	}
	if err == nil {
		err = save(ctx, dry, v)
	}
	if err == nil {
		err = deleteSaved(ctx, dry, it.Ref)
	}
	if err != nil {
		return fmt.Errorf("a larger claim template means saving it in a Secret, deleting it without its Pods, "+
			"and creating it anew, but that is refused: %w", err)
	}
	return s.refuseMutation(ctx, it, v.successor())
}

// refuseMutation refuses a successor whose Pod template admission would change, since its Pods would restart. The
// server shows that only for a name that is free. It may refuse such a name for its own reasons, which says nothing.
func (s *set) refuseMutation(ctx context.Context, it *item, successor object.Object) error {
	name := "x" + rand.String(9)
	successor.Set(name, "metadata", "name")
	created, err := s.Client.DryRun().Create(ctx, it.Resource, successor, string(owner.Recreate))
	if kube.IsOutage(err) {
		return err
	}
	data, _ := json.Marshal(created) // it came from JSON
	var renamed map[string]any
	_ = json.Unmarshal(bytes.ReplaceAll(data, []byte(name), []byte(it.Ref.Name)), &renamed)
	if renamed == nil || hasSamePods(renamed, successor) {
		return nil
	}
	templateOf := func(o object.Object) object.Object {
		part := it.Ref.Object()
		part.Set(o.Get("spec", "template"), "spec", "template")
		return part
	}
	return fmt.Errorf("a larger claim template means creating it anew, and admission would then change its Pod "+
		"template, which would restart the Pods; declare that change first, in a run of its own\n%s",
		diff.Objects(templateOf(successor), templateOf(renamed), it.secrets))
}

// markPatch returns the merge patch that sets the mark, or removes it.
func markPatch(mark any) object.Object {
	patch := object.Object{}
	patch.Set(mark, "metadata", "annotations", recreating)
	return patch
}

func retention() object.Object {
	patch := object.Object{}
	patch.Set("Retain", whenDeleted...)
	return patch
}

// recreate gives the item's StatefulSet its larger claim templates, and returns it as last seen.
func (s *set) recreate(ctx context.Context, it *item) (live object.Object, err error) {
	r := &recreation{set: s, it: it, isBegun: it.isInterrupted}
	for backoff := newBackoff(); ; {
		if live, err = s.Client.Get(ctx, it.Resource, it.Ref); err != nil {
			return nil, err
		}
		isDone, err := r.step(ctx, live)
		_, isWaiting := errors.AsType[notYet](err)
		mayPass := isWaiting || apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err)
		if isDone || err != nil && (!mayPass || !backoff.Retry(ctx, replaceTimeout)) {
			return live, err
		}
	}
}

// step makes the next write. live may be nil.
func (r *recreation) step(ctx context.Context, live object.Object) (isDone bool, err error) {
	stored, err := r.loadSaved(ctx, r.it.Ref)
	if err != nil {
		return false, err
	}
	if stored != nil && (live == nil || stored.isOf(live)) {
		r.saved, r.isBegun = stored, true
	}
	switch isOld := markOf(live) == live.UID(); {
	case live == nil && r.saved == nil:
		return false, errors.New("another writer has just deleted it")
	case live == nil:
		return false, r.create(ctx)
	case live.Terminating():
		finalizers := live.Get("metadata", "finalizers")
		return false, notYet(fmt.Sprintf("the old one to go, which has the finalizers %v", finalizers))
	case !r.isBegun && live.UID() == r.it.Live.UID():
		return false, r.begin(ctx, live)
	case markOf(live) == "" && stored != nil && stored.old().UID() != live.UID(): // another run has got there first
		return false, deleteSaved(ctx, r.Client, r.it.Ref)
	case markOf(live) == "":
		return true, nil
	case !r.saved.isOf(live):
		return false, r.patch(ctx, live, markPatch(nil))
	case isOld:
		return false, r.orphan(ctx, live, stored)
	default:
		return false, r.finish(ctx, live)
	}
}

// patch fails with a conflict if the StatefulSet has changed.
func (r *recreation) patch(ctx context.Context, live, patch object.Object) error {
	patch.Set(live.Version(), "metadata", "resourceVersion")
	_, err := r.Client.Merge(ctx, r.it.Resource, r.it.Ref, patch, string(owner.Recreate))
	return err
}

// begin marks the StatefulSet before it is saved, so that no Secret is left that nothing would lead to.
func (r *recreation) begin(ctx context.Context, live object.Object) error {
	err := r.patch(ctx, live, markPatch(live.UID()))
	if err == nil {
		r.saved, r.isBegun = &saved{live, r.it.growth}, true
	}
	return err
}

// orphan saves the old StatefulSet, and deletes that very version of it: an autoscaler may change it at any time.
func (r *recreation) orphan(ctx context.Context, live object.Object, stored *saved) (err error) {
	if r.saved, err = r.saved.updatedTo(live); err != nil {
		return err
	}
	if stored == nil || !reflect.DeepEqual(stored.secret(), r.saved.secret()) {
		if err := save(ctx, r.Client, r.saved); err != nil {
			return err
		}
	}
	// Orphaning frees the claims too. But a controller that is just then at work could make the StatefulSet their
	// owner again, and they would be deleted. So it must first have seen that they are to be retained.
	switch {
	case registry.DeletesClaims(live):
		return r.patch(ctx, live, retention())
	case isMadeToRetain(live) && !isObserved(live):
		return notYet("the controller to see that the claims are to be retained")
	}
	_, err = r.Client.Delete(ctx, r.it.Resource, live, kube.DeleteOptions{Propagation: "Orphan", IfUnchanged: true})
	return err
}

func (r *recreation) create(ctx context.Context) error {
	created, err := r.Client.Create(ctx, r.it.Resource, r.saved.successor(), string(owner.Recreate))
	if err == nil && !hasSamePods(created, r.saved.old()) {
		r.warn(r.it, "admission has changed the Pod template of the recreated StatefulSet, so its Pods may restart")
	}
	return err
}

// finish waits for the controller to adopt the Pods. Their revision is then the current one, which a
// partition goes by if the Pod template is changed next.
func (r *recreation) finish(ctx context.Context, live object.Object) error {
	if !isObserved(live) {
		return notYet("the controller to see the new one")
	}
	if owner.IsRecreating(live, "spec", "selector") {
		owners, err := owner.BeforeRecreation(live, r.saved.old())
		if err != nil {
			return err
		}
		return r.patch(ctx, live, object.Object{"metadata": map[string]any{"managedFields": owners}})
	}
	// The old one may have made more claims since they were expanded.
	if _, err := r.expandClaims(ctx, r.Client, r.it, live, r.saved.Sizes); kube.IsOutage(err) {
		return err
	} else if err != nil {
		r.warn(r.it, "a claim was made with the old size meanwhile, and is to be expanded by hand: "+err.Error())
	}
	if err := deleteSaved(ctx, r.Client, r.it.Ref); err != nil {
		return err
	}
	return r.patch(ctx, live, markPatch(nil))
}
