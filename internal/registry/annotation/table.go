package annotation

import (
	"fmt"
	"strings"
)

const (
	argoPrefix = "argocd.argoproj.io/"
	fluxDomain = ".toolkit.fluxcd.io"
	fluxPrefix = "kustomize" + fluxDomain + "/"
	// KappPrefix starts kapp's labels and the version of its Config too.
	KappPrefix = "kapp.k14s.io/"
)

// The annotations that the code reads by name.
const (
	ArgoWave         Key = argoPrefix + "sync-wave"
	ArgoHook         Key = argoPrefix + "hook"
	ArgoHookDeletion Key = argoPrefix + "hook-delete-policy"
	ArgoSyncOptions  Key = argoPrefix + "sync-options"
	ArgoTracking     Key = argoPrefix + "tracking-id"

	FluxApply     Key = fluxPrefix + "ssa"
	FluxForce     Key = fluxPrefix + "force"
	FluxReconcile Key = fluxPrefix + "reconcile"
	FluxDecrypt   Key = fluxPrefix + "decrypt"

	HelmHook         Key = "helm.sh/hook"
	HelmHookWeight   Key = "helm.sh/hook-weight"
	HelmHookDeletion Key = "helm.sh/hook-delete-policy"

	KappChangeGroup      Key = KappPrefix + "change-group"
	KappChangeRule       Key = KappPrefix + "change-rule"
	KappNoBuiltInGroups  Key = KappPrefix + "disable-default-change-group-and-rules"
	KappNoSecretgenRules Key = KappPrefix + "disable-default-secretgen-rebase-rules"
	KappCreateStrategy   Key = KappPrefix + "create-strategy"
	KappUpdateStrategy   Key = KappPrefix + "update-strategy"
	KappDeleteStrategy   Key = KappPrefix + "delete-strategy"
	KappExists           Key = KappPrefix + "exists"
	KappNoop             Key = KappPrefix + "noop"
	KappOwnedForDeletion Key = KappPrefix + "owned-for-deletion"
	KappDeployLogs       Key = KappPrefix + "deploy-logs"
	KappLogContainers    Key = KappPrefix + "deploy-logs-container-names"
	KappVersioned        Key = KappPrefix + "versioned"
	KappKeepOriginal     Key = KappPrefix + "versioned-keep-original"
	KappExplicitRef      Key = KappPrefix + "versioned-explicit-ref"
	KappNumVersions      Key = KappPrefix + "num-versions"
	KappNonce            Key = KappPrefix + "nonce"
	KappRenewDuration    Key = KappPrefix + "renew-duration"
	KappLastRenewed      Key = KappPrefix + "last-renewed-time"
	KappDisableWait      Key = KappPrefix + "disable-wait"
	KappIgnorePods       Key = KappPrefix + "disable-associated-resources-wait"
	KappMinimumAvailable Key = KappPrefix + "apps-v1-deployment-wait-minimum-replicas-available"

	PulumiSkipAwait      Key = "pulumi.com/skipAwait"
	PulumiWaitFor        Key = "pulumi.com/waitFor"
	PulumiTimeout        Key = "pulumi.com/timeoutSeconds"
	PulumiPatchForce     Key = "pulumi.com/patchForce"
	PulumiReplaceUnready Key = "pulumi.com/replaceUnready"

	DependsOn Key = "config.kubernetes.io/depends-on"
)

// The two of Argo CD's sync options that together allow a replacement.
const (
	ArgoForce   = "Force=true"
	ArgoReplace = "Replace=true"
)

// A Scope is the ways to deploy in which an annotation is followed.
type Scope int

// The scopes. Manifests stands for manifest_present and apply.
const (
	Apps Scope = 1 << iota
	Manifests
	releases

	everywhere = Apps | Manifests | releases
)

func (s Scope) String() string {
	return map[Scope]string{
		Apps: "apps", Apps | Manifests: "apps, manifests", Apps | releases: "apps, releases", everywhere: "all",
	}[s]
}

