package param

import (
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters that the functions of apps share with their states.
var (
	AppName      = salt.Param{Name: "name", Type: salt.Name, Required: true, Help: "The app's name."}
	AppNamespace = salt.Param{Name: "namespace", Type: salt.Name, Default: "default", None: salt.NoneIsRefused,
		Help: "The namespace of the app's record, and of those of its objects that name none."}
	AppManager = salt.Param{Name: FieldManager.Name, Type: salt.Text, Help: "Makes no difference: an app has a manager of its own."}
	AppWait    = salt.Param{Name: Wait.Name, Type: salt.Bool, Default: true, Help: "Wait until the objects are ready, and the deleted ones gone."}

	PruneData = salt.Param{Name: "prune_data", Type: salt.Bool, Default: false,
		Help: "Let Namespaces, CRDs, volumes and claims be deleted, with all that they hold."}
	AllowEmpty = salt.Param{Name: "allow_empty", Type: salt.Bool, Default: false,
		Help: "Accept a source with no objects, and so prune everything."}
	RestartOnConfig = salt.Param{Name: "restart_on_config_change", Type: salt.Bool, Default: true,
		Help: "Roll the workloads that use a ConfigMap or Secret of the app when that changes."}
	HistoryLimit = salt.Param{Name: "history_limit", Type: salt.Count, Default: int64(10),
		Help: "How many revisions to keep. The latest, and the last good one, are always kept."}
	RollbackOnFailure = salt.Param{Name: "rollback_on_failure", Type: salt.Bool, Default: false,
		Help: "After a failure, return to the last good revision, and do not try the same set again."}
	RetryFailed = salt.Param{Name: "retry_failed", Type: salt.Bool, Default: false,
		Help: "Try a set again that was rolled back, and run the Jobs again that have failed."}

	// DeployParams and DeployKeywords follow the name of an app or a group.
	DeployParams   = []salt.Param{Source, Manifest, AppNamespace, AppManager, ForceConflicts.WithDefault(true), Template, TemplateContext}
	DeployKeywords = slices.Concat([]salt.Param{
		PruneData, AllowEmpty, TakeOver, RestartOnConfig, HistoryLimit, RollbackOnFailure, RetryFailed, SkipHooks,
		IgnoreLabels, IgnoreAnnotations, IgnoreFields, SourceHash, Replace, AppWait, CallTimeout, WaitFor, FailFast,
	}, PluginKeywords, TemplateKeywords)
	// RemovalParams are those of an app's deletion.
	RemovalParams = []salt.Param{AppName, AppNamespace, PruneData, AppWait, CallTimeout, SkipHooks}
)
