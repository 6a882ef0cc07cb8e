package states

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/part"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A partTarget is the object of one call.
type partTarget struct {
	call     *salt.Call
	client   *kube.Client
	wait     *binding.Wait
	opts     engine.Options
	resource kube.Resource
	ref      object.Ref
	live     object.Object
	// ambiguities are those of the declared part.
	ambiguities []manifest.Ambiguity
}

// open reads the object. If that is missing, isNotFound holds for the error.
func (p partial) open(ctx context.Context, call *salt.Call) (t *partTarget, err error) {
	t = &partTarget{call: call, wait: binding.PlainWait(call), opts: binding.EngineOptions(call)}
	t.opts.Manager = p.managerOf(call, call.Subject)
	t.opts.Force = param.ForceConflicts.Of(call)
	if t.opts.Part, err = partOfRun(call); err != nil {
		return t, err
	}
	if t.client, err = connection.Open(call); err != nil {
		return t, err
	}
	t.resource = kube.ResourceOf(registry.For(p.kind))
	if p.kind.Empty() {
		if t.resource, err = t.client.FindKind(ctx, partKind.Of(call), partVersion.Of(call)); err != nil {
			return t, err
		}
	}
	t.ref = targetOf(call, t.resource)
	t.live, err = t.client.Require(ctx, t.resource, t.ref)
	t.opts.Known = map[object.Ref]object.Object{t.ref: t.live}
	return t, err
}

func targetOf(call *salt.Call, resource kube.Resource) object.Ref {
	name := cmp.Or(partObject.Of(call), partName.Of(call))
	return resource.Ref(partNamespace.Of(call), name)
}

func isNotFound(err error) bool {
	return errors.Is(err, kube.ErrAbsent) || kube.MayYetBeServed(err)
}

func (p partial) managerOf(call *salt.Call, id string) owner.Manager {
	if name := partManager.Of(call); name != "" {
		return owner.Named(name)
	}
	return owner.OfState(p.stem+"_present", id)
}

// partOfRun tells a state that was renamed from one that is still in the run.
func partOfRun(call *salt.Call) (*owner.Part, error) {
	answer, err := call.Ask("states_of_run")
	states, _ := answer.([]any)
	ofRun := &owner.Part{}
	for _, each := range states {
		if pair, _ := each.([]any); len(pair) == 2 {
			ofRun.Peers = append(ofRun.Peers, owner.OfState(fmt.Sprint(pair[0]), fmt.Sprint(pair[1])))
		}
	}
	return ofRun, err
}

func (p partial) runPresent(ctx context.Context, call *salt.Call) (any, error) {
	t, err := p.open(ctx, call)
	if err != nil {
		return undecidedIf(call.DryRun && isNotFound(err), err)
	}
	body := t.ref.Object()
	if err := p.declare(t, body); err != nil {
		return undecidedIf(t.opts.Predictions.Changes(t.client, t.ref), fmt.Errorf("%s: %w", t.ref, err))
	}
	stored := body.Copy()
	stored.FoldStringData()
	warn := func(message string) { call.Warn(t.ref.String() + ": " + message) }
	if err := manifest.Resolve(stored, t.live, t.ambiguities, warn); err != nil {
		return nil, fmt.Errorf("%s: %w", t.ref, err)
	}
	if err := t.reserveManager(p.stem + "_present"); err != nil {
		return nil, err
	}
	part.KeepOrder(body, t.live)
	report, err := p.set(ctx, t, body)
	if len(report) > 0 && call.DryRun && errors.Is(report[0].Err, kube.ErrAbsent) {
		return undecidedIf(true, explainOne(report, err))
	}
	return t.outcomeOf(ctx, report, err, fmt.Sprintf("%s already has these %s", t.ref, p.noun))
}

// undecidedIf makes a preview's result None, as an earlier state may supply what is missing.
func undecidedIf(isUndecided bool, err error) (any, error) {
	if isUndecided {
		return salt.Outcome{Comment: "Not yet validated: " + err.Error(), Undecided: true}, nil
	}
	return nil, err
}

func (p partial) set(ctx context.Context, t *partTarget, body object.Object) (engine.Report, error) {
	var edit func(object.Object) error
	if p.replaceFirst != nil {
		var err error
		if edit, err = p.replaceFirst(t); err != nil {
			return nil, fmt.Errorf("%s: %w", t.ref, err)
		}
	}
	if edit == nil {
		return t.apply(ctx, body)
	}
	edited, err := t.edit(ctx, t.opts.Manager, edit)
	if err != nil || t.call.DryRun {
		return edited, err
	}
	applied, err := t.apply(ctx, body)
	if err == nil {
		edited[0].Result, edited[0].Diff = applied[0].Result, strings.TrimSpace(edited[0].Diff+"\n"+applied[0].Diff)
	}
	return edited, err
}