// A row is an annotation, or some of its values.
type row struct {
	key Key
	// values are separated by spaces. If there are none, the row is for any value.
	values string
	scope  Scope
	effect string
	// keeps says that it saves the object from pruning, and so its Namespace and its CRD.
	keeps bool
}

func keep(key Key, values string) row {
	return row{key, values, Apps | releases, "the object is [never pruned](../topics/pruning.md)", true}
}

const (
	asAlways  = "accepted: this is what happens anyway"
	leftAlone = "the object is not written, awaited or pruned; it counts on the live object too, " +
		"and keeps a release from pruning that"
	replacement = "as [`replace: true`](../topics/changes.md#immutable-fields), for this object"
	ordering    = "[orders](../topics/manifests.md#setting-an-order) the objects"
)

// table is the manual's too.
var table = []row{
	{ArgoWave, "", Apps, "lower [waves](argocd-flux.md#waves) are written and awaited first", false},
	{ArgoHook, "PreSync Sync PostSync SyncFail PreDelete PostDelete", Apps,
		"the object is a [hook](argocd-flux.md#hooks)", false},
	{ArgoHook, "Skip", Apps, "the object is not written or pruned", false},
	{ArgoHookDeletion, "BeforeHookCreation HookSucceeded HookFailed", Apps, "says when a hook is deleted", false},
	{ArgoSyncOptions, ArgoForce, Apps, "together with `Replace=true`, " + replacement, false},
	{ArgoSyncOptions, ArgoReplace, everywhere, "alone, an ordinary apply", false},
	keep(ArgoSyncOptions, "Prune=false Prune=confirm Delete=false Delete=confirm"),
	{ArgoSyncOptions, "ServerSideApply=true PruneLast=true ApplyOutOfSyncOnly=true FailOnSharedResource=true " +
		"Validate=true Prune=true Delete=true Replace=false Force=false", everywhere, asAlways, false},
	{ArgoTracking, "", everywhere, "the object [belongs to Argo CD](../topics/ownership.md#who-owns-an-object)", false},

	{FluxApply, "IfNotPresent", Apps | Manifests, "the object is created, but never updated", false},
	{FluxApply, "Ignore", Apps | Manifests, leftAlone, true},
	{FluxApply, "Merge Override", everywhere, "an ordinary apply, which keeps the fields that others have added", false},
	{FluxReconcile, "disabled", Apps | Manifests, leftAlone, true},
	{FluxReconcile, "enabled", everywhere, asAlways, false},
	{FluxForce, "enabled", Apps | Manifests, replacement, false},
	{FluxForce, "disabled", everywhere, "accepted: only `replace: true` then replaces the object", false},
	keep(fluxPrefix+"prune", "disabled"),
	{fluxPrefix + "prune", "enabled", everywhere, asAlways, false},
	{fluxPrefix + "substitute", "disabled", everywhere, asAlways, false},
	{FluxDecrypt, "disabled", everywhere, "[SOPS's ciphertext](argocd-flux.md#sops) is applied as it is", false},

	{HelmHook, "", Apps | releases, "the object is a [hook](../topics/helm.md#hooks), unless a plain file has it", false},
	{HelmHookWeight, "", Apps | releases, "orders the hooks", false},
	{HelmHookDeletion, "", Apps | releases, "says when a hook is deleted", false},
	keep("helm.sh/resource-policy", "keep"),

	{KappChangeGroup, "", Apps | Manifests, "puts the object in a group, for `change-rule`", false},
	{KappChangeRule, "", Apps | Manifests, ordering, false},
	{KappNoBuiltInGroups, "", Apps | Manifests, "the object is in none of kapp's built-in groups", false},
	{KappNoSecretgenRules, "", Apps, "a pull secret that secretgen-controller fills is written as it is", false},
	{KappCreateStrategy, "fallback-on-update fallback-on-update-or-noop", Apps, asAlways, false},
	{KappUpdateStrategy, "fallback-on-replace", Apps, replacement, false},
	{KappUpdateStrategy, "always-replace", Apps, "any change replaces the object, within the limits of `replace`", false},
	{KappUpdateStrategy, "skip", Apps, "the object is created, but never updated", false},
	keep(KappDeleteStrategy, "orphan"),
	{KappExists, "", Apps, "the object is not written, but awaited until it exists: even without `wait`, " +
		"and last unless a rule says otherwise", false},
	{KappNoop, "", Apps, "the object is not written, awaited or pruned", false},
	{KappOwnedForDeletion, "", Apps, "deleting the app deletes the object, if it is a claim of one of its " +
		"StatefulSets (with `prune_data`), or is in its namespaces and carries its label", false},
	{KappDeployLogs, "for-new for-existing for-new-or-existing", Apps, "sends the Pods' logs to Salt's log and the " +
		"event `salt/kubernetes/log`, up to 1,000 lines a container, [with Secrets hidden](../topics/secrets.md)", false},
	{KappLogContainers, "", Apps, "chooses the containers for `deploy-logs`", false},
	{KappVersioned, "", Apps, "each change makes a new object, `NAME-ver-N`, to which the others then refer", false},
	{KappKeepOriginal, "", Apps, "the object is written under its own name too", false},
	{KappExplicitRef, "", Apps, "names a versioned object whose change is to change this one", false},
	{KappNumVersions, "", Apps, "how many versions stay; older ones go in the same run", false},
	{KappNonce, "", Apps, "the object is updated on every run", false},
	{KappRenewDuration, "", Apps, "the object is updated once it is that old", false},
	{KappLastRenewed, "", Apps, "is written for `renew-duration`", false},
	{KappDisableWait, "", everywhere, "the object is not awaited", false},
	{KappIgnorePods, "", everywhere, "no fault of a Pod ends the wait", false},
	{KappMinimumAvailable, "", everywhere, "a count or percentage of a Deployment's updated Pods is enough", false},

	{PulumiSkipAwait, "true", everywhere, "the object is not awaited", false},
	{PulumiWaitFor, "", everywhere, "[criteria](../topics/waiting.md#your-own-criteria) as text, or a JSON list " +
		"of them; `wait_for` overrides it", false},
	{PulumiTimeout, "", everywhere, "the object's own timeout; it cannot exceed a `timeout` that is given, " +
		"or a typed call's default", false},
	{PulumiPatchForce, "true", everywhere, "as `force_conflicts: true`, for this object", false},
	{PulumiReplaceUnready, "true", everywhere, "a failed Job is replaced, and so runs again", false},

	{DependsOn, "", Apps | Manifests, ordering, false},
	keep("cli-utils.sigs.k8s.io/on-remove", "keep"),
	keep("client.lifecycle.config.k8s.io/deletion", "detach"),
}

// Values returns those that the table has for an annotation.
func (k Key) Values() (values []string) {
	for _, row := range table {
		if row.key == k {
			values = append(values, strings.Fields(row.values)...)
		}
	}
	return values
}

// Manual returns the table as a page of the manual.
func Manual() []byte {
	page := []byte(`# Annotations of other tools

Manifests that were written for Argo CD, Flux, Helm, kapp or Pulumi keep their meaning, as far as this table says. ` +
		"\"Manifests\" are `manifest_present` and `apply`. Flux's annotations count as labels too. " +
		`An app or a manifest warns of any other annotation of Argo CD or Flux, and of one that it does not follow.

| annotation | values | followed in | effect |
|---|---|---|---|
`)
	for _, r := range table {
		values := strings.ReplaceAll("`"+strings.ReplaceAll(r.values, " ", "`, `")+"`", "``", "")
		page = fmt.Appendf(page, "| `%s` | %s | %s | %s |\n", r.key, values, r.scope, r.effect)
	}
	return page
}
