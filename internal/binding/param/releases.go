package param

import (
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters that the functions of releases share with their states.
var (
	HelmName      = salt.Param{Name: "name", Type: salt.Name, Required: true, Help: "The release's name."}
	HelmNamespace = salt.Param{Name: "namespace", Type: salt.Name, Default: "default", None: salt.NoneIsRefused, Help: "The release's namespace."}
	HelmChart     = salt.Param{Name: "chart", Type: salt.Name, Required: true,
		Help: "A directory or a `.tgz` archive, by `salt://` address or absolute path; an archive's URL; an `oci://` address; or, with `repo`, a name."}
	CreateNamespace = salt.Param{Name: "create_namespace", Type: salt.Bool, Default: false, Help: "Make the namespace if it is missing. It is never deleted."}
	HelmHistory     = salt.Param{Name: HistoryLimit.Name, Type: salt.Count, Default: int64(10), Help: "How many revisions to keep; 0 keeps all."}
	HelmTakeOver    = salt.Param{Name: TakeOver.Name, Type: salt.Bool, Default: false, Help: "Take objects that exist and are not the release's, instead of failing."}
	HelmRetry       = salt.Param{Name: RetryFailed.Name, Type: salt.Bool, Default: false, Help: "Try a chart and values again that were rolled back, and run a Job again that has expired without a known success."}
	HelmWait        = salt.Param{Name: Wait.Name, Type: salt.Bool, Default: true, Help: "Wait until the objects are ready or, after an uninstall, gone."}

	// ReleaseParams and ReleaseKeywords are those of a release's deploy.
	ReleaseParams   = []salt.Param{HelmName, HelmChart, HelmNamespace, HelmWait}
	ReleaseKeywords = slices.Concat(salt.Without(ChartKeywords, ReleaseName), []salt.Param{
		PruneData, CreateNamespace, RollbackOnFailure, HelmRetry, HelmHistory, SkipHooks, HelmTakeOver, Replace,
		IgnoreLabels, IgnoreAnnotations, IgnoreFields, SourceHash, CallTimeout, FailFast, Template, TemplateContext,
	}, TemplateKeywords)
	// UninstallParams are those of its removal.
	UninstallParams = []salt.Param{HelmName, HelmNamespace, HelmWait, CallTimeout, SkipHooks, PruneData}
)
