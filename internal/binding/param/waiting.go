package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters that say whether to wait, and for how long.
var (
	Wait              = salt.Param[bool]{Name: "wait", Type: salt.Bool, Default: false, Help: "Wait until the object is ready or, after a deletion, gone."}
	WaitForCompletion = salt.Param[bool]{Name: "wait_for_completion", Type: salt.Bool, Default: false, Help: "For a Job, the same as `wait`."}
	WaitTimeout       = connection.Timeout.WithDefault(int64(60)).WithHelp("Seconds to wait; 0 waits for ever.")
	CallTimeout       = connection.Timeout.WithHelp("Seconds for the whole call: by default 300 for one that waits, and with 0 no limit.")
	FailFast          = salt.Param[bool]{Name: "fail_fast", Type: salt.Bool, Default: true,
		Help: "End a wait once a fault that may heal, such as a crash loop, has clearly repeated."}
)

// WaitFor takes a state's own criteria.
var WaitFor = salt.Param[any]{Name: "wait_for", Type: salt.Any,
	Help: "Wait for these instead of readiness: `condition=Ready`, `jsonpath={.status.phase}=Running`, " +
		"a map with the arguments of `kubernetes.wait_for`, or a list of such."}

// WaitKeywords are those of a call that can wait, but has no criteria.
var WaitKeywords = salt.List(Wait, CallTimeout, FailFast)

// WaitParams returns those with which a typed call waits.
func WaitParams(row registry.Row) salt.Params {
	if row.GroupKind() == registry.Job {
		return salt.List(Wait, WaitForCompletion, WaitTimeout.WithDefault(int64(300)), FailFast)
	}
	return salt.List(Wait, WaitTimeout, FailFast)
}

// The parameters that say what to wait for.
var (
	WaitNamespace   = Namespace.WithHelp("Its namespace, if the kind has them; by default `default`.")
	Condition       = salt.Param[string]{Name: "condition", Type: salt.Text, Help: "The type of a status condition, such as `Available`."}
	ConditionStatus = salt.Param[any]{Name: "status", Type: salt.Any, Default: "True", Help: "The status that the condition must have."}
	JSONPath        = salt.Param[string]{Name: "jsonpath", Type: salt.Text, Help: "Instead of a condition, a field such as `.status.phase`. On its own, it must be true or not empty."}
	WantedValue     = salt.Param[any]{Name: "value", Type: salt.Any, Help: "The value that the field must have."}
	WantedPattern   = salt.Param[string]{Name: "regex", Type: salt.Text, Help: "A regular expression (RE2) that must occur in the field."}
)

// ObjectReadyParams are those of a wait for one object of any kind.
var ObjectReadyParams = salt.List(ObjectName, Kind, InNamespace, AnyAPIVersion, WaitFor, CallTimeout, FailFast)
