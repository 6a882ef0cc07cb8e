package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A Drift says how one object differs from its manifest. Its Action is Create if the object is missing, and Update if
// declared fields differ. Its Err says why an apply would not put that right or, unless IsRead, why it is unknown.
type Drift struct {
	Change
	// Fields names the declared ones that differ. Managers own those, and the ManualFields.
	// Nobody is on record for what has been deleted.
	Fields, Managers []string
}

// Exists reports that the object is known to differ.
func (d Drift) Exists() bool { return d.Action != Unchanged || len(d.ManualFields) > 0 }

// FindDrift compares each object by itself, so that one which the server refuses hides no other's drift.
// It writes nothing, waits for nothing, and needs no right but to read.
func (e *Engine) FindDrift(ctx context.Context, objects []Object, opts Options) ([]Drift, error) {
	looking := Engine{Client: e.Client.DryRun(), Warn: func(string) {}, OnlyLooks: true}
	opts.RemoveManualFields = false
	s, ctx := looking.newSet(objects, opts), kube.WithoutWebhookRetries(ctx)
	err := s.normalise(ctx)
	if err == nil {
		err = s.read(ctx, s.filter((*item).hasNoError))
	}
	if err == nil {
		err = s.each(ctx, s.filter((*item).hasNoError), s.findDrift)
	}
	all := make([]Drift, len(s.items))
	for i, it := range s.items {
		if kube.AsNotServed(it.Err) != nil && kube.AsNotServed(it.Err).Other == nil && it.Writes() {
			it.Action, it.IsRead = Create, true
		}
		all[i] = it.drift()
	}
	return all, err
}

func (s *set) findDrift(ctx context.Context, it *item) error {
	refusal := s.plan(ctx, it)
	if it.IsFromChart && isSchemaError(refusal) {
		it.isLenient = true
		refusal = s.plan(ctx, it)
	}
	if kube.IsOutage(refusal) || !it.Writes() {
		return refusal
	}
	if refusal == nil && (it.Action == Replace || it.Recreates) {
		refusal = errors.New("it cannot be changed in place")
	}
	if refusal != nil {
		it.IsUnchecked = true
		if err := s.plan(ctx, it); err != nil { // it is being deleted, or is another's by now
			it.Action, it.Result = Update, it.Live
			return err
		}
	}
	if it.Live != nil {
		if err := s.findManualFields(ctx, it); kube.IsOutage(err) {
			return err
		}
	}
	if it.Action == Unchanged {
		return nil
	}
	return refusal
}

func (it *item) drift() Drift {
	d := Drift{Change: it.Change}
	if it.Action == Update {
		fields, _ := it.writer().Read(it.Live) // as far as it can be read
		d.Fields, d.Managers = object.ChangedFields(it.Sides()), fields.Changers(it.Result)
	}
	for _, field := range it.ManualFields {
		d.Managers = append(d.Managers, field.Owners...)
	}
	d.Managers = slices.Compact(slices.Sorted(slices.Values(d.Managers)))
	return d
}

// Unknown returns an error if an object could not be compared.
func (d Drift) Unknown() error {
	if d.Err == nil || d.Exists() {
		return nil
	}
	return fmt.Errorf("%s cannot be checked: %s", d.Ref, d.Cause())
}

// ManualFieldNames names ManualFields as Fields names the others.
func (c Change) ManualFieldNames() (names []string) {
	for _, field := range c.ManualFields {
		names = append(names, strings.TrimPrefix(field.Field, "."))
	}
	return names
}
