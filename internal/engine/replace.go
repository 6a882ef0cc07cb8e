package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/diff"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

// replaceTimeout is how long the old object is given to go.
const replaceTimeout = 5 * time.Minute

// immutability is how the server's validation words it, for it has no cause of that type.
// Each is anchored to an end of the message, as a user's value may stand in the middle.
var immutability = regexp.MustCompile(`(?i)(is immutable|immutable when .immutable. is set|may not change once set|` +
	`cannot change roleRef|may not be changed in an update|updates to \w+ are forbidden)\.?$|` +
	`^Forbidden: (updates to statefulset spec|pod updates may not|spec is immutable|existing toleration)`)

// immutableFields returns those for which the server refused an update, as a sentence, or "".
func immutableFields(refusal error) string {
	status, _ := kube.Status(refusal)
	if !apierrors.IsInvalid(refusal) || isByAdmission(refusal) || status.Details == nil {
		return ""
	}
	var fields []string
	for _, cause := range status.Details.Causes {
		if immutability.MatchString(cause.Message) && !slices.Contains(fields, cause.Field) {
			fields = append(fields, cause.Field)
		}
	}
	switch {
	case fields == nil:
		return ""
	case slices.Contains(fields, "spec"):
		return "most of spec is immutable"
	case len(fields) == 1:
		return fields[0] + " is immutable"
	default:
		return strings.Join(fields, " and ") + " are immutable"
	}
}

// isDueForRetry reports a failed Job that asks, as Pulumi's users do, to be run again.
func (it *item) isDueForRetry() bool {
	if it.Live == nil || it.Ref.GroupKind() != registry.Job {
		return false
	}
	_, failure := ready.Check(it.Live)
	return failure != nil && (it.Retry || annotation.PulumiReplaceUnready.Has(it.Desired, "true"))
}

// planImmutable plans a replacement if that is allowed, and otherwise says why the update cannot be.
func (s *set) planImmutable(
	ctx context.Context, it *item, body object.Object, before owner.ManagedFields, why string, conflicts []string,
) error {
	if s.Part != nil {
		return errors.New(why)
	}
	changes := it.declaredChanges(body, before)
	_, lost := before.ResolveConflicts(conflicts, body, body)
	remedy := it.whyIrreplaceable(body, before)
	switch {
	case remedy != "":
	case !s.Replace && !it.Replace:
		remedy = "set replace: true to delete the object and create it anew"
	case lost != nil:
		return s.ConflictError(lost)
	default:
		return s.planReplacement(ctx, it, body, strings.TrimSpace(why+"\n"+changes))
	}
	return immutableError(strings.TrimSpace(why + ", so the object cannot be changed in place; " + remedy + "\n" + changes))
}

// An immutableError refuses a change that only a new object could have.
type immutableError string

func (e immutableError) Error() string { return string(e) }

func isImmutable(err error) bool { return errors.As(err, new(immutableError)) }

// whyDataWouldBeLost says what a replacement would destroy or fail to do, or is empty.
func (it *item) whyDataWouldBeLost() string {
	switch {
	case it.row.HoldsData:
		return fmt.Sprintf("replace: true does not apply to a %s, since what it holds would be lost", it.Ref.Kind)
	case registry.DeletesClaims(it.Live):
		return "replace: true does not apply while its claims would be deleted with it"
	case len(it.growth) > 0:
		return "replace: true does not apply to a larger claim template, since it would stop the Pods and " +
			"grow no claim; change the size in one run, and the other immutable fields in another"
	default:
		return ""
	}
}

func (it *item) whyIrreplaceable(body object.Object, before owner.ManagedFields) string {
	why := it.whyDataWouldBeLost()
	if foreign := it.foreignKeys(body, before); why == "" && foreign != nil {
		return "replace: true does not apply while it has keys that others set, and that would be lost: " +
			strings.Join(foreign, ", ")
	}
	return why
}

