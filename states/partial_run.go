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
	engine   *engine.Engine
	opts     engine.Options
	resource kube.Resource
	ref      object.Ref
	live     object.Object
	// isStale says that the object has been edited since live was read.
	isStale bool
	// ambiguities are those of the declared part.
	ambiguities []manifest.Ambiguity
}

// open reads the object. If that is missing, isNotFound holds for the error.
func (p partial) open(ctx context.Context, call *salt.Call) (t *partTarget, err error) {
	t = &partTarget{call: call}
	t.opts.Manager = p.managerOf(call, call.Subject)
	t.opts.Force = param.ForceConflicts.Of(call)
	t.opts.Part, err = salt.OncePerSequence(call, "peers", func() (*owner.Part, error) { return partOfRun(call) })
	if err != nil {
		return t, err
	}
	client, err := connection.Open(call)
	if err != nil {
		return t, err
	}
	t.engine = binding.NewEngine(call, client)
	t.resource = kube.ResourceOf(registry.For(p.kind))
	if p.kind.Empty() {
		if t.resource, err = client.FindKind(ctx, partKind.Of(call), partVersion.Of(call)); err != nil {
			return t, err
		}
	}
	t.ref = targetOf(call, t.resource)
	t.live, err = client.Require(ctx, t.resource, t.ref)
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
	states, err := salt.As[[]any](call.Ask("states_of_run"))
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
		return undecidedIf(t.engine.PredictsWrite(t.ref), fmt.Errorf("%s: %w", t.ref, err))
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
	changes, err := p.set(ctx, t, body)
	if len(changes) > 0 && call.DryRun && errors.Is(changes[0].Err, kube.ErrAbsent) {
		return undecidedIf(true, explainOne(changes, err))
	}
	return t.outcomeOf(ctx, changes, err, fmt.Sprintf("%s already has these %s", t.ref, p.noun))
}

// undecidedIf makes a preview's result None, as an earlier state may supply what is missing.
func undecidedIf(isUndecided bool, err error) (any, error) {
	if isUndecided {
		return salt.Outcome{Comment: "Not yet validated: " + err.Error(), Undecided: true}, nil
	}
	return nil, err
}

func (p partial) set(ctx context.Context, t *partTarget, body object.Object) (engine.Changes, error) {
	var edit engine.EditFunc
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
	case isNotFound(err) && t.engine != nil && t.engine.PredictsWrite(t.ref):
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
	changes, err := t.edit(ctx, owner.Update, func(o object.Object) (err error) {
		for _, unwanted := range lists {
			err = errors.Join(err, p.remove(t, *unwanted, o))
		}
		return err
	})
	if err == nil && changes[0].Action == engine.Unchanged && t.engine.PredictsWrite(t.ref) {
		comment := fmt.Sprintf("%s has none of these %s now, but an earlier state would change it", t.ref, p.noun)
		return salt.Outcome{Undecided: true, Comment: comment}, nil
	}
	return t.outcomeOf(ctx, changes, err, fmt.Sprintf("%s has none of these %s", t.ref, p.noun))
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
	changes, err := t.apply(ctx, t.ref.Object())
	return t.outcomeOf(ctx, changes, err, fmt.Sprintf("%s has nothing that %s alone has set", t.ref, t.opts.Manager))
}

// partManagers has the first state of a run to use each manager on each object.
type partManagers struct{ first sync.Map }

// reserveManager refuses a second one, since each apply of a manager removes what its last one set.
func (t *partTarget) reserveManager(function string) error {
	self := fmt.Sprintf("%s '%s' (named '%s')", function, t.call.Subject, partName.Of(t.call))
	key := managedObject{t.engine.Client.Server(), t.opts.Manager, t.ref.Identity()}
	first, _ := salt.Shared[partManagers](t.call.Job).first.LoadOrStore(key, self)
	if first != self {
		return fmt.Errorf("%s: %s has the field manager '%s' too, so each would erase the other; give them different IDs, or different field_managers", t.ref, first, t.opts.Manager)
	}
	return nil
}

func (t *partTarget) apply(ctx context.Context, body object.Object) (engine.Changes, error) {
	return t.engine.Apply(ctx, []engine.Object{{Desired: body, Live: t.live, IsRead: !t.isStale}}, t.opts)
}

func (t *partTarget) edit(ctx context.Context, m owner.Manager, edit engine.EditFunc) (engine.Changes, error) {
	t.isStale = true
	return t.engine.Edit(ctx, engine.Object{Desired: t.ref.Object(), Live: t.live, IsRead: true}, m, edit)
}

// explainOne words the failure of a run on one object.
func explainOne(changes engine.Changes, err error) error {
	if len(changes) == 0 || changes[0].Err == nil {
		return err
	}
	return changes[0].Explain("apply")
}

func (t *partTarget) outcomeOf(ctx context.Context, changes engine.Changes, err error, same string) (any, error) {
	outcome := describeChanges("applied", changes, t.call.DryRun && err == nil, comments{
		done: t.ref.String() + " updated", predicted: t.ref.String() + " would be updated", same: same,
	})
	if err != nil {
		return outcome, explainOne(changes, err)
	}
	outcome.Comment = strings.Join(append([]string{outcome.Comment}, changes.Remarks()...), "\n")
	return outcome, t.engine.AwaitReady(ctx, changes)
}
