package app

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A Filter narrows a call to the objects that pass all of its tests. The zero value passes everything.
type Filter struct {
	Kinds []string
	// Names are globs.
	Names []string
	// OlderThan and NewerThan count unless they are 0.
	OlderThan, NewerThan time.Duration
}

func (f Filter) isEmpty() bool {
	return f.Kinds == nil && f.Names == nil && f.OlderThan == 0 && f.NewerThan == 0
}

// Check refuses a list that is empty, and a malformed glob.
func (f Filter) Check() error {
	if f.Kinds != nil && len(f.Kinds) == 0 || f.Names != nil && len(f.Names) == 0 ||
		slices.Contains(slices.Concat(f.Kinds, f.Names), "") {
		return errors.New("a filter must not be empty")
	}
	for _, glob := range f.Names {
		if _, err := path.Match(glob, ""); err != nil {
			return errors.New("'" + glob + "' is not a well-formed glob")
		}
	}
	return nil
}

func (f Filter) passes(o engine.Object, age time.Duration) bool {
	isKind := func(word string) bool {
		return registry.NamesKind(word, o.Ref.GroupKind()) || strings.EqualFold(word, o.Resource.Plural)
	}
	isName := func(glob string) bool { matches, _ := path.Match(glob, o.Ref.Name); return matches }
	return (f.Kinds == nil || slices.ContainsFunc(f.Kinds, isKind)) &&
		(f.Names == nil || slices.ContainsFunc(f.Names, isName)) &&
		(f.OlderThan == 0 || o.Live != nil && age > f.OlderThan) &&
		(f.NewerThan == 0 || o.Live != nil && age < f.NewerThan)
}

func (a App) choose(ctx context.Context, members deploy.Inventory, filter Filter) ([]engine.Object, error) {
	found, err := a.FindMembers(ctx, members)
	fails := func(o engine.Object) bool { return !filter.passes(o, a.Client.Since(o.Live.Created())) }
	return slices.DeleteFunc(found, fails), err
}

// Objects returns the app's objects that pass a filter. A Job that has succeeded and expired is left out.
func (a App) Objects(ctx context.Context, record *Record, filter Filter) ([]engine.Object, error) {
	a.hide(record.Masks)
	found, err := a.choose(ctx, record.Members, filter)
	if err != nil {
		return nil, err
	}
	members := record.Members.ByIdentity()
	found = slices.DeleteFunc(found, func(o engine.Object) bool {
		return o.Live == nil && members[o.Ref.Identity()].Run.HasSucceeded() || labelOf(o.Live) != "" && !a.owns(o.Live)
	})
	config, err := a.configOf(ctx, record.Revisions.Latest())
	for i, o := range found {
		found[i].Readiness = engine.Always(config.Readiness(o.Live, false))
	}
	return found, err
}

// configOf returns an empty Config if a killed run never stored its set.
func (a App) configOf(ctx context.Context, revision deploy.Revision) (config kapp.Config, err error) {
	set, err := a.loadSet(ctx, revision.Number)
	if _, isRefusal := kube.Status(err); isRefusal || kube.IsOutage(err) {
		return config, err
	}
	for _, o := range set.Objects {
		_ = config.Read(o, func(string) {}) // it was checked when it was deployed
	}
	return config, nil
}
