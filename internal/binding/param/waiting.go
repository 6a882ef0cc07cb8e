package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters that say whether to wait, and for how long.
var (
	Wait              = salt.Flag("wait", "Wait until the object is ready or, after a deletion, gone.")
	WaitForCompletion = salt.Flag("wait_for_completion", "For a Job, the same as `wait`.")
	WaitTimeout       = connection.Timeout.WithDefault(int64(60)).WithHelp("Seconds to wait; 0 waits for ever.")
	CallTimeout       = connection.Timeout.WithHelp(
		"The time limit for the whole call, in seconds. The default is 300 if the call waits, and 0 means no limit.")
	FailFast = salt.Flag("fail_fast",
		"Fail before the timeout once a fault, such as a crash loop, keeps repeating.").WithDefault(true)
)

// WaitFor takes a state's own criteria.
var WaitFor = salt.Optional("wait_for", salt.Any,
	"Wait for these instead of readiness: `condition=Ready`, `jsonpath={.status.phase}=Running`, "+
		"a map with the arguments of `kubernetes.wait_for`, or a list of such.")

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
	Condition       = salt.Optional("condition", salt.Text, "The type of a status condition, such as `Available`.")
	ConditionStatus = salt.Optional("status", salt.Any, "The status that the condition must have.").WithDefault("True")
	JSONPath        = salt.Optional("jsonpath", salt.Text,
		"Instead of a condition, a field such as `.status.phase`. On its own, it must be true or not empty.")
	WantedValue   = salt.Optional("value", salt.Any, "The value that the field must have.")
	WantedPattern = salt.Optional("regex", salt.Text, "A regular expression (RE2) that must occur in the field.")
)

// ObjectReadyParams are those of a wait for one object of any kind.
var ObjectReadyParams = salt.List(ObjectName, Kind, InNamespace, AnyAPIVersion, WaitFor, CallTimeout, FailFast,
	HealthChecks)