func (p partial) runAbsent(ctx context.Context, call *salt.Call) (any, error) {
	t, err := p.open(ctx, call)
	switch {
	case isNotFound(err) && t.client != nil && t.opts.Predictions.Changes(t.client, t.ref):
		return undecidedIf(true, err)
	case isNotFound(err):
		return salt.Outcome{Comment: fmt.Sprintf("%v, so there is nothing to remove", err)}, nil
	case err != nil:
		return nil, err
	}
	listed, alias := p.removalParams()
	lists := slices.DeleteFunc([]*removal{listed.OrNil(call), alias.OrNil(call)}, func(r *removal) bool {
		return r == nil
	})
	if len(lists) == 0 {
		return p.releaseFields(ctx, t)
	}
	report, err := t.edit(ctx, owner.Update, func(o object.Object) (err error) {
		for _, unwanted := range lists {
			err = errors.Join(err, p.remove(t, *unwanted, o))
		}
		return err
	})
	if err == nil && report[0].Action == engine.Unchanged && t.opts.Predictions.Changes(t.client, t.ref) {
		return salt.Outcome{Undecided: true, Comment: fmt.Sprintf("%s has none of these %s now, but an earlier state would change it", t.ref, p.noun)}, nil
	}
	return t.outcomeOf(ctx, report, err, fmt.Sprintf("%s has none of these %s", t.ref, p.noun))
}

// releaseFields gives up what the present state of the same ID has set. If that owns nothing, and 'object'
// names the object, the state's name is taken as that ID, unless a state with that ID is still in the run.
func (p partial) releaseFields(ctx context.Context, t *partTarget) (any, error) {
	named := p.managerOf(t.call, partName.Of(t.call))
	owned, err := t.opts.Manager.Read(t.live)
	if err == nil && !owned.OwnsAny() && partObject.IsSet(t.call) && !slices.Contains(t.opts.Part.Peers, named) {
		t.opts.Manager = named
	}
	if err := t.reserveManager(p.stem + "_absent"); err != nil {
		return nil, err
	}
	report, err := t.apply(ctx, t.ref.Object())
	return t.outcomeOf(ctx, report, err, fmt.Sprintf("%s has nothing that %s alone has set", t.ref, t.opts.Manager))
}

// partManagers has the first state of a run to use each manager on each object.
type partManagers struct{ first sync.Map }

// reserveManager refuses a second one, since each apply of a manager removes what its last one set.
func (t *partTarget) reserveManager(function string) error {
	self := fmt.Sprintf("%s '%s' (named '%s')", function, t.call.Subject, partName.Of(t.call))
	key := managedObject{t.client.Server(), t.opts.Manager, t.ref.Identity()}
	first, _ := salt.Shared[partManagers](t.call.Job).first.LoadOrStore(key, self)
	if first != self {
		return fmt.Errorf("%s: %s has the field manager '%s' too, so each would erase the other; give them different IDs, or different field_managers", t.ref, first, t.opts.Manager)
	}
	return nil
}

func (t *partTarget) apply(ctx context.Context, body object.Object) (engine.Report, error) {
	return t.wait.Bounded(ctx, func(ctx context.Context) (engine.Report, error) {
		return engine.Present(ctx, t.client, []manifest.Document{manifest.FromObject(body)}, t.opts)
	})
}

func (t *partTarget) edit(
	ctx context.Context, manager owner.Manager, edit func(object.Object) error,
) (engine.Report, error) {
	opts := t.opts
	opts.Manager, t.opts.Known = manager, nil
	return t.wait.Bounded(ctx, func(ctx context.Context) (engine.Report, error) {
		return engine.Edit(ctx, t.client, t.ref, edit, opts)
	})
}

// explainOne words the failure of a run on one object.
func explainOne(report engine.Report, err error) error {
	if len(report) == 0 || report[0].Err == nil {
		return err
	}
	return report[0].Explain("apply")
}

func (t *partTarget) outcomeOf(ctx context.Context, report engine.Report, err error, ifUnchanged string) (any, error) {
	outcome := salt.Outcome{Comment: t.ref.String() + " updated", Changes: binding.Done("applied", report)}
	if err != nil {
		return outcome, explainOne(report, err)
	}
	if t.call.DryRun {
		outcome = salt.Outcome{Comment: t.ref.String() + " would be updated", Changes: binding.Predicted(report)}
	}
	if len(outcome.Changes) == 0 {
		outcome.Comment = ifUnchanged
	}
	outcome.Comment = strings.Join(append([]string{outcome.Comment}, report.Remarks()...), "\n")
	return outcome, t.wait.Ready(ctx, t.client, report)
}
