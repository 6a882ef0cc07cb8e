package modules

import (
	"context"
	"errors"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

var statusFunction = salt.Function{
	Name: "kubernetes.status",
	Doc: `Say whether an object, or those of manifests, are ready, and if not why.

Returns {ready, status, objects}, with a status and a message for each object.
A status is ready, waiting, absent or failed; the one at the top is the worst.`,
	Example: "salt '*' kubernetes.status deployment web namespace=shop",
	Params: salt.List(
		param.Kind.WithRequired(false).WithType(salt.Name), param.ObjectName.WithRequired(false).WithType(salt.Name),
		param.Namespace.WithHelp(
			"Its namespace, by default `default`; or that of the manifests' objects that name none."),
		param.AnyAPIVersion, param.Source, param.Manifest, param.Template, param.TemplateContext, param.Saltenv,
	),
	Keywords:  salt.List(param.SourceHash, param.PluginKeywords, param.TemplateKeywords),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run:       runStatus,
}

// statuses are in the order from the best to the worst.
var statuses = []wait.State{wait.Ready, wait.Waiting, wait.Absent, wait.Failed}

func runStatus(ctx context.Context, call *salt.Call) (any, error) {
	c, report, err := findSubjects(ctx, call)
	if err != nil {
		return nil, err
	}
	for i := range report {
		report[i].Result = report[i].Live
	}
	return statusOf(ctx, call, c, report, func(object.Object) (python.Map, error) { return nil, nil })
}

// statusOf gives the status of each change's Result. details adds to what is said of one that exists.
func statusOf(
	ctx context.Context, call *salt.Call, c *kube.Client, report engine.Report,
	details func(object.Object) (python.Map, error),
) (python.Map, error) {
	goals, err := binding.PlainWait(call).Goals(report)
	if err != nil {
		return nil, err
	}
	worst, objects := 0, python.Map{}
	for i, each := range wait.Check(ctx, c, goals, binding.WaitOptions(call)) {
		worst = max(worst, slices.Index(statuses, each.State))
		said := python.Dict("status", string(each.State), "message", redact.Message(each.Message))
		if live := report[i].Result; live != nil {
			more, err := details(live)
			said = append(said, more...)
			if err != nil {
				return nil, err
			}
		}
		objects = objects.With(goals[i].Ref.Key(), said)
	}
	return python.Dict("ready", worst == 0, "status", string(statuses[worst]), "objects", objects), nil
}

func findSubjects(ctx context.Context, call *salt.Call) (*kube.Client, engine.Report, error) {
	byManifest := param.Source.IsSet(call) || param.Manifest.IsSet(call)
	if param.Kind.IsSet(call) != param.ObjectName.IsSet(call) || param.Kind.IsSet(call) == byManifest {
		return nil, nil, salt.Invalid(errors.New("status takes either 'kind' and 'name', or 'source' or 'manifest'"))
	}
	if byManifest {
		run, err := binding.NewNaming(ctx, call, param.Saltenv.Of(call), binding.EngineOptions(call))
		if err != nil {
			return nil, nil, err
		}
		report, err := engine.Find(ctx, run.Client, run.Documents, run.Options)
		return run.Client, report, err
	}
	c, err := connection.Open(call)
	if err != nil {
		return nil, nil, err
	}
	change, err := binding.FindObject(ctx, call, c)
	return c, engine.Report{change}, err
}
