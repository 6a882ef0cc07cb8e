package app

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// siblings is what an app knows of the others in its group, so that an object can
// move from one to another without being deleted. A nil one knows of none.
type siblings struct {
	group string
	// self is the name of the app that is asking.
	self string
	// labels are those of the group's apps, past and present.
	labels map[string]bool
	// declarers has the names of the apps whose sources have each identity.
	declarers map[object.Ref][]string
	// key is shared, so that an object's members can move with it.
	// members are those of the records that have this key.
	key     []byte
	members map[object.Ref]deploy.Member
}

// memberAt returns what another app of the group knows of an object's Job or Pods.
func (s *siblings) memberAt(identity object.Ref, key []byte) deploy.Member {
	if s == nil || !bytes.Equal(s.key, key) {
		return deploy.Member{}
	}
	return deploy.Member{Run: s.members[identity].Run, Config: s.members[identity].Config}
}

// has reports an object that belongs to an app of the group.
func (s *siblings) has(live object.Object) bool { return s != nil && s.labels[labelOf(live)] }

// want reports whether another app of the group declares an object, or the one that it is a version of.
func (s *siblings) want(identity object.Ref) bool {
	if s == nil {
		return false
	}
	base, _ := kapp.SplitVersion(identity)
	isOther := func(name string) bool { return name != s.self }
	return slices.ContainsFunc(s.declarers[identity], isOther) || slices.ContainsFunc(s.declarers[base], isOther)
}

func (s *siblings) wanted() []object.Ref {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(s.declarers)), func(o object.Ref) bool { return !s.want(o) })
}

// hasGivenUp reports an object that belongs to an app of the group, which no longer declares it.
func (s *siblings) hasGivenUp(live object.Object) bool {
	return s.has(live) && !s.want(live.Ref().Identity())
}

// declare notes an app's objects. A custom kind's scope is not known yet, so both are noted.
func (s *siblings) declare(a App, documents []manifest.Document) {
	s.labels[a.label()] = true
	for _, document := range documents {
		ref := document.Object().Ref()
		row, namespaced, clusterScoped := registry.For(ref.GroupKind()), ref.Identity(), ref.Identity()
		namespaced.Namespace, clusterScoped.Namespace = cmp.Or(ref.Namespace, a.Namespace), ""
		if !row.ClusterScoped {
			s.declarers[namespaced] = append(s.declarers[namespaced], a.Name)
		}
		if row.ClusterScoped || row.Kind == "" {
			s.declarers[clusterScoped] = append(s.declarers[clusterScoped], a.Name)
		}
	}
}

// A Part is the source of one app of a group. Name is that of its subdirectory.
type Part struct {
	Name string
	Source
}

// A GroupResult is what was done to one app of a group.
type GroupResult struct {
	deploy.ID
	// IsGone says that its part is.
	IsGone bool
	deploy.Result
}

// DeployGroup makes an app of each part, in order, and stops at the first that fails.
// Then it deletes the group's other apps. The App's own name is the group's.
func (a App) DeployGroup(ctx context.Context, parts []Part) (results []GroupResult, err error) {
	if a.MaxDeletions != nil {
		a.MaxDeletions = new(*a.MaxDeletions)
	}
	a.Sequence.Alike *= len(parts)
	all, gone, err := a.readGroup(ctx, parts)
	run := func(member App, source Source, goal deploy.Goal) {
		if err != nil {
			return
		}
		all.self = member.Name
		result, failure := member.lifecycle(store{source: source, siblings: &all}).Run(ctx, goal)
		if a.MaxDeletions != nil { // which is for the whole group
			*a.MaxDeletions -= int64(result.Totals().Delete)
		}
		results = append(results, GroupResult{member.ID, goal.Remove, result})
		if failure != nil {
			err = fmt.Errorf("app %s: %w", member.ID, failure)
		}
	}
	for _, part := range parts {
		run(a.ofPart(part), part.Source, deploy.Goal{})
	}
	for _, member := range gone {
		member.TakeOver = false // which was given for what the source has
		run(member, Source{}, deploy.Goal{Remove: true})
	}
	return results, err
}

func (a App) ofPart(part Part) App { return a.named(a.Name + "-" + part.Name) }

// readGroup also returns the apps whose parts are gone, the last first.
func (a App) readGroup(ctx context.Context, parts []Part) (all siblings, gone []App, err error) {
	all = siblings{group: a.Name, labels: map[string]bool{}}
	all.declarers, all.members = map[object.Ref][]string{}, map[object.Ref]deploy.Member{}
	for _, part := range parts {
		if err := a.ofPart(part).Check(); err != nil {
			return all, nil, fmt.Errorf("the subdirectory '%s': %w", part.Name, err)
		}
		all.declare(a.ofPart(part), part.Documents)
	}
	listed, err := List(ctx, a.Client, a.Namespace, a.Warn)
	for _, each := range slices.Backward(listed) {
		if each.Group != a.Name {
			continue
		}
		if member := a.named(each.Name); !all.labels[member.label()] {
			all.labels[member.label()], gone = true, append(gone, member)
		}
		if all.key == nil || bytes.Equal(all.key, each.Key) {
			all.key = each.Key
			maps.Copy(all.members, each.Members.ByIdentity())
		}
	}
	if all.key == nil {
		all.key = newRecord().Key
	}
	return all, gone, err
}
