package e2e

import (
	"errors"
	"maps"
	"regexp"
	"strings"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/generate"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/modules"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/states"
)

var catalogue = salt.Catalogue{sync.OnceValue(states.Functions), sync.OnceValue(modules.Functions)}

// omit, as the value of an argument, leaves that argument out.
var omit any = new(int)

// preview runs a state in test mode, or a function with test=True.
var preview = kw{"test": true}

// A signature is the def that the shim has for a function.
type signature struct {
	names          []string
	defaults       kw
	takesNamespace bool
}

// signatures reads the generated shim, by keys such as "states:kubernetes.app_present".
var signatures = sync.OnceValue(func() map[string]signature {
	files, err := generate.Python(catalogue.All())
	check(err)
	def := regexp.MustCompile(`(?s)\ndef \w+\((.*?)\n\) -> Any:(.*?)return _forward\.(\w+)\(globals\(\), "(.*?)"`)
	parameter := regexp.MustCompile(`(?m)^    (\w+): Any(?: = (.*))?,$`)
	asJSON := map[string]string{"None": "null", "True": "true", "False": "false"}
	all := map[string]signature{}
	for _, file := range files {
		for _, found := range def.FindAllStringSubmatch(string(file), -1) {
			s := signature{defaults: kw{}, takesNamespace: strings.Contains(found[2], "\n    namespace\n")}
			for _, p := range parameter.FindAllStringSubmatch(found[1], -1) {
				s.names = append(s.names, p[1])
				if word, isWord := asJSON[p[2]]; isWord {
					p[2] = word
				}
				if p[2] != "" {
					s.defaults[p[1]] = fromJSON([]byte(p[2]))
				}
			}
			all[found[3]+":"+found[4]] = s
		}
	}
	return all
})

// bind returns the key of a function, and the arguments that the shim would send.
func (e *env) bind(loader, function string, arguments []any) (string, kw) {
	e.Helper()
	if !strings.Contains(function, ".") {
		function = "kubernetes." + function
	}
	s, exists := signatures()[loader+":"+function]
	if !exists {
		e.Fatalf("the %s have no function %s", loader, function)
	}
	given := kw{}
	if s.takesNamespace {
		given["namespace"] = e.ns
	}
	maps.Copy(given, e.defaults)
	for i, argument := range arguments {
		if keywords, isKeywords := argument.(kw); isKeywords {
			maps.Copy(given, keywords)
		} else {
			given[s.names[i]] = argument
		}
	}
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == omit })
	given = merged(s.defaults, given)
	for _, name := range s.names {
		if _, has := given[name]; !has {
			e.Fatalf("%s needs the argument %s", function, name)
		}
	}
	return loader + ":" + function, given
}

// inOneJob returns an env whose calls share a bridge, as those of one Salt job do.
func (e *env) inOneJob() *env {
	other := *e
	other.job = salt.NewHandler(catalogue)
	return &other
}

func (e *env) send(call *rpc.Call, statesOfRun []step) (*rpc.Result, error) {
	if e.job == nil {
		e = e.inOneJob()
	}
	return e.job(e.ctx, call, func(callback *rpc.Callback) ([]byte, error) {
		value, err := e.answer(callback.GetName(), fromJSON(callback.GetArguments()).(L), statesOfRun)
		return []byte(toJSON(value)), err
	})
}

// reply runs an execution function, and returns its JSON and retcode. The name may lack "kubernetes.".
// Positional arguments come first, and then any number of kw.
func (e *env) reply(function string, arguments ...any) (*rpc.Result, error) {
	e.Helper()
	key, given := e.bind("modules", function, arguments)
	return e.send(&rpc.Call{Function: key, Arguments: []byte(toJSON(given))}, nil)
}

// try is reply with the value decoded.
func (e *env) try(function string, arguments ...any) (any, error) {
	e.Helper()
	reply, err := e.reply(function, arguments...)
	if err != nil {
		return nil, err
	}
	return fromJSON(reply.GetValue()), nil
}

// call runs an execution function that must succeed.
func (e *env) call(function string, arguments ...any) any {
	e.Helper()
	value, err := e.try(function, arguments...)
	e.must(err)
	return value
}

func (e *env) callMap(function string, arguments ...any) M {
	e.Helper()
	return as[M](e, e.call(function, arguments...))
}

func (e *env) callList(function string, arguments ...any) L {
	e.Helper()
	return as[L](e, e.call(function, arguments...))
}

func as[T any](e *env, value any) T {
	e.Helper()
	typed, is := value.(T)
	if !is {
		e.Fatalf("got %s, want a %T", toJSON(value), typed)
	}
	return typed
}

// refused runs a function that must raise CommandExecutionError, and returns the message.
func (e *env) refused(function string, arguments ...any) string {
	e.Helper()
	return e.raised(rpc.Failure_EXECUTION, function, arguments)
}

// invalid is refused for SaltInvocationError.
func (e *env) invalid(function string, arguments ...any) string {
	e.Helper()
	return e.raised(rpc.Failure_INVOCATION, function, arguments)
}

func (e *env) raised(kind rpc.Failure_Kind, function string, arguments []any) string {
	e.Helper()
	value, err := e.try(function, arguments...)
	if err == nil {
		e.Fatalf("%s returned %s, want an error", function, toJSON(value))
	}
	var failure *rpc.Failure
	if !errors.As(err, &failure) || failure.GetKind() != kind {
		e.Fatalf("got the error %q, want one of the kind %s", err, kind)
	}
	return failure.GetMessage()
}

// A result is what a state returns.
type result struct {
	Result   any // true, false or nil
	Comment  string
	Changes  M
	Warnings L
}

// A step is one state of a run. Its name is its ID, unless the arguments have one.
type step struct {
	id, function string
	arguments    kw
}

// state runs one state, whose ID is "it", as a job. The argument "test" stands for Salt's test mode.
func (e *env) state(function string, arguments ...kw) result {
	e.Helper()
	only := step{"it", function, merged(arguments...)}
	return e.runStep(only, []step{only})
}

// run runs states in order as one job and one sequence, and returns their results by ID.
func (e *env) run(steps ...step) map[string]result {
	e.Helper()
	job, results := e.inOneJob(), map[string]result{}
	for _, s := range steps {
		job.sequence, job.alike = 1, int64(count(steps, func(other step) bool { return other.function == s.function }))
		results[s.id] = job.runStep(s, steps)
	}
	return results
}

func (e *env) runStep(s step, all []step) result {
	e.Helper()
	key, given := e.bind("states", s.function, L{merged(kw{"name": s.id}, e.defaults, s.arguments)})
	call := &rpc.Call{Function: key, Test: given["test"] == true, Saltenv: "base", Subject: s.id}
	call.Sequence, call.Alike = e.sequence, e.alike
	delete(given, "test")
	call.Arguments = []byte(toJSON(given))
	reply, err := e.send(call, all)
	if err != nil {
		return result{Result: false, Comment: err.Error(), Changes: M{}}
	}
	r := fromJSON(reply.GetValue()).(M)
	return result{r["result"], r.Text("comment"), r.Map("changes"), append(L{}, r.List("warnings")...)}
}

// present runs manifest_present with an object, a list of them, or YAML text.
func (e *env) present(manifest any, arguments ...kw) result {
	e.Helper()
	return e.state("manifest_present", kw{"manifest": manifest}, merged(arguments...))
}

// absent is present for manifest_absent.
func (e *env) absent(manifest any, arguments ...kw) result {
	e.Helper()
	return e.state("manifest_absent", kw{"manifest": manifest}, merged(arguments...))
}
