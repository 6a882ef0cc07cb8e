// Package param declares the parameters that functions and states share, so that
// each is spelt, checked and explained once. It makes no request.
package param

import (
	"cmp"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/digest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters that manifest functions and states share.
var (
	Manifest = salt.Optional("manifest", salt.Any,
		"The objects themselves: a map, YAML or JSON text, or a list of these. An address, as for `source`, works too.")
	Source = salt.Optional("source", salt.Any,
		"A file or a directory, by `salt://` address or absolute path; a file's URL; a chart or a kustomization; or a list of these.")
	SourceHash = salt.Optional("source_hash", salt.Text,
		"The hash that a single source file must have, as for `file.managed`.")
	Namespace = salt.Optional("namespace", salt.OptionalName,
		"The namespace for objects that do not name their own.")

	FieldManager = salt.Optional("field_manager", salt.Text,
		"The field manager, which the API server records as the owner of the written fields.").WithDefault(string(owner.Default))
	ForceConflicts = salt.Flag("force_conflicts", "Overwrite fields that another field manager owns, instead of failing.")
	Replace        = salt.Flag("replace",
		"If an immutable field has changed, delete the object and create it again. A Namespace, CRD, volume or claim is never replaced.")
	TakeOver = salt.Flag("take_over",
		"Adopt objects that belong to another app, a Helm release, Argo CD or Flux, instead of failing.")
	IgnoreLabels      = salt.Optional("ignore_labels", salt.TextList, "Keys of labels to leave as they are.")
	IgnoreAnnotations = salt.Optional("ignore_annotations", salt.TextList, "Keys of annotations to leave as they are.")
	IgnoreFields      = salt.Optional("ignore_fields", salt.TextList,
		"Fields to leave as they are, each as `spec.replicas` or `/spec/replicas`.")

	RemoveManualFields = salt.Flag("remove_manual_fields",
		"Remove the fields that people have added with kubectl, and that are neither declared nor ignored.")

	// None is refused, since a pillar value that is missing must not approve every plan.
	ApprovedPlan = salt.Optional("approved_plan", planDigest,
		"The digest from `kubernetes.plan`. If the changes are no longer those of that plan, nothing is written.").RefusingNone()

	PropagationPolicy = salt.Optional("propagation_policy", salt.OneOf("Background", "Foreground", "Orphan"),
		"What happens to dependents: `Background` (the default) and `Foreground` delete them, `Orphan` keeps them.")
	GracePeriodSeconds = salt.Optional("grace_period_seconds", salt.Count, "How long a Pod gets to stop.")
)

func planDigest(value any) (string, error) {
	text, err := salt.Text(value)
	text = strings.TrimSpace(text)
	return text, cmp.Or(err, digest.Check(text))
}

// Saltenv is for functions; a state has that of its SLS file.
var Saltenv = salt.Optional("saltenv", salt.Text, "The Salt environment of `salt://` files.")

var rolloutParams = salt.List(Replace, TakeOver, Wait, CallTimeout, WaitFor, HealthChecks, FailFast)

// ApplyExtras are the keywords of apply that its form for resources has too.
var ApplyExtras = salt.List(Defaults, rolloutParams, PluginKeywords)

// The keywords that the manifest functions share with their states.
var (
	ApplyKeywords  = salt.List(SourceHash, RemoveManualFields, ApprovedPlan, rolloutParams, PluginKeywords, TemplateKeywords)
	DeleteKeywords = salt.List(SourceHash, TakeOver, MaxDeletions, Wait, CallTimeout, PluginKeywords, TemplateKeywords)
)