// foreignKeys returns those of a ConfigMap or Secret that an update would have kept, and that body lacks.
func (it *item) foreignKeys(body object.Object, before owner.ManagedFields) (keys []string) {
	unwanted := it.unwantedKeys(it.Live, body)
	for _, chain := range before.UnownedDataKeys() {
		isThis := func(keys []string) bool { return slices.Equal(keys, chain) }
		if body.Get(chain...) == nil && !slices.ContainsFunc(unwanted, isThis) {
			keys = append(keys, chain[1])
		}
	}
	slices.Sort(keys)
	return keys
}

// declaredChanges stands in for the diff that the server refuses to make.
func (it *item) declaredChanges(body object.Object, before owner.ManagedFields) string {
	was, now := before.View(), maps.Clone(body)
	if len(was) == 0 {
		was = projection(map[string]any(it.Live), map[string]any(body)).(map[string]any)
	}
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		was[key] = now[key]
	}
	return diff.Objects(was, now, it.secrets)
}

// projection returns the part of whole that like has keys for.
func projection(whole, like any) any {
	switch w := whole.(type) {
	case map[string]any:
		model, _ := like.(map[string]any)
		part := map[string]any{}
		for key := range model {
			if value, found := w[key]; found {
				part[key] = projection(value, model[key])
			}
		}
		return part
	case []any:
		model, _ := like.([]any)
		part := slices.Clone(w[:min(len(w), len(model))])
		for i := range part {
			part[i] = projection(w[i], model[i])
		}
		return part
	default:
		return whole
	}
}

// dryRunCreation checks an object whose name may still be taken. The server looks for the name only after validation
// and admission have passed. So this checks the very object, where a temporary name could fail or pass by itself.
func (s *set) dryRunCreation(ctx context.Context, it *item, o object.Object, m owner.Manager) error {
	_, err := s.Client.DryRun().Create(kube.WithUnknownFields(ctx, it.IsFromChart), it.Resource, o, string(m))
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// planReplacement checks that the new object is valid, and that the old may be deleted.
func (s *set) planReplacement(ctx context.Context, it *item, body object.Object, why string) error {
	if err := s.unlessDenied(it, s.dryRunCreation(ctx, it, body, s.Manager)); err != nil {
		return fmt.Errorf("it would have to be replaced, but the new one is refused: %w", err)
	}
	if _, err := s.Client.DryRun().Delete(ctx, it.Resource, it.Live, kube.DeleteOptions{}); s.unlessDenied(it, err) != nil {
		return err
	}
	it.Action, it.Diff, it.body, it.handover, it.Result = Replace, why, body, nil, nil
	return nil
}

// deleteForReplacement deletes the object that is to be replaced, and waits until it and its Pods are gone.
func (s *set) deleteForReplacement(ctx context.Context, it *item) error {
	var opts kube.DeleteOptions
	switch {
	case it.row.PodTemplate != nil:
		opts.Propagation = "Foreground"
	case it.row.Kind == "": // a custom resource may own anything, claims included
		opts.Propagation = "Orphan"
	}
	it.attempted = true
	if _, err := s.Client.Delete(ctx, it.Resource, it.Live, opts); err != nil {
		return err
	}
	// This is what to report, should the rest fail.
	it.Action, it.Done = Delete, true
	limit := replaceTimeout
	if deadline, has := ctx.Deadline(); has { // early enough to say what holds it
		limit = max(time.Until(deadline)-time.Second, time.Second).Round(time.Second)
	}
	gone := wait.Goal{Resource: it.Resource, Ref: it.Ref, GoneUID: it.Live.UID()}
	_, err := wait.For(ctx, s.Client, []wait.Goal{gone}, wait.Options{Timeout: limit})
	return err
}

func (s *set) replace(ctx context.Context, it *item) error {
	err := s.deleteForReplacement(ctx, it)
	if err == nil {
		err = s.sendWithRetries(ctx, it)
	}
	switch {
	case err == nil:
		it.Action, err = Replace, s.restoreReplicas(ctx, it)
	case it.Done:
		err = fmt.Errorf("it was deleted, but its replacement is not made: %w", err)
	}
	return err
}
