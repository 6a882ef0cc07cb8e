package modules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/export"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	exportKinds = salt.Optional("kind", salt.TextList,
		"A kind as kubectl names it, or several; by default all that have namespaces.")
	exportName     = salt.Optional("name", salt.Name, "One object of that kind.")
	includeSecrets = salt.Flag("include_secrets", "Export Secrets too, with their values.")
)

var exportFunction = salt.Function{
	Name: "kubernetes.export",
	Doc: `Return live objects as YAML that applies with no change.

It leaves out status, what the cluster has filled in and, unless they are named, the objects that controllers make.`,
	Example: "salt-call --out=newline_values_only kubernetes.export namespace=shop",
	Params: salt.List(exportKinds, exportName, param.InNamespace, everyNamespace, byLabels, includeSecrets,
		param.AnyAPIVersion),
	Effect:         salt.ReadOnly,
	Redaction:      salt.ByField,
	ShowsSecretsIf: includeSecrets,
	Run:            binding.Connected(runExport),
}

func runExport(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	resources, err := kindsToExport(ctx, call, c)
	if err != nil {
		return nil, err
	}
	var documents []string
	for _, resource := range resources {
		objects, err := objectsToExport(ctx, call, c, resource)
		if err != nil {
			return nil, err
		}
		for _, live := range objects {
			clean, err := export.Clean(live, resource.HasStatus)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", live.Ref(), err)
			}
			documents = append(documents, withoutMasked(call, clean))
		}
	}
	if home := kube.Namespaces.Ref("", scopeOf(call)); documents == nil && home.Name != "" {
		if _, err := c.Require(ctx, kube.Namespaces, home); errors.Is(err, kube.ErrAbsent) {
			return nil, err
		}
	}
	return strings.Join(documents, "---\n"), nil
}

// withoutMasked returns the YAML of an object less its mask_fields, which a comment names.
func withoutMasked(call *salt.Call, o object.Object) string {
	masked := call.Job.Secrets.Paths()
	if len(masked) == 0 {
		return object.YAML(map[string]any(o))
	}
	rest := o.Copy()
	rest.Overlay(nil, masked)
	text := object.YAML(map[string]any(rest))
	remark := "is left out, as mask_fields names it; put it back before this is applied"
	for _, field := range slices.Backward(object.ChangedFields(o, rest)) {
		call.Warn(fmt.Sprintf("%s: %s %s", o.Ref(), field, remark))
		text = fmt.Sprintf("# %s %s\n%s", field, remark, text)
	}
	return text
}

func kindsToExport(ctx context.Context, call *salt.Call, c *kube.Client) (resources []kube.Resource, err error) {
	words := strings.FieldsFunc(strings.Join(exportKinds.Of(call), ","), func(r rune) bool {
		return r == ',' || r == ' '
	})
	if exportName.IsSet(call) && (len(words) != 1 || everyNamespace.Of(call)) {
		return nil, salt.Invalid(errors.New("'name' needs one 'kind', and one namespace"))
	}
	for _, word := range words {
		resource, err := c.FindKind(ctx, word, param.AnyAPIVersion.Of(call))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(resources, resource) {
			resources = append(resources, resource)
		}
	}
	if !exportKinds.IsSet(call) {
		if resources, err = everyKindToExport(ctx, c); err != nil {
			return nil, err
		}
	}
	isWithheld := func(r kube.Resource) bool {
		return registry.For(r.GroupKind()).Secret != nil && !includeSecrets.Of(call)
	}
	if slices.ContainsFunc(resources, isWithheld) {
		call.Warn("Secrets are left out; include_secrets=True exports them, with their values")
	}
	return slices.DeleteFunc(resources, isWithheld), nil
}

func everyKindToExport(ctx context.Context, c *kube.Client) ([]kube.Resource, error) {
	all, err := c.Deletable(ctx)
	all = slices.DeleteFunc(all, func(r kube.Resource) bool { return export.IsTransient(r.GroupKind()) })
	for i := 0; i < len(all) && err == nil; i++ {
		// This knows whether the kind has a status. One that has just gone is passed over when it is listed.
		if known, lookupErr := c.Resource(ctx, all[i].APIVersion, all[i].Kind); kube.AsNotServed(lookupErr) == nil {
			all[i], err = known, lookupErr
		}
	}
	return all, err
}

func objectsToExport(
	ctx context.Context, call *salt.Call, c *kube.Client, resource kube.Resource,
) ([]object.Object, error) {
	if exportName.IsSet(call) {
		live, err := c.Require(ctx, resource, resource.Ref(scopeOf(call), exportName.Of(call)))
		return []object.Object{live}, err
	}
	ctx = kube.WithWarnings(ctx, func(string) {}) // of deprecated kinds that the user never named
	objects, err := c.ListIfServed(ctx, resource,
		kube.ListOptions{Namespace: scopeOf(call), LabelSelector: byLabels.Of(call)})
	learnSecrets(c, objects)
	switch {
	case apierrors.IsForbidden(err) && !exportKinds.IsSet(call):
		call.Warn(fmt.Sprintf("%s are left out, as they may not be listed", resource.Plural))
	case err != nil:
		return nil, kube.ExplainList(resource, err)
	}
	return slices.DeleteFunc(objects, func(o object.Object) bool { return export.IsDerived(o) || o.Terminating() }), nil
}
