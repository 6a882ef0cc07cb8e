package binding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/typed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

// A Target is the object that a call is about, and the way to it.
type Target struct {
	Client *kube.Client
	Row    registry.Row
	Ref    object.Ref
}

// Get returns the object, or nil if it does not exist.
func (t Target) Get(ctx context.Context) (object.Object, error) {
	resource, err := t.Client.ResourceFor(ctx, t.Row)
	if err != nil {
		return nil, err
	}
	return t.Client.Find(ctx, resource, t.Ref)
}

// Input gathers what a call says of its object. env is the Salt environment of its source.
func (t Target) Input(ctx context.Context, call *salt.Call, env string) (typed.Input, error) {
	in := typed.Input{
		Row: t.Row, Ref: t.Ref,
		Metadata:    param.Metadata.IfDeclared(call),
		Spec:        param.Spec.IfDeclared(call),
		Data:        param.Data.IfDeclared(call),
		StringData:  param.StringData.IfDeclared(call),
		EncodedData: param.EncodedData.IfDeclared(call),
		SecretType:  param.SecretType.IfDeclared(call),
		AppendHash:  param.AppendHash.IfDeclared(call),
		Document:    param.PatchBody.IfDeclared(call),
		Live: func(ref object.Ref) (object.Object, error) {
			live, err := Target{t.Client, t.Row, ref}.Get(ctx)
			if apierrors.IsForbidden(err) || kube.AsNotServed(err) != nil {
				return nil, nil //nolint:nilerr // then no live value can settle anything
			}
			return live, err
		},
	}
	var err error
	if location := param.ObjectSource.Of(call); location != nil && location != "" {
		err = t.readSource(ctx, call, env, &in)
	}
	// A file or a patch need not say that it is a Secret, so nothing else can tell before it is sent.
	if t.Row.GroupKind() == registry.Secret {
		data := []any{in.Document.Get("data"), in.Document.Get("stringData")}
		call.Job.Secrets.LearnData(python.Plain(data), t.Ref.Namespace, t.Ref.Name)
	}
	return in, err
}

func (t Target) readSource(ctx context.Context, call *salt.Call, env string, in *typed.Input) error {
	request := SourceRequest(call, env)
	request.AsSalt = true
	set, err := source.Load(ctx, request)
	if err != nil {
		return err
	}
	if len(set.Documents) != 1 {
		//nolint:staticcheck // callers match this text
		return fmt.Errorf("The source file should define only a %s object, but holds %d objects", t.Row.Kind,
			len(set.Documents))
	}
	if err := manifest.CheckDecrypted(set.Documents[0].Object()); err != nil {
		return fmt.Errorf("%s: %w", set.Documents[0].Origin, err)
	}
	in.Document, in.Origin = set.Documents[0].Fields(), typed.FromFile
	if request.Template != "" {
		in.Origin = typed.FromTemplate
	}
	return nil
}

// AwaitReady waits for an object if the call asks for that, and returns it as last seen.
func (t Target) AwaitReady(ctx context.Context, e *engine.Engine, change engine.Change) (object.Object, error) {
	if change.Result != nil {
		change.Ref = change.Result.Ref()
	}
	e.Wait.OnlyCriteria = t.Row.Unawaited
	if !ready.RunsPods(change.Ref) {
		e.Wait.Remedy = "If a later step is to make it ready, set wait: false"
	}
	changes := engine.Changes{change}
	err := e.AwaitReady(ctx, changes)
	return changes[0].Result, err
}

// DeleteOptions returns how a call wants an object deleted.
func DeleteOptions(args salt.Args) kube.DeleteOptions {
	return kube.DeleteOptions{
		Propagation: param.PropagationPolicy.Of(args),
		GracePeriod: param.GracePeriodSeconds.OrNil(args),
	}
}

// Locate finds the object that a call names by kind. namespace stands in for one that is left out.
func Locate(
	ctx context.Context, args salt.Args, c *kube.Client, namespace string,
) (r kube.Resource, ref object.Ref, err error) {
	if r, err = c.FindKind(ctx, param.Kind.Of(args), param.APIVersion.Of(args)); err != nil {
		return r, ref, err
	}
	ref = r.Ref(cmp.Or(param.ObjectNamespace.Of(args), namespace), param.ObjectName.Of(args))
	if r.Namespaced && ref.Namespace == "" {
		//nolint:staticcheck // callers match this text
		err = fmt.Errorf("Namespaced kind %s requires 'namespace'", ref.Kind)
	}
	return r, ref, err
}

// FindObject reads the object that a call names by kind. Live is nil if it does not exist.
func FindObject(ctx context.Context, call *salt.Call, c *kube.Client) (o engine.Object, err error) {
	if o.Resource, o.Ref, err = Locate(ctx, call.Args, c, "default"); err != nil {
		return o, err
	}
	o.Live, err = c.Find(ctx, o.Resource, o.Ref)
	return o, err
}

// findOnceServed gives an operator until the timeout to install its CRD, unless the kind looks misspelt.
func findOnceServed(ctx context.Context, call *salt.Call, c *kube.Client) (engine.Object, error) {
	limited, cancel := wait.Within(ctx, WaitOptions(call).Timeout)
	defer cancel()
	for {
		found, err := FindObject(ctx, call, c)
		if !kube.MayYetBeServed(err) || call.DryRun || c.EndSharedReads() != nil || !kube.Pause(limited) {
			return found, err
		}
		c.InvalidateDiscovery()
	}
}

// AwaitObject waits for an object that need not exist yet, and returns where it stands. A preview only looks.
func AwaitObject(ctx context.Context, call *salt.Call) (goal wait.Goal, status wait.Status, err error) {
	c, err := connection.Open(call)
	if err != nil {
		return goal, status, err
	}
	found, err := findOnceServed(ctx, call, c)
	if err != nil {
		return goal, status, err
	}
	all, err := readCriteria(call, []object.Object{found.Ref.Object()})
	if err != nil {
		return goal, status, err
	}
	// The object's readiness annotations are for the wait of the state that owns it, so they are ignored here.
	goal = wait.Goal{Resource: found.Resource, Ref: found.Ref}
	goal.Criteria = all.of(found.Ref)
	if goal.HealthCheck, err = healthChecksOf(call)(found.Ref.GroupKind()); err != nil {
		return goal, status, err
	}
	if call.DryRun {
		goal.Known = found.Live
		return goal, wait.Check(ctx, c, []wait.Goal{goal}, WaitOptions(call))[0], nil
	}
	_, err = wait.For(ctx, c, []wait.Goal{goal}, WaitOptions(call))
	return goal, wait.Status{State: wait.Ready}, err
}

// Explain words the error, if any, of a step that sent o, with the hints of its kind.
func Explain(o object.Object, step string, err error, secrets *redact.Secrets) error {
	if err == nil {
		return nil
	}
	message := kube.Explain(o.Ref(), step, err).Error()
	for _, hint := range registry.For(o.Ref().GroupKind()).Hints {
		isAbout := func(cause metav1.StatusCause) bool { return cause.Field == hint.Field && cause.Type == hint.Cause }
		if slices.ContainsFunc(kube.Causes(err), isAbout) {
			message += "\n" + hint.Text
		}
	}
	return errors.New(secrets.ShortValues(o, message))
}
