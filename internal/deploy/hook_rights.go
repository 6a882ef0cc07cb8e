package deploy

import (
	"cmp"
	"context"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// hookRights tells what the Pods of some hooks could do to the cluster. Nobody can see what they will do, but a
// migration has no right to delete a Deployment, and so is no reason to go on with one that cannot be updated.
type hookRights struct {
	Options
	hooks []object.Object
	// allowed has the server's answers so far.
	allowed map[accountRight]bool
}

type accountRight struct {
	account object.Ref
	engine.Right
}

func (r *run) newHookRights(hooks []object.Object) hookRights {
	return hookRights{r.Options, hooks, map[accountRight]bool{}}
}

func (h hookRights) hookThatMay(ctx context.Context, right engine.Right) object.Object {
	for _, o := range h.hooks {
		asked := accountRight{registry.ServiceAccountOf(o, h.Namespace), right}
		if asked.account.Name != "" && (h.isGrantedByHooks(ctx, asked) || h.isAllowed(ctx, asked)) {
			return o
		}
	}
	return nil
}

// isAllowed is true if the server will not say, as a rejection that is deferred still comes before any write.
func (h hookRights) isAllowed(ctx context.Context, asked accountRight) bool {
	if _, isKnown := h.allowed[asked]; !isKnown {
		spec := kube.Subject(kube.ServiceAccountPrefix + asked.account.Namespace + ":" + asked.account.Name)
		spec["resourceAttributes"] = map[string]any{
			"verb": asked.Verb, "group": asked.Resource.Group(), "resource": asked.Resource.Plural,
			"namespace": asked.Namespace, "name": asked.Name,
		}
		status, err := h.Client.Review(ctx, spec)
		h.allowed[asked] = err != nil || status["allowed"] == true
	}
	return h.allowed[asked]
}

// isGrantedByHooks looks at the bindings that are themselves hooks, and so may not exist yet.
func (h hookRights) isGrantedByHooks(ctx context.Context, asked accountRight) bool {
	isAccount := func(subject object.Object) bool { return subject.Text("name") == asked.account.Name }
	wanted := rbacv1.PolicyRule{
		Verbs: []string{asked.Verb}, APIGroups: []string{asked.Resource.Group()}, Resources: []string{asked.Resource.Plural},
	}
	return slices.ContainsFunc(h.hooks, func(binding object.Object) bool {
		if !slices.ContainsFunc(binding.Items("subjects"), isAccount) {
			return false
		}
		var role rbacv1.ClusterRole
		_ = runtime.DefaultUnstructuredConverter.FromUnstructured(h.roleOf(ctx, binding), &role) // or it grants nothing
		for i, rule := range role.Rules {
			if asked.Name == "" || slices.Contains(rule.ResourceNames, asked.Name) {
				role.Rules[i].ResourceNames = nil
			}
		}
		isCovered, _ := validation.Covers(role.Rules, []rbacv1.PolicyRule{wanted})
		return isCovered
	})
}

// roleOf returns a binding's role, from among the hooks or from the cluster, or nil.
func (h hookRights) roleOf(ctx context.Context, binding object.Object) object.Object {
	kind, name := binding.Text("roleRef", "kind"), binding.Text("roleRef", "name")
	for _, o := range h.hooks {
		if o.Ref().Kind == kind && o.Ref().Name == name {
			return o
		}
	}
	roles := kube.ResourceOf(registry.For(registry.ClusterRole))
	if kind == registry.Role.Kind {
		roles = kube.ResourceOf(registry.For(registry.Role))
	}
	role, _ := h.Client.Get(ctx, roles, roles.Ref(cmp.Or(binding.Ref().Namespace, h.Namespace), name))
	return role
}
