package modules

import (
	"context"
	"errors"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/wait"
)

var statusFunction = salt.Function{
	Loader: salt.Modules,
	Name:   "kubernetes.status",
	Doc: `Say whether an object, or those of manifests, are ready, and if not why.

Returns {ready, status, objects}, with a status and a message for each object.
A status is ready, waiting, absent or failed; the one at the top is the worst.`,
	Example: "salt '*' kubernetes.status deployment web namespace=shop",
	Params: []salt.Param{
		{Name: kind.Name, Type: salt.Name, Help: kind.Help}, {Name: objectName.Name, Type: salt.Name, Help: objectName.Help},
		{Name: Namespace.Name, Type: salt.Text, Help: "Its namespace, by default `default`; or that of the manifests' objects that name none."},
		anyAPIVersion, Source, Manifest, Template, TemplateContext, saltenv,
	},
	Keywords: slices.Concat([]salt.Param{SourceHash}, PluginKeywords, TemplateKeywords),
	Effect:   salt.ReadOnly,
	Run:      runStatus,
}

// verdicts are in the order from the best to the worst.
var verdicts = []wait.Verdict{wait.Ready, wait.Waiting, wait.Absent, wait.Failed}

func runStatus(ctx context.Context, call *salt.Call) (any, error) {
	c, report, err := findSubjects(ctx, call)
	if err != nil {
		return nil, err
	}
	for i := range report {
		report[i].Result = report[i].Live
	}
	return statusOf(ctx, call, c, report, func(object.Object) (salt.Map, error) { return nil, nil })
}

// statusOf judges each change's Result. details adds to what is said of one that exists.
func statusOf(ctx context.Context, call *salt.Call, c *cluster.Client, report apply.Report, details func(object.Object) (salt.Map, error)) (salt.Map, error) {
	goals, err := PlainWait(call).goals(report)
	if err != nil {
		return nil, err
	}
	worst, objects := 0, salt.Map{}
	for i, each := range wait.Check(ctx, c, goals, waitOptions(call)) {
		worst = max(worst, slices.Index(verdicts, each.Verdict))
		said := salt.Map{{Key: "status", Value: string(each.Verdict)}, {Key: "message", Value: call.Job.Secrets.Scrub(each.Message)}}
		if live := report[i].Result; live != nil {
			more, err := details(live)
			if said = append(said, more...); err != nil {
				return nil, err
			}
		}
		objects = append(objects, salt.Entry{Key: goals[i].Ref.Key(), Value: said})
	}
	return salt.Map{{Key: "ready", Value: worst == 0}, {Key: "status", Value: string(verdicts[worst])}, {Key: "objects", Value: objects}}, nil
}

func findSubjects(ctx context.Context, call *salt.Call) (*cluster.Client, apply.Report, error) {
	byManifest := call.Has(Source) || call.Has(Manifest)
	if call.Has(kind) != call.Has(objectName) || call.Has(kind) == byManifest {
		return nil, nil, salt.Invalid(errors.New("status takes either 'kind' and 'name', or 'source' or 'manifest'"))
	}
	if byManifest {
		run, err := newNaming(ctx, call, salt.Arg[string](call.Args, saltenv), EngineOptions(call))
		if err != nil {
			return nil, nil, err
		}
		report, err := apply.Find(ctx, run.Client, run.Documents, run.Options)
		return run.Client, report, err
	}
	c, err := connection.Open(call)
	if err != nil {
		return nil, nil, err
	}
	change, err := findObject(ctx, call, c)
	return c, apply.Report{change}, err
}

func findObject(ctx context.Context, call *salt.Call, c *cluster.Client) (change apply.Change, err error) {
	if change.Resource, change.Ref, err = locate(ctx, call.Args, c, "default"); err != nil {
		return change, err
	}
	change.Live, err = c.Get(ctx, change.Resource, change.Ref)
	return change, cluster.Explain(change.Ref, "read", err)
}

// findOnceServed gives an operator until the timeout to install its CRD, unless the kind looks like a slip.
func findOnceServed(ctx context.Context, call *salt.Call, c *cluster.Client) (apply.Change, error) {
	patience, cancel := wait.Within(ctx, waitOptions(call).Timeout)
	defer cancel()
	for {
		found, err := findObject(ctx, call, c)
		if !cluster.MayYetBeServed(err) || call.DryRun || !cluster.Pause(patience) {
			return found, err
		}
		c.Forget()
	}
}

// ObjectReadyParams are the parameters that AwaitObject reads.
var ObjectReadyParams = []salt.Param{objectName, kind, waitNamespace, anyAPIVersion, WaitFor, setTimeout, failFast}

// AwaitObject waits for an object that need not exist yet, and returns where it stands. A preview only looks.
func AwaitObject(ctx context.Context, call *salt.Call) (wait.Goal, wait.Status, error) {
	c, err := connection.Open(call)
	if err != nil {
		return wait.Goal{}, wait.Status{}, err
	}
	found, err := findOnceServed(ctx, call, c)
	if err != nil {
		return wait.Goal{}, wait.Status{}, err
	}
	w, err := NewWait(call, found.Ref.Object())
	if err != nil {
		return wait.Goal{}, wait.Status{}, err
	}
	// The annotations of an object are its owner's word on the owner's own wait.
	goal := wait.Goal{Resource: found.Resource, Ref: found.Ref}
	goal.Criteria = w.criteria.of(found.Ref)
	if call.DryRun {
		goal.Known = found.Live
		return goal, wait.Check(ctx, c, []wait.Goal{goal}, waitOptions(call))[0], nil
	}
	_, err = wait.For(ctx, c, []wait.Goal{goal}, waitOptions(call))
	return goal, wait.Status{Verdict: wait.Ready}, err
}
