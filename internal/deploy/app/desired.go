package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/order"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A plan is a deploy that has been checked, and has written nothing.
type plan struct {
	App
	Request
	record *Record
	// known are the record's members, by identity.
	known  map[object.Ref]Member
	config kapp.Config
	// source is the set as it was given, and digest tells it from others.
	source snapshot
	digest string
	// operation says which of its hooks are due. It is empty if none is.
	operation hook.Operation

	entries []*entry
	// retained are the earlier versions that are not due to go.
	retained map[object.Ref]bool
	writes   engine.Plan
	forecast engine.Report
	// leavers is what would become of the members that have left the source.
	leavers sweep
	// unstored are the set's Secrets in namespaces that could not take them before the rollout.
	unstored []secretsIn
}

// An entry is an object of the set, on its way from the source to the engine.
type entry struct {
	origin        string
	desired, live object.Object
	isRead        bool
	// isLost marks one that a rollback finds to be another app's by now.
	isLost   bool
	handling engine.Handling
	member   Member
}

func (e *entry) ref() object.Ref { return e.desired.Ref() }

// isLeftAlone reports an object that the source names, but that is not the app's to write.
func (e *entry) isLeftAlone() bool {
	return kapp.Exists.In(e.desired) || kapp.Noop.In(e.desired) || e.isLost
}

func (e *entry) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s (%s): %w", e.ref(), e.origin, err)
}

// survey reads the record and the objects, which is enough to tell which set this is.
func (a App) survey(ctx context.Context, request Request) (*plan, error) {
	record, err := a.loadSettled(ctx)
	if err != nil {
		return nil, err
	}
	if request.siblings != nil && record.parent == nil {
		record.Key = request.siblings.key
	}
	// The revisions that Adopted counts in have gone, and the next starts from 1 again.
	for i := 0; record.Deleted && i < len(record.Members); i++ {
		record.Members[i].Adopted = 0
	}
	p := &plan{App: a, Request: request, record: record, known: record.byIdentity()}
	if err := p.read(ctx); err != nil {
		return nil, err
	}
	hashes := []string{}
	for _, o := range slices.Concat(p.source.Objects, p.source.Steady) {
		hashes = append(hashes, record.hash(o))
	}
	p.digest = record.hash(slices.Sorted(slices.Values(hashes)))
	p.operation = p.chooseOperation()
	return p, p.learnEarlierSecrets(ctx)
}

// read starts the plan from the documents, and the objects as they are now.
func (p *plan) read(ctx context.Context) error {
	p.entries, p.config, p.retained = nil, kapp.Config{}, map[object.Ref]bool{}
	p.source = snapshot{Settings: p.Settings, Set: p.Hooks}
	documents, err := p.readConfigs()
	if err != nil {
		return err
	}
	report, err := p.Waiter.Bounded(ctx, func(ctx context.Context) (engine.Report, error) {
		opts := p.engine()
		opts.Ignore = p.Ignore
		return engine.Read(ctx, p.Client, documents, opts)
	})
	for _, change := range report {
		p.entries = append(p.entries, &entry{origin: change.Origin, desired: change.Desired.Copy(), live: change.Live, isRead: change.Err == nil})
		p.source.Objects = append(p.source.Objects, change.Desired)
	}
	return err
}

// readConfigs returns the documents that are for the cluster.
func (p *plan) readConfigs() (documents []manifest.Document, err error) {
	for _, document := range p.Documents {
		o := document.Object()
		if err := p.config.Read(o, func(message string) { p.Engine.Warn(document.Origin + ": " + message) }); err != nil {
			return nil, fmt.Errorf("%s: %w", document.Origin, err)
		}
		if kapp.IsConfig(o) {
			p.source.Objects = append(p.source.Objects, o)
		} else {
			documents = append(documents, document)
		}
	}
	if documents == nil && !p.AllowEmpty {
		return nil, errors.New("the source holds no objects, and to deploy it would delete all of the app's; set allow_empty: true if that is meant")
	}
	p.hide(p.record.Masks.With(p.config.DiffMaskRules))
	return documents, nil
}

// complete works out every write, and has the server check it.
func (p *plan) complete(ctx context.Context) error {
	_, err := p.Waiter.Bounded(ctx, func(ctx context.Context) (engine.Report, error) {
		err := p.planWrites(ctx)
		if err == nil {
			err = p.dueRunner().Check(ctx, p.operation)
		}
		if err == nil {
			p.leavers, err = p.findLeavers(ctx, p.forecast)
		}
		return nil, err
	})
	return err
}

func (p *plan) planWrites(ctx context.Context) error {
	if err := p.shape(ctx); err != nil {
		return err
	}
	return p.validate(ctx)
}

