package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters that the functions of apps share with their states.
var (
	AppName      = Name.WithHelp("The app's name.")
	AppNamespace = InNamespace.WithHelp("The namespace of the app's record, and of those of its objects that name none.")
	AppManager   = FieldManager.WithDefault(nil).WithHelp("Makes no difference: an app has a manager of its own.")
	AppWait      = Wait.WithDefault(true).WithHelp("Wait until the objects are ready, and the deleted ones gone.")

	PruneData = salt.Param[bool]{Name: "prune_data", Type: salt.Bool, Default: false,
		Help: "Let Namespaces, CRDs, volumes and claims be deleted, with all that they hold."}
	AllowEmpty = salt.Param[bool]{Name: "allow_empty", Type: salt.Bool, Default: false,
		Help: "Accept a source with no objects, and so prune everything."}
	RestartOnConfig = salt.Param[bool]{Name: "restart_on_config_change", Type: salt.Bool, Default: true,
		Help: "Roll the workloads that use a ConfigMap or Secret of the app when that changes."}
	HistoryLimit = salt.Param[int64]{Name: "history_limit", Type: salt.Count, Default: int64(10),
		Help: "How many revisions to keep. The latest, and the last good one, are always kept."}
	RollbackOnFailure = salt.Param[bool]{Name: "rollback_on_failure", Type: salt.Bool, Default: false,
		Help: "After a failure, return to the last good revision, and do not try the same set again."}
	RetryFailed = salt.Param[bool]{Name: "retry_failed", Type: salt.Bool, Default: false,
		Help: "Try a set again that was rolled back, and run the Jobs again that have failed."}

	// DeployParams and DeployKeywords follow the name of an app or a group.
	DeployParams   = salt.List(Source, Manifest, AppNamespace, AppManager, ForceConflicts.WithDefault(true), Template, TemplateContext)
	DeployKeywords = salt.List(PruneData, AllowEmpty, TakeOver, RestartOnConfig, HistoryLimit, RollbackOnFailure, RetryFailed, SkipHooks,
		IgnoreLabels, IgnoreAnnotations, IgnoreFields, SourceHash, Replace, AppWait, CallTimeout, WaitFor, FailFast, PluginKeywords, TemplateKeywords)
	// RemovalParams are those of an app's deletion.
	RemovalParams = salt.List(AppName, AppNamespace, PruneData, AppWait, CallTimeout, SkipHooks)
)
