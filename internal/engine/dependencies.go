package engine

import (
	"context"
	"errors"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// deferRejected lets rejected items wait for the pending changes that could end their rejection.
func (s *set) deferRejected(ctx context.Context, items []*item) {
	rejected := filter(items, func(it *item) bool { return it.Err != nil && !errors.Is(it.Err, kube.ErrAbsent) })
	if rejected == nil {
		return
	}
	p := indexPending(slices.Concat(s.predicted.writes(), s.filter((*item).isPending)), hasWebhook(s.items))
	for _, it := range rejected {
		it.Action, it.Result, it.body = Create, nil, nil
		if it.Live != nil {
			it.Action = Update
		}
	}
	for _, it := range rejected {
		it.dependencies = filter(p.dependenciesOf(it), func(other *item) bool {
			return other != it && (other.stage.syncWave <= it.stage.syncWave || !slices.Contains(s.items, other))
		})
		switch earlier := s.predicted.creationFor(it); {
		case it.terminating != nil:
			it.dependencies = []*item{it.terminating}
		case errors.Is(it.Err, errDeletedFirst):
			it.dependencies = []*item{s.predicted.deletionOf(it)}
		case earlier != nil:
			it.Action, it.dependencies = Update, append(it.dependencies, earlier)
		default:
			it.dependencies = append(append(it.dependencies, s.hooksFor(ctx, it)...), s.blockersOf(ctx, it)...)
		}
	}
}

// pending indexes the changes that are still to come.
type pending struct {
	byKind      map[schema.GroupKind][]*item
	definitions map[schema.GroupKind]*item
	// admission holds the changes that could loosen admission control. A new
	// validating webhook or policy can only tighten it.
	admission []*item
	// backends holds those that could start a webhook of the set.
	backends []*item
}

func hasWebhook(items []*item) bool {
	return slices.ContainsFunc(items, func(it *item) bool { return it.row.Admission })
}

func indexPending(items []*item, mayStartWebhook bool) pending {
	p := pending{byKind: map[schema.GroupKind][]*item{}, definitions: definitionsIn(items)}
	for _, it := range items {
		p.byKind[it.Ref.GroupKind()] = append(p.byKind[it.Ref.GroupKind()], it)
		switch {
		case it.row.Admission && (it.Live != nil || it.Ref.GroupKind() == registry.MutatingWebhooks):
			p.admission = append(p.admission, it)
		case mayStartWebhook && it.Err == nil && it.row.Stage <= registry.Workloads:
			p.backends = append(p.backends, it)
		}
	}
	return p
}

// dependenciesOf returns the changes that could end a rejection. It is narrow on purpose:
// an object that is deferred and still invalid fails only after part of the set has been written.
func (p pending) dependenciesOf(it *item) []*item {
	var dependencies []*item
	if crd := p.definitions[it.Ref.GroupKind()]; crd != nil {
		dependencies = append(dependencies, crd)
	}
	switch refusal, isOfExpansion := errors.AsType[expansionError](it.Err); {
	case isOfExpansion && refusal.class != "":
		dependencies = slices.Concat(dependencies, p.named(registry.StorageClass, "", refusal.class), p.quotasOn(it))
	case apierrors.IsNotFound(it.Err) || kube.AsNotServed(it.Err) != nil:
		dependencies = slices.Concat(dependencies, p.newNamespace(it), p.roleOf(it))
	case apierrors.IsForbidden(it.Err):
		dependencies = slices.Concat(dependencies, p.roleOf(it), p.admissionInputsOf(it),
			p.quotasOn(it), p.rightsFor(it))
	case kube.IsWebhookDown(it.Err):
		dependencies = append(dependencies, p.backends...)
	}
	if isByAdmission(it.Err) {
		dependencies = append(dependencies, p.admission...)
	}
	return dependencies
}

func (p pending) named(kind schema.GroupKind, namespace, name string) []*item {
	return filter(p.in(kind, namespace), func(it *item) bool { return it.Ref.Name == name })
}

func (p pending) in(kind schema.GroupKind, namespace string) []*item {
	return filter(p.byKind[kind], func(it *item) bool { return it.Ref.Namespace == namespace })
}

func (p pending) newNamespace(it *item) []*item {
	return filter(p.named(registry.Namespace, "", it.Ref.Namespace), func(ns *item) bool { return ns.Live == nil })
}

// roleOf finds a binding's role, which must exist unless the caller may bind any.
func (p pending) roleOf(it *item) []*item {
	name := it.Desired.Text("roleRef", "name")
	return slices.Concat(p.named(registry.Role, it.Ref.Namespace, name), p.named(registry.ClusterRole, "", name))
}

// admissionInputsOf finds what admission looks up for a Pod or a claim.
func (p pending) admissionInputsOf(it *item) []*item {
	spec := func(key string) string { return it.Desired.Text("spec", key) }
	limitRanges := p.in(registry.LimitRange, it.Ref.Namespace)
	switch it.Ref.GroupKind() {
	case registry.Pod:
		account := registry.ServiceAccountOf(it.Desired, "").Name
		return slices.Concat(
			p.named(registry.ServiceAccount, it.Ref.Namespace, account),
			p.named(registry.PriorityClass, "", spec("priorityClassName")),
			p.named(registry.RuntimeClass, "", spec("runtimeClassName")),
			p.named(registry.Namespace, "", it.Ref.Namespace), // its labels set the Pod security level
			limitRanges)
	case registry.Claim:
		return slices.Concat(p.named(registry.StorageClass, "", spec("storageClassName")), limitRanges)
	default:
		return nil
	}
}

// quotasOn finds the quotas that may be raised. A new one can only forbid more.
func (p pending) quotasOn(it *item) []*item {
	return filter(p.in(registry.ResourceQuota, it.Ref.Namespace), func(quota *item) bool { return quota.Live != nil })
}

// rightsFor finds the bindings by which a caller that makes a Namespace gives
// itself rights in it.
func (p pending) rightsFor(it *item) []*item {
	if p.newNamespace(it) == nil || it.Ref.GroupKind() == registry.RoleBinding {
		return nil
	}
	return p.in(registry.RoleBinding, it.Ref.Namespace)
}

// isByAdmission reports whether a webhook or a policy may be behind err. The
// server's own validation names a field, and its schema errors are bare 500s.
func isByAdmission(err error) bool {
	status, isRefusal := kube.Status(err)
	switch status.Reason {
	case metav1.StatusReasonInternalError:
		return kube.IsWebhookDown(err)
	case metav1.StatusReasonUnknown:
		return isRefusal && status.Code < http.StatusInternalServerError
	case metav1.StatusReasonInvalid, metav1.StatusReasonForbidden:
		// RBAC names the resource, and gives no cause.
		return status.Details == nil ||
			slices.ContainsFunc(status.Details.Causes, func(c metav1.StatusCause) bool { return c.Field == "" })
	default:
		return false
	}
}

// DependsOnPendingChange reports a rejection that need not be the object's fault: another object,
// which is yet to be written, may end it.
func DependsOnPendingChange(err error) bool {
	return kube.AsNotServed(err) != nil || apierrors.IsNotFound(err) || apierrors.IsForbidden(err) ||
		kube.IsWebhookDown(err)
}
