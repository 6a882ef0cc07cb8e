package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// The server lets no claim template of a StatefulSet change. So one that is to grow is planned with its live size,
// which checks all other changes as in any update. It is then written in three steps: the claims are expanded, the
// StatefulSet is recreated with the new sizes and no other change (see recreate.go), and the rest is applied as usual.

// requestedStorage is where a claim, or a template of one, has its size.
var requestedStorage = []string{"spec", "resources", "requests", "storage"}

// claimSizes has a size for some claim templates, by their names.
type claimSizes map[string]resource.Quantity

func templatesOf(o object.Object) []object.Object { return o.Items("spec", "volumeClaimTemplates") }

func sizeOf(claim object.Object) (size resource.Quantity, isValid bool) {
	size, err := resource.ParseQuantity(fmt.Sprint(claim.Get(requestedStorage...)))
	return size, err == nil
}

// setIn returns a copy of a StatefulSet that has the sizes.
func (sizes claimSizes) setIn(o object.Object) object.Object {
	o = o.Copy()
	for _, template := range templatesOf(o) {
		if size, has := sizes[template.Ref().Name]; has {
			template.Set(size.String(), requestedStorage...)
		}
	}
	return o
}

// keepLiveSizes gives the claim templates of body their live sizes, and notes in the item those that are to grow.
func (s *set) keepLiveSizes(it *item, body object.Object) error {
	if it.Ref.GroupKind() != registry.StatefulSet || s.Part != nil {
		return nil
	}
	lives := map[string]object.Object{}
	for _, template := range templatesOf(it.Live) {
		lives[template.Ref().Name] = template
	}
	for _, template := range templatesOf(body) {
		name := template.Ref().Name
		current, exists := sizeOf(lives[name])
		declared, isValid := sizeOf(template)
		switch order := declared.Cmp(current); {
		case !exists || !isValid: // which the server refuses
			continue
		case order > 0:
			it.growth[name] = declared
		case order < 0 && !s.IsStored:
			return immutableError(fmt.Sprintf("the claim template %s cannot shrink from %s to %s, since no volume can; "+
				"declare %[2]s or more, or move the data to a StatefulSet of another name", name, &current, &declared))
		case order < 0:
			it.KeptSizes = append(it.KeptSizes, fmt.Sprintf(
				"the claim template %s keeps %s instead of %s, since no volume can shrink", name, &current, &declared))
		}
		template.Set(lives[name].Get(requestedStorage...), requestedStorage...)
	}
	return nil
}

// planExpansion adds the larger sizes to an item whose other changes have been planned.
func (s *set) planExpansion(ctx context.Context, it *item) error {
	fields, _ := it.writer().Read(it.Live) // compare has reported what is malformed
	if _, lost := fields.OtherOwners(".spec.volumeClaimTemplates"); lost != nil && !s.applyOptions(it).Force {
		return s.ConflictError(lost)
	}
	lines, err := s.expandClaims(ctx, s.Client.DryRun(), it, it.Live, it.growth)
	if err == nil {
		err = s.dryRunRecreation(ctx, it)
	}
	if err != nil {
		return withoutStatus(err)
	}
	partition, _ := it.Live.Get("spec", "updateStrategy", "rollingUpdate", "partition").(int64)
	if partition > 0 && it.Live.Text("status", "currentRevision") != it.Live.Text("status", "updateRevision") {
		s.warn(it, "its rollout is held at a partition, and a recreated StatefulSet knows only the newer revision; "+
			"a Pod below the partition gets that if it is deleted")
	}
	pods := "its Pods keep running"
	if !hasSamePods(it.Live, it.Result) {
		pods = "that restarts no Pod, but the change to the Pod template rolls out as usual"
	}
	lines = append(lines, "recreate the StatefulSet with the larger claim template; "+pods)
	it.Result = it.growth.setIn(it.Result)
	it.noteUpdate()
	it.Diff, it.Recreates, it.body = strings.Join(append(lines, it.Diff), "\n"), true, it.Desired
	return nil
}

// planResumption plans the rest of an expansion that an earlier run began. There may be no StatefulSet to check an
// update against, so body is only checked as a new object.
func (s *set) planResumption(ctx context.Context, it *item, body object.Object) error {
	if err := s.dryRunCreation(ctx, it, body, s.Manager); err != nil {
		return err
	}
	it.Action, it.Recreates, it.body = Update, true, body
	it.Diff = "finish an interrupted expansion: recreate the StatefulSet as " + savedRef(it.Ref).String() +
		" has it, and then check and apply any other change; its Pods keep running"
	return nil
}

// An expansionError is a refusal of one of the steps of an expansion. It hides the server's status,
// since that is not about the StatefulSet, and so must not be reworded, or be left to a hook to end.
type expansionError struct {
	text string
	// class is the StorageClass of the claim that was refused, if one was.
	class string
}

func (e expansionError) Error() string { return e.text }

// withoutStatus makes an expansionError of any error that is not worth a retry.
func withoutStatus(err error) error {
	if isExpansionError(err) || kube.IsOutage(err) || kube.IsWebhookDown(err) {
		return err
	}
	return expansionError{text: err.Error()}
}

func isExpansionError(err error) bool {
	_, is := errors.AsType[expansionError](err)
	return is
}

// expand writes an item that is recreated.
func (s *set) expand(ctx context.Context, it *item) error {
	it.attempted = true
	rest := *it
	if it.isInterrupted {
		it.Done = true
		if err := s.recreateAndPlan(ctx, it, &rest); err != nil {
			return err
		}
		it.Diff = strings.TrimSpace(it.Diff + "\n" + rest.Diff)
	}
	if rest.Recreates {
		lines, err := s.expandClaims(ctx, s.Client, it, rest.Live, rest.growth)
		if err != nil {
			it.Done, it.Diff, it.Result = it.Done || lines != nil, strings.Join(lines, "\n"), rest.Live
			return err
		}
		it.Done = true
		if err := s.recreateAndPlan(ctx, it, &rest); err != nil {
			return err
		}
	}
	if rest.Recreates || rest.Action == Replace {
		return errors.New("it has been recreated, and now needs another change than was planned; run this again")
	}
	err := s.sendWithRetries(ctx, &rest)
	if err == nil {
		it.Result, it.Autoscaler = rest.Result, rest.Autoscaler
	}
	return err
}

// recreateAndPlan recreates the StatefulSet, and plans in rest what is left to do. Until that is
// written, the item has what to report after a failure.
func (s *set) recreateAndPlan(ctx context.Context, it, rest *item) error {
	live, err := s.recreate(ctx, rest)
	it.Result = live
	if err != nil {
		return fmt.Errorf("its claims are expanded, but it is not yet recreated; "+
			"its Pods keep running, and the next run goes on from here: %w", withoutStatus(err))
	}
	rest.Live = live
	return s.plan(ctx, rest)
}
