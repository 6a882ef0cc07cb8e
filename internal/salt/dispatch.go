package salt

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/spelling"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
)

// saltKeywords are keywords that Salt reads from a state, and passes on as well.
var saltKeywords = []string{
	"aggregate", "no_log", "provider",
	"cwd", "env", "prepend_path", "root", "shell", "success_retcodes", "timeout", // of unless and onlyif
	"concurrent", "localconfig", "mock", "pillar", "pillar_enc", "pillarenv", "state_events", // of state.single
}

// previewWords are how other tools ask for a dry run. To ignore one would write.
var previewWords = []string{"dry", "check", "checkmode", "noop", "plan", "preview", "simulate", "whatif"}

// A Catalogue is all functions, in parts. Declaring them takes milliseconds, so
// a part is asked for only if those before it lack a function.
type Catalogue []func() []Function

// All returns the functions of every part.
func (c Catalogue) All() (all []Function) {
	for _, part := range c {
		all = append(all, part()...)
	}
	return all
}

func (c Catalogue) find(key string) (Function, error) {
	loader, name, _ := strings.Cut(key, ":")
	for _, part := range c {
		functions := part()
		for i := range functions {
			if functions[i].Name == name && functions[i].Loader == Loader(loader) {
				return functions[i], nil
			}
		}
	}
	return Function{}, fmt.Errorf("the bridge has no function %s", key)
}

// NewHandler serves functions for one job. It hides the job's secrets in all that they return.
func NewHandler(catalogue Catalogue) rpc.Handler {
	job := &Job{}
	var running atomic.Int64 // of which there are several while a template makes a call
	return func(ctx context.Context, request *rpc.Call, ask rpc.Asker) (*rpc.Result, error) {
		function, err := catalogue.find(request.GetFunction())
		if err != nil {
			return nil, err
		}
		decoded, err := Decode(request.GetArguments())
		if err != nil {
			return nil, fmt.Errorf("read the arguments: %w", err)
		}
		given, _ := decoded.(python.Map)
		call := &Call{
			DryRun: request.GetTest(), Saltenv: request.GetSaltenv(), Subject: request.GetSubject(),
			Started: time.Now(), IsState: function.Loader == States, Job: job, ask: ask,
			Sequence: job.sequences.join(request),
		}
		if running.Add(1) == 1 {
			job.Secrets.BeginCall()
		}
		defer running.Add(-1)
		value, err := function.invoke(ctx, call, given)
		if call.IsState {
			outcome, _ := value.(Outcome)
			return call.stateResult(given.Get("name"), outcome, err), nil
		}
		return call.functionResult(function, value, err)
	}
}

func (f Function) invoke(ctx context.Context, call *Call, given python.Map) (value any, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			value, err = nil, fmt.Errorf("internal error in %s: %v", f.Name, fault)
		}
	}()
	if f.Choose != nil {
		f = f.Choose(given)
	}
	if err := f.bind(call, given); err != nil {
		return nil, Invalid(err)
	}
	return f.Run(ctx, call)
}

// Invalid marks an error as the caller's, which Salt raises as a SaltInvocationError.
func Invalid(err error) error {
	return &rpc.Failure{Kind: rpc.Failure_INVOCATION, Message: err.Error()}
}

func (f Function) bind(call *Call, given python.Map) (err error) {
	params := List(f.Params, f.AllKeywords())
	for i, p := range f.Params {
		params[i] = p.inSignature()
	}
	given = slices.DeleteFunc(slices.Clone(given), func(e python.Entry) bool {
		name, _ := e.Key.(string)
		return call.IsState && slices.Contains(saltKeywords, name) && !params.includes(name)
	})
	call.Args, err = Bind(params, given)
	call.learnArguments(params, given)
	if err != nil {
		return fmt.Errorf("%s: argument %w", f.Name, err)
	}
	for _, name := range call.Unknown {
		if slices.Contains(previewWords, spelling.Fold(name)) {
			return fmt.Errorf("%s: argument '%s' is unknown; did you mean 'dry_run'?", f.Name, name)
		}
		if !f.IgnoresUnknown {
			return fmt.Errorf("%s has no argument '%s'; nothing was done", f.Name, name)
		}
		call.Warn(fmt.Sprintf("%s has no argument '%s', and ignores it", f.Name, name))
	}
	call.DryRun = call.DryRun || DryRun.IfDeclared(call) || test.IfDeclared(call)
	call.IsReadOnly = f.Effect == ReadOnly
	if call.DryRun && f.Effect == Irreversible {
		return fmt.Errorf("%s cannot be previewed, so it refuses dry_run and test; nothing was done", f.Name)
	}
	return nil
}
