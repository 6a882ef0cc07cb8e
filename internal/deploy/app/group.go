package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// siblings is what an app knows of the others in its group, so that an object can
// move from one to another without being deleted. A nil one knows of none.
type siblings struct {
	group string
	// self is the app that is asking.
	self ID
	// labels are those of the group's apps, past and present.
	labels map[string]bool
	// declarers has the apps whose sources name each identity.
	declarers map[object.Ref][]ID
	// key is shared, so that an object's members can move with it. members are those of the records that have this key.
	key     []byte
	members map[object.Ref]Member
}

// memberAt returns what another app of the group knows of an object's Job or Pods.
func (s *siblings) memberAt(identity object.Ref, key []byte) Member {
	if s == nil || !bytes.Equal(s.key, key) {
		return Member{}
	}
	return Member{Run: s.members[identity].Run, Config: s.members[identity].Config}
}

// has reports an object that belongs to an app of the group.
func (s *siblings) has(live object.Object) bool { return s != nil && s.labels[setOf(live)] }

// want reports whether another app of the group declares an object, or the one that it is a version of.
func (s *siblings) want(identity object.Ref) bool {
	if s == nil {
		return false
	}
	base, _ := kapp.SplitVersion(identity)
	return slices.ContainsFunc(slices.Concat(s.declarers[identity], s.declarers[base]), func(id ID) bool { return id != s.self })
}

func (s *siblings) wanted() []object.Ref {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(s.declarers)), func(identity object.Ref) bool { return !s.want(identity) })
}

// hasGivenUp reports an object that belongs to an app of the group, which no longer declares it.
func (s *siblings) hasGivenUp(live object.Object) bool {
	return s.has(live) && !s.want(live.Ref().Identity())
}

// declare notes an app's objects. A custom kind's scope is not known yet, so both are noted.
func (s *siblings) declare(id ID, documents []manifest.Document) {
	s.labels[id.label()] = true
	for _, document := range documents {
		ref := document.Object().Ref()
		row, identity := registry.For(ref.GroupKind()), ref.Identity()
		if identity.Namespace = cmp.Or(ref.Namespace, id.Namespace); !row.ClusterScoped {
			s.declarers[identity] = append(s.declarers[identity], id)
		}
		if identity.Namespace = ""; row.ClusterScoped || row.Kind == "" {
			s.declarers[identity] = append(s.declarers[identity], id)
		}
	}
}

func (s siblings) as(id ID) *siblings {
	s.self = id
	return &s
}

// A Part is the objects of one app of a group.
type Part struct {
	Name      string
	Documents []manifest.Document
	Hooks     hook.Set
	Versions  map[string]string
}

// A GroupResult is what was done to one app of a group.
type GroupResult struct {
	ID
	// IsGone says that its part is.
	IsGone bool
	Result
}

// DeployGroup makes an app of each part, in order, and stops at the first that fails. Then it
// deletes the group's other apps. The App's own name is the group's, and base is the request for each part.
func (a App) DeployGroup(ctx context.Context, parts []Part, base Request) (results []GroupResult, err error) {
	if parts == nil && !base.AllowEmpty {
		return nil, errors.New("the source has no subdirectory with manifests, and to deploy it would delete all of the group's apps; set allow_empty: true if that is meant")
	}
	all, gone, err := a.surveyGroup(ctx, parts)
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		member, request := a, base
		member.ID = a.ofPart(part)
		request.Documents, request.Hooks, request.Versions, request.siblings = part.Documents, part.Hooks, part.Versions, all.as(member.ID)
		result, err := member.Deploy(ctx, request)
		if results = append(results, GroupResult{member.ID, false, result}); err != nil {
			return results, fmt.Errorf("app %s: %w", member.ID, err)
		}
	}
	for _, id := range gone {
		member := a
		member.ID = id
		result, err := member.remove(ctx, Filter{}, all.as(id))
		if results = append(results, GroupResult{id, true, result}); err != nil {
			return results, fmt.Errorf("app %s: %w", id, err)
		}
	}
	return results, nil
}

func (id ID) ofPart(part Part) ID { return ID{id.Namespace, id.Name + "-" + part.Name} }

// surveyGroup also returns the apps whose parts are gone, the last first.
func (a App) surveyGroup(ctx context.Context, parts []Part) (all siblings, gone []ID, err error) {
	all = siblings{group: a.Name, labels: map[string]bool{}, declarers: map[object.Ref][]ID{}, members: map[object.Ref]Member{}}
	for _, part := range parts {
		if err := a.ofPart(part).Check(); err != nil {
			return all, nil, fmt.Errorf("the subdirectory '%s': %w", part.Name, err)
		}
		all.declare(a.ofPart(part), part.Documents)
	}
	listed, err := List(ctx, a.Client, a.Namespace, a.Engine.Warn)
	for _, each := range slices.Backward(listed) {
		if each.Group != a.Name {
			continue
		}
		if !all.labels[each.label()] {
			all.labels[each.label()], gone = true, append(gone, each.ID)
		}
		if all.key == nil || bytes.Equal(all.key, each.Key) {
			all.key = each.Key
			maps.Copy(all.members, each.byIdentity())
		}
	}
	if all.key == nil {
		all.key = newRecord().Key
	}
	return all, gone, err
}
