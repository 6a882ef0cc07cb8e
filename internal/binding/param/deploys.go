package param

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// maxNote keeps a text that is stored from filling the record.
const maxNote = 1000

func note(value any) (string, error) {
	text, err := salt.Text(value)
	if utf8.RuneCountInString(text) > maxNote {
		return "", fmt.Errorf("must have at most %d characters", maxNote)
	}
	return strings.TrimSpace(text), err
}

// The parameters that apps and releases share.
var (
	Description   = salt.Optional("description", note, "A note that is kept with the new revision, such as a commit or a ticket.")
	MaxDeletions  = salt.Optional("max_deletions", salt.Count, "Refuse a run that would delete more objects than this.").RefusingNone()
	SuspendReason = salt.Optional("reason", note, "The reason for the suspension. A deploy that is refused shows it.")
	Suspend       = salt.Flag("suspend", "Suspend it too, so that the next highstate does not undo the rollback.")
	Keep          = salt.Optional("keep", salt.TextList,
		"Objects to leave as they are, each as `Secret/db` or `Secret/shop/db`.").RefusingNone()
	Undo = salt.Optional("undo", note,
		"Undo the deploy that has this `description`, instead of naming a `revision`. If that deploy changed nothing, neither does the rollback.").RefusingNone()

	// RollbackKeywords are those that both rollbacks have.
	RollbackKeywords = salt.List(Undo, Keep, Suspend, SuspendReason, Description, MaxDeletions)
)

// The parameters that the functions of apps share with their states.
var (
	AppName      = Name.WithHelp("The app's name.")
	AppNamespace = InNamespace.WithHelp(
		"The namespace that holds the app's history. Objects without a namespace of their own go there too.")
	AppManager = FieldManager.WithDefault(nil).WithHelp("Ignored: each app has its own field manager.")
	AppWait    = Wait.WithDefault(true).WithHelp("Wait until the objects are ready, and the deleted ones gone.")

	PruneData = salt.Flag("prune_data",
		"Let Namespaces, CRDs, volumes and claims be deleted, with all that they hold.")
	AllowEmpty      = salt.Flag("allow_empty", "Accept a source with no objects, which deletes all of the app's objects.")
	RestartOnConfig = salt.Flag("restart_on_config_change",
		"When a ConfigMap or Secret of the app changes, restart the Pods that use it.").WithDefault(true)
	HistoryLimit = salt.Optional("history_limit", salt.Count,
		"How many revisions to keep. The latest, and the last good one, are always kept.").WithDefault(int64(10))
	RollbackOnFailure = salt.Flag("rollback_on_failure",
		"If the deploy fails, roll back to the last good revision. Later runs fail at once until the source changes.")
	RetryFailed = salt.Flag("retry_failed",
		"Deploy the same manifests again although they were rolled back, and run failed Jobs again.")

	// DeployParams and DeployKeywords follow the name of an app or a group.
	DeployParams = salt.List(Source, Manifest, AppNamespace, AppManager, ForceConflicts.WithDefault(true), Template,
		TemplateContext)
	DeployKeywords = salt.List(PruneData, AllowEmpty, TakeOver, RestartOnConfig, HistoryLimit, RollbackOnFailure,
		RetryFailed, SkipHooks, IgnoreLabels, IgnoreAnnotations, IgnoreFields, RemoveManualFields, Description,
		ApprovedPlan, MaxDeletions, SourceHash, Replace, AppWait, CallTimeout, WaitFor, HealthChecks, FailFast, PluginKeywords, TemplateKeywords)
	// RemovalParams are those of an app's deletion.
	RemovalParams = salt.List(AppName, AppNamespace, PruneData, AppWait, CallTimeout, SkipHooks)
)

// The parameters that the functions of releases share with their states.
var (
	HelmName      = Name.WithHelp("The release's name.")
	HelmNamespace = InNamespace.WithHelp("The release's namespace.")
	HelmChart     = salt.Required("chart", salt.Name,
		"A directory or a `.tgz` archive, by `salt://` address or absolute path; an archive's URL; an `oci://` address; or, with `repo`, a name.")
	CreateNamespace = salt.Flag("create_namespace", "Create the namespace if it is missing. An uninstall does not delete it.")
	HelmHistory     = HistoryLimit.WithHelp("How many revisions to keep; 0 keeps all.")
	HelmTakeOver    = TakeOver.WithHelp("Adopt existing objects that do not belong to the release, instead of failing.")
	HelmRetry       = RetryFailed.WithHelp("Deploy the same chart and values again although they were rolled back. Also rerun a Job that expired before it was seen to succeed.")
	CRDs            = salt.Optional("crds", salt.OneOf("create", "update", "skip"),
		"What to do with the chart's `crds/`: `create` the missing ones, which is the default; `update` the others too; or `skip` them.").RefusingNone()
	RunTests = salt.Flag("run_tests", "Run the chart's tests after an install or an upgrade. If a test fails, so does the deploy.")
	HelmWait = AppWait.WithHelp("Wait until the objects are ready or, after an uninstall, gone.")

	// ReleaseParams and ReleaseKeywords are those of a release's deploy.
	ReleaseParams   = salt.List(HelmName, HelmChart, HelmNamespace, HelmWait)
	ReleaseKeywords = salt.List(ChartKeywords.Without(ReleaseName), CRDs, PruneData, CreateNamespace, RollbackOnFailure,
		RunTests, HelmRetry, HelmHistory, SkipHooks, HelmTakeOver, Replace, IgnoreLabels, IgnoreAnnotations, IgnoreFields,
		RemoveManualFields, Description, ApprovedPlan, MaxDeletions, SourceHash, CallTimeout, HealthChecks, FailFast,
		Template, TemplateContext, TemplateKeywords)
	// UninstallParams are those of its removal.
	UninstallParams = salt.List(HelmName, HelmNamespace, HelmWait, CallTimeout, SkipHooks, PruneData)
)
