package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

var claims = kube.ResourceOf(registry.For(registry.Claim))

// expandClaims gives the existing claims of a StatefulSet the sizes of their templates, and returns a line
// for each. It tries them all, so that the error names each one that is refused.
func (s *set) expandClaims(
	ctx context.Context, c *kube.Client, it *item, statefulSet object.Object, sizes claimSizes,
) (lines []string, err error) {
	all, err := c.List(ctx, claims, kube.ListOptions{Namespace: it.Ref.Namespace})
	if err != nil {
		return nil, fmt.Errorf("its claims cannot be expanded without listing them: %w", err)
	}
	var refusals []error
	for _, template := range templatesOf(statefulSet) {
		size, grows := sizes[template.Ref().Name]
		if !grows {
			continue
		}
		own, others := claimsOf(statefulSet, template, all)
		for _, claim := range others {
			s.warn(it, claim.Ref().String()+" is not expanded, since its labels are not those of this StatefulSet")
		}
		for _, claim := range own {
			switch line, err := expandClaim(ctx, c, claim, size); {
			case kube.IsOutage(err) || kube.IsWebhookDown(err):
				return lines, err
			case err != nil:
				refusals = append(refusals, explainRefusal(claim, size, err))
			case line != "":
				lines = append(lines, line)
			}
		}
	}
	return lines, errors.Join(refusals...)
}

// claimsOf returns the claims of one template by their ordinals, also those that a scale-down has left.
//
// A name can be ambiguous: data-a-b-0 is that of the template data of a-b, and of the template data-a of b. So outside
// the current ordinals, a claim whose labels lack those that the controller gives is taken for another's.
func claimsOf(statefulSet, template object.Object, all []object.Object) (own, others []object.Object) {
	prefix := template.Ref().Name + "-" + statefulSet.Ref().Name + "-"
	ordinalOf := func(claim object.Object) int64 {
		digits, hasPrefix := strings.CutPrefix(claim.Ref().Name, prefix)
		ordinal, err := strconv.ParseInt(digits, 10, 32)
		if !hasPrefix || err != nil || strconv.FormatInt(ordinal, 10) != digits {
			return -1
		}
		return ordinal
	}
	start, _ := statefulSet.Get("spec", "ordinals", "start").(int64)
	replicas, _ := statefulSet.Get("spec", "replicas").(int64)
	for _, claim := range all {
		ordinal, labels := ordinalOf(claim), claim.Map("metadata", "labels")
		switch {
		case ordinal < 0 || claim.Terminating():
		case start <= ordinal && ordinal < start+replicas, len(labels) == 0,
			object.Includes(labels, statefulSet.Map("spec", "selector", "matchLabels")):
			own = append(own, claim)
		default:
			others = append(others, claim)
		}
	}
	slices.SortFunc(own, func(a, b object.Object) int { return cmp.Compare(ordinalOf(a), ordinalOf(b)) })
	return own, others
}

// expandClaim says what it has done, or nothing if the claim is gone. Its patch
// is for one version, so that it never lowers a size that another has just raised.
func expandClaim(
	ctx context.Context, c *kube.Client, claim object.Object, size resource.Quantity,
) (line string, err error) {
	ref := claim.Ref()
	for again := kube.ConflictRetries(ctx); claim != nil; {
		current, _ := sizeOf(claim)
		if current.Cmp(size) >= 0 {
			return fmt.Sprintf("leave %s, which has %s already", ref, &current), nil
		}
		patch := object.Object{}
		patch.Set(claim.Version(), "metadata", "resourceVersion")
		patch.Set(size.String(), requestedStorage...)
		if _, err = c.Merge(ctx, claims, ref, patch, owner.Update); err == nil {
			return fmt.Sprintf("expand %s from %s to %s", ref, &current, &size), nil
		}
		if !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) || !again() {
			return "", err
		}
		if claim, err = c.Get(ctx, claims, ref); err != nil {
			return "", err
		}
	}
	return "", nil
}

func explainRefusal(claim object.Object, size resource.Quantity, refusal error) error {
	class, why := claim.Text("spec", "storageClassName"), refusal.Error()
	switch phase := claim.Text("status", "phase"); {
	case phase != "Bound":
		why = fmt.Sprintf("it is %s, and only a bound claim can be expanded; "+
			"wait until it is bound, or delete it if no Pod needs it", phase)
	case !apierrors.IsForbidden(refusal):
	case class == "":
		why += "; it has no StorageClass, and only one with allowVolumeExpansion: true lets a claim grow"
	default:
		why += fmt.Sprintf("; this needs allowVolumeExpansion: true in StorageClass %s, "+
			"room in any quota, and the right to patch claims", class)
	}
	current, _ := sizeOf(claim)
	return expansionError{fmt.Sprintf("%s cannot be expanded from %s to %s: %s", claim.Ref(), &current, &size, why), class}
}