// shape turns the source's objects into those that are applied. Hashes are taken
// before anything is copied from the live objects, so that they speak of the source.
func (p *plan) shape(ctx context.Context) error {
	now := time.Now()
	for _, e := range p.entries {
		if isReserved(e.ref()) {
			return e.explain(errors.New("that name is kept for the records of apps"))
		}
		if err := kapp.Check(e.desired); err != nil {
			return e.explain(err)
		}
		delete(e.desired.Map("metadata", "labels"), owner.PartOf)
		p.config.Label(e.desired)
	}
	if err := p.nameVersions(ctx, now); err != nil {
		return err
	}
	var desired, lives []object.Object
	for _, e := range p.entries {
		known, isKnown := p.known[e.ref().Identity()]
		if !isKnown {
			known = p.siblings.memberAt(e.ref().Identity(), p.record.Key)
		}
		e.member = known.at(e.ref())
		e.member.Made = false
		if err := p.chooseHandling(e); err != nil {
			return e.explain(err)
		}
		p.config.Rebase(e.desired, e.live)
		e.desired.Set(p.label(), "metadata", "labels", owner.PartOf)
		desired, lives = append(desired, e.desired), append(lives, e.live)
	}
	kapp.KeepLabels(desired, lives)
	p.markConfiguration()
	// The rules of deletion are checked now, while the source can still mend them.
	_, err := order.Deleting(desired, func(int) bool { return false })
	return err
}

func (p *plan) validate(ctx context.Context) (err error) {
	opts := p.engine()
	opts.Force, opts.Replace, opts.Ignore = p.Force, p.Replace, p.Ignore
	opts.Handling, opts.Known = map[object.Ref]engine.Handling{}, map[object.Ref]object.Object{}
	opts.Admit, opts.Readiness, opts.Gate = p.admit, p.config.Readiness, p.noteStarting
	// Whatever is ignored, an object without the label could never be pruned.
	opts.Complete = func(o, _ object.Object) { o.Set(p.label(), "metadata", "labels", owner.PartOf) }
	documents := make([]manifest.Document, len(p.entries))
	for i, e := range p.entries {
		if _, isTaken := opts.Handling[e.ref().Identity()]; isTaken {
			return e.explain(errors.New("that is also the name of a version of another object"))
		}
		documents[i] = manifest.FromObject(e.desired).From(e.origin)
		if opts.Handling[e.ref().Identity()] = e.handling; e.isRead {
			opts.Known[e.ref()] = e.live
		}
	}
	p.writes, p.forecast, err = engine.NewPlan(ctx, p.Client, documents, opts)
	return err
}

// findLeavers judges the members that are not in the set, as they are now. coming are the writes that are still to be made.
func (p *plan) findLeavers(ctx context.Context, coming engine.Report) (sweep, error) {
	staying, uids := map[object.Ref]bool{}, map[string]bool{}
	for _, e := range p.entries {
		staying[e.ref().Identity()], uids[e.live.UID()] = true, true
	}
	var leavers []Member
	for _, m := range p.record.Members {
		switch identity := m.ref().Identity(); {
		case staying[identity]:
		case m.Made || p.retained[identity] || p.siblings.want(identity):
			staying[identity] = true
		case p.restores != 0 && m.Adopted > p.restores:
			m.spared = fmt.Sprintf("it was there before revision %d adopted it", m.Adopted)
			fallthrough
		default:
			leavers = append(leavers, m)
		}
	}
	rules := p.rules(staying, p.siblings)
	if p.Waiter.Waits() {
		rules.Coming = coming
	}
	return p.judge(ctx, p.record, leavers, rules, uids, p.siblings)
}

// isMember reports whether an entry is the app's, or is about to be.
func (p *plan) isMember(e *entry) bool {
	return e.handling.Writes() || p.owns(e.live) || e.member.Run != nil
}

// hasWork reports whether there is anything to write, if only to the record.
func (p *plan) hasWork() bool {
	r := p.record
	return p.writes.HasWork() || p.leavers.hasWork() || p.operation != "" || slices.ContainsFunc(p.entries, p.isNews) ||
		!maps.Equal(p.Versions, r.Latest().Versions) || p.group(r) != r.Group || len(p.entries) != r.Latest().Objects || len(r.Masks.With(p.config.DiffMaskRules)) != len(r.Masks)
}

// isNews reports an entry of which the record has a wrong idea.
func (p *plan) isNews(e *entry) bool {
	m, isKnown := p.known[e.ref().Identity()]
	if !p.owns(e.live) {
		return !isKnown && e.member.Run != nil
	}
	return !isKnown || m.UID != e.live.UID() || m.Keep != e.member.Keep || p.hasOutcomeToRecord(m.Run, e.live)
}
