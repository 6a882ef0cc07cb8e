package modules

import (
	"context"
	"errors"
	"fmt"
	"strings"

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

var ownHealthChecks = param.HealthChecks.WithHelp(strings.TrimSuffix(param.HealthChecks.Help, " Implies `wait`."))

var statusFunction = salt.Function{
	Name: "kubernetes.status",
	Doc: `Say whether an object, or those of manifests, are ready, and if not why.

Returns {ready, status, objects}, with a status and a message for each object.
A status is ready, waiting, paused, absent or failed; the one at the top is the worst.`,
	Example: "salt '*' kubernetes.status deployment web namespace=shop",
	Params: salt.List(
		param.Kind.WithRequired(false).WithType(salt.Name), param.ObjectName.WithRequired(false).WithType(salt.Name),
		param.Namespace.WithHelp(
			"The object's namespace, by default `default`. With manifests, the namespace for objects that do not name their own."),
		param.AnyAPIVersion, param.Source, param.Manifest, param.Template, param.TemplateContext, param.Saltenv,
	),
	Keywords:  salt.List(ownHealthChecks, param.SourceHash, param.PluginKeywords, param.TemplateKeywords),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run:       runStatus,
}

func runStatus(ctx context.Context, call *salt.Call) (any, error) {
	e, objects, err := findSubjects(ctx, call)
	if err != nil {
		return nil, err
	}
	return statusOf(ctx, e, objects, func(object.Object) (python.Map, error) { return nil, nil })
}

// statusOf gives the status of objects that have been read. details adds to what is said of one that exists.
func statusOf(
	ctx context.Context, e *engine.Engine, found []engine.Object, details func(object.Object) (python.Map, error),
) (python.Map, error) {
	goals, err := e.Goals(engine.AsTheyAre(found))
	if err != nil {
		return nil, err
	}
	worst, objects := wait.Ready, python.Map{}
	for i, each := range wait.Check(ctx, e.Client, goals, e.Wait.Options) {
		worst = worst.OrWorse(each.State)
		said := python.Dict("status", string(each.State), "message", redact.Message(each.Message))
		if live := found[i].Live; live != nil {
			more, err := details(live)
			said = append(said, more...)
			if err != nil {
				return nil, err
			}
		}
		objects = objects.With(goals[i].Ref.Key(), said)
	}
	return python.Dict("ready", worst == wait.Ready, "status", string(worst), "objects", objects), nil
}

func findSubjects(ctx context.Context, call *salt.Call) (*engine.Engine, []engine.Object, error) {
	byManifest := param.Source.IsSet(call) || param.Manifest.IsSet(call)
	if param.Kind.IsSet(call) != param.ObjectName.IsSet(call) || param.Kind.IsSet(call) == byManifest {
		return nil, nil, salt.Invalid(errors.New("status takes either 'kind' and 'name', or 'source' or 'manifest'"))
	}
	if byManifest {
		run, err := binding.NewNaming(ctx, call, param.Saltenv.Of(call))
		if err != nil {
			return nil, nil, err
		}
		found, err := run.Find(ctx, run.Objects, run.Options.Namespace)
		return run.Engine, found, err
	}
	c, err := connection.Open(call)
	if err != nil {
		return nil, nil, err
	}
	found, err := binding.FindObject(ctx, call, c)
	return binding.NewEngine(call, c), []engine.Object{found}, err
}

var waitFor = salt.Function{
	Name:    "kubernetes.wait_for",
	Doc:     "Wait until an object, which need not exist yet, has a condition or a field. Returns True.",
	Example: "salt '*' kubernetes.wait_for web deployment namespace=shop condition=Available",
	Params: salt.List(param.ObjectName, param.Kind, param.WaitNamespace, param.Condition, param.ConditionStatus,
		param.JSONPath, param.WantedValue, param.WantedPattern, param.WaitTimeout),
	Keywords:       salt.List(param.AnyAPIVersion),
	Effect:         salt.ReadOnly,
	IgnoresUnknown: true,
	Run:            binding.Connected(runWaitFor),
}

func runWaitFor(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	rule, criterion, err := binding.CriterionOf(call, call.Args)
	if err != nil {
		return nil, err
	}
	resource, ref, err := binding.Locate(ctx, call.Args, c, "default")
	if err != nil {
		return nil, err
	}
	goal := wait.Goal{
		Resource: resource, Ref: ref, Only: rule,
		Text: fmt.Sprintf("%s/%s to match %s", param.Kind.Of(call), ref.Name, criterion),
	}
	_, err = wait.For(ctx, c, []wait.Goal{goal}, binding.WaitOptions(call))
	return true, err
}
