package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters that the functions of releases share with their states.
var (
	HelmName      = Name.WithHelp("The release's name.")
	HelmNamespace = InNamespace.WithHelp("The release's namespace.")
	HelmChart     = salt.Required("chart", salt.Name,
		"A directory or a `.tgz` archive, by `salt://` address or absolute path; an archive's URL; an `oci://` address; or, with `repo`, a name.")
	CreateNamespace = salt.Flag("create_namespace", "Make the namespace if it is missing. It is never deleted.")
	HelmHistory     = HistoryLimit.WithHelp("How many revisions to keep; 0 keeps all.")
	HelmTakeOver    = TakeOver.WithHelp("Take objects that exist and are not the release's, instead of failing.")
	HelmRetry       = RetryFailed.WithHelp("Try a chart and values again that were rolled back, and run a Job again that has expired without a known success.")
	HelmWait        = AppWait.WithHelp("Wait until the objects are ready or, after an uninstall, gone.")

	// ReleaseParams and ReleaseKeywords are those of a release's deploy.
	ReleaseParams   = salt.List(HelmName, HelmChart, HelmNamespace, HelmWait)
	ReleaseKeywords = salt.List(ChartKeywords.Without(ReleaseName), PruneData, CreateNamespace, RollbackOnFailure,
		HelmRetry, HelmHistory, SkipHooks, HelmTakeOver, Replace, IgnoreLabels, IgnoreAnnotations, IgnoreFields,
		SourceHash, CallTimeout, FailFast, Template, TemplateContext, TemplateKeywords)
	// UninstallParams are those of its removal.
	UninstallParams = salt.List(HelmName, HelmNamespace, HelmWait, CallTimeout, SkipHooks, PruneData)
)
