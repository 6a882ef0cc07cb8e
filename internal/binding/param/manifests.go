// Package param declares the parameters that functions and states share, so that
// each is spelt, checked and explained once. It makes no request.
package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters that manifest functions and states share.
var (
	Manifest = salt.Param[any]{Name: "manifest", Type: salt.Any,
		Help: "An object, YAML or JSON text, or a list of these. A location, as for `source`, is understood too."}
	Source = salt.Param[any]{Name: "source", Type: salt.Any,
		Help: "A file or a directory, by `salt://` address or absolute path; a file's URL; a chart or a kustomization; or a list of these."}
	SourceHash = salt.Param[string]{Name: "source_hash", Type: salt.Text,
		Help: "The hash that a single source file must have, as for `file.managed`."}
	Namespace = salt.Param[string]{Name: "namespace", Type: salt.OptionalName,
		Help: "The namespace of those namespaced objects that name none."}

	FieldManager = salt.Param[string]{Name: "field_manager", Type: salt.Text, Default: string(owner.Default),
		Help: "The name under which the fields are owned."}
	ForceConflicts = salt.Param[bool]{Name: "force_conflicts", Type: salt.Bool, Default: false,
		Help: "Take fields that another manager owns, instead of failing."}
	Replace = salt.Param[bool]{Name: "replace", Type: salt.Bool, Default: false,
		Help: "If an immutable field has changed, delete the object and create it anew. Never a Namespace, CRD, volume or claim."}
	TakeOver = salt.Param[bool]{Name: "take_over", Type: salt.Bool, Default: false,
		Help: "Take objects that belong to an app, a release, Argo CD or Flux, instead of failing."}
	IgnoreLabels = salt.Param[[]string]{Name: "ignore_labels", Type: salt.TextList,
		Help: "Keys of labels to leave as they are."}
	IgnoreAnnotations = salt.Param[[]string]{Name: "ignore_annotations", Type: salt.TextList,
		Help: "Keys of annotations to leave as they are."}
	IgnoreFields = salt.Param[[]string]{Name: "ignore_fields", Type: salt.TextList,
		Help: "Fields to leave as they are, each as `spec.replicas` or `/spec/replicas`."}

	PropagationPolicy = salt.Param[string]{Name: "propagation_policy", Type: salt.OneOf("Background", "Foreground", "Orphan"),
		Help: "What happens to dependents: `Background` (the default) and `Foreground` delete them, `Orphan` keeps them."}
	GracePeriodSeconds = salt.Param[int64]{Name: "grace_period_seconds", Type: salt.Count,
		Help: "How long a Pod gets to stop."}
)

// Saltenv is for functions; a state has that of its SLS file.
var Saltenv = salt.Param[string]{Name: "saltenv", Type: salt.Text, Help: "The Salt environment of `salt://` files."}

var rolloutParams = salt.List(Replace, TakeOver, Wait, CallTimeout, WaitFor, FailFast)

// ApplyExtras are the keywords of apply that its form for resources has too.
var ApplyExtras = salt.List(Defaults, rolloutParams, PluginKeywords)

// The keywords that the manifest functions share with their states.
var (
	ApplyKeywords  = salt.List(SourceHash, rolloutParams, PluginKeywords, TemplateKeywords)
	DeleteKeywords = salt.List(SourceHash, TakeOver, Wait, CallTimeout, PluginKeywords, TemplateKeywords)
)
