package engine

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/digest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A plan's digest is made of what decides the plan, and of nothing that the server has answered to a dry run. So it is
// the same for a caller who may only read, and a webhook that stamps the time does not change it.

// An Approval is what a call says of plans.
type Approval struct {
	// Approved, unless empty, is the digest of the only plan that may be written. IsWanted asks for the plan's.
	Approved string
	IsWanted bool
	// Key is the user's, for a digest that no record has one for.
	Key []byte
}

// NeedsDigest reports whether the call has a use for one.
func (a Approval) NeedsDigest() bool { return a.IsWanted || a.Approved != "" }

// Check refuses a plan with another digest than the approved one.
func (a Approval) Check(d *Digest) error {
	if a.Approved == "" || d.String() == a.Approved {
		return nil
	}
	const few = 10
	names, text := d.Differences(a.Approved), "this is not the approved plan, so nothing was written"
	if len(names) > few {
		names = append(names[:few], fmt.Sprintf("and %d more", len(names)-few))
	}
	if names != nil {
		text += "\nChanged since then, in the source or in the cluster: " + strings.Join(names, ", ")
	}
	return fmt.Errorf("%s\nReview a new one from kubernetes.plan, with the same arguments", text)
}

// Inputs are what a set was made from.
type Inputs struct {
	// Key hides the secrets among them. Without one, the digest leaves those out.
	Key []byte
	// Objects are the manifests, without anything that is random. They are nil if Rest decides them.
	Objects []object.Object
	// Rest has other things by name, such as "the chart". They hold no secret unless there is a key.
	Rest map[string]any
}

// A Digest stands for a plan.
type Digest struct {
	*digest.Digest
	// Uncovered are the objects whose secret values it leaves out.
	Uncovered []object.Ref
}

// Digest makes the plan's.
func (p Plan) Digest(ctx context.Context, in Inputs) (*Digest, error) {
	s, d := p.set, &Digest{Digest: digest.New(in.Key)}
	shown := func(_ object.Ref, o object.Object) any { return o }
	lives, all := map[object.Ref]object.Object{}, slices.Clone(in.Objects)
	for _, it := range s.items {
		lives[it.Ref.Identity()], all = it.Live, append(all, it.Live)
	}
	if in.Key == nil {
		shown = withoutSecrets(s.Client.Secrets().Of(all))
	}
	d.Add("the arguments", s.Namespace, s.Manager, s.Force, s.Replace, s.Ignore, s.RemoveManualFields)
	for name, value := range in.Rest {
		d.Add(name, value)
	}
	for _, o := range in.Objects {
		ref := o.Ref()
		if _, isKnown := lives[ref.Identity()]; !isKnown {
			ref = registry.InNamespace(ref, s.Namespace)
		}
		if d.Add(ref.String(), shown(ref, o)); in.Key == nil {
			d.addSecretFields(ref, o, lives[ref.Identity()], s.Client.Secrets())
		}
	}
	for _, it := range s.items {
		if it.Live == nil && it.PreviousManifests == nil { // its name may be random
			continue
		}
		declared, owned, err := s.decidingFields(ctx, it)
		if err != nil {
			return nil, err
		}
		d.Add(it.Ref.String(), it.Writes(), it.Live.Terminating(), it.isDueForRetry(), owner.Holder(it.Live, ""),
			shown(it.Ref, declared), shown(it.Ref, owned))
	}
	return d, nil
}

// decidingFields returns the live values of the fields that are declared, and of those that would go if they are not.
func (s *set) decidingFields(ctx context.Context, it *item) (declared, owned object.Object, err error) {
	fields, err := it.writer().Read(it.Live)
	if err != nil || it.Live == nil || !it.Writes() {
		return nil, nil, err
	}
	live := it.Live.Copy()
	live.Overlay(nil, s.Ignore)
	declared, _ = declaredIn(map[string]any(live), map[string]any(it.Desired)).(map[string]any)
	owned = fields.View().Copy()
	owned.Overlay(nil, s.Ignore)
	if s.RemoveManualFields {
		owned["manual"] = mergePatch(owner.WithoutManual(live, it.Desired, s.manualFieldsIn(it, it.Live)), live)
	}
	if declared.Get("spec", "replicas") == nil && owned.Get("spec", "replicas") == nil {
		return declared, owned, nil
	}
	// Also before the autoscaler's first change.
	autoscaler, err := s.autoscalerOf(ctx, it.Ref)
	if autoscaler != "" || apierrors.IsForbidden(err) && fields.WasScaledByController() {
		delete(declared.Map("spec"), "replicas")
		delete(owned.Map("spec"), "replicas")
	}
	if apierrors.IsForbidden(err) {
		err = nil
	}
	return declared, owned, err
}

// declaredIn returns the part of a live value that a manifest gives a value for.
func declaredIn(live, declared any) any {
	switch declared := declared.(type) {
	case map[string]any:
		fields, _ := live.(map[string]any)
		part := map[string]any{}
		for key, value := range declared {
			if fields[key] != nil && !object.IsBlank(value) {
				part[key] = declaredIn(fields[key], value)
			}
		}
		return part
	case []any:
		items, _ := live.([]any)
		part := []any{}
		for _, wanted := range declared {
			name := object.ItemName(wanted)
			if name == "" {
				return live
			}
			if i := slices.IndexFunc(items, func(item any) bool { return object.ItemName(item) == name }); i >= 0 {
				part = append(part, declaredIn(items[i], wanted))
			}
		}
		return part
	default:
		return live
	}
}

// checksum matches an annotation such as checksum/secret, against which a guess could be tested too.
var checksum = regexp.MustCompile(`^[0-9a-f]{32,}$`)

// withoutSecrets returns what leaves of some of an object's fields only what a plan may show.
func withoutSecrets(secrets *redact.Secrets) func(object.Ref, object.Object) any {
	return func(ref object.Ref, o object.Object) any {
		if o == nil {
			return nil
		}
		o = o.Copy()
		o["apiVersion"], o["kind"] = ref.APIVersion, ref.Kind
		if manual := object.Object(o.Map("manual")); manual != nil {
			o["manual"] = redact.Leaves(map[string]any(manual))
		}
		for _, value := range redact.InValues(o) {
			secrets.Add(value)
		}
		o = secrets.Redact(o)
		for _, at := range []object.Path{nil, registry.For(ref.GroupKind()).PodTemplate} {
			slices.Concat(at, object.Path{"metadata", "annotations", object.Every}).Visit(o, func(parent map[string]any, key string) {
				if text, _ := parent[key].(string); checksum.MatchString(text) {
					parent[key] = redact.Hidden
				}
			})
		}
		return o
	}
}

// addSecretFields covers the new secret values of an object that exists, by a key that only its readers
// know: its UID and the values that it has now. Those that stay as they are need no hash.
func (d *Digest) addSecretFields(ref object.Ref, desired, live object.Object, secrets *redact.Secrets) {
	valuesIn := func(o object.Object) map[string]any {
		values := map[string]any{}
		for _, path := range secrets.Fields(desired) {
			path.Visit(o, func(parent map[string]any, key string) {
				values[strings.Join(path, ".")+" "+key] = parent[key]
			})
		}
		return values
	}
	wanted, current := valuesIn(desired), valuesIn(live)
	for field, value := range wanted {
		if value == nil || reflect.DeepEqual(value, current[field]) {
			delete(wanted, field)
		}
	}
	switch {
	case len(wanted) == 0:
	case live == nil:
		d.Uncovered = append(d.Uncovered, ref)
	default:
		d.Add(ref.String(), digest.Sum(digest.Sum([]byte(live.UID()), current), wanted))
	}
}
