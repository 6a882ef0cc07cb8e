package param

import (
	"errors"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// HealthChecks takes a call's own rules of readiness.
var HealthChecks = salt.Optional("health_checks", compiledHealthChecks,
	"CEL expressions that say when a custom resource is ready, as in Flux's `healthCheckExprs`: a list of maps with `apiVersion`, `kind`, "+
		"`inProgress`, `failed` and `current`. Implies `wait`.")

// The keys of a health check.
var (
	checkVersion    = salt.Key("apiVersion", salt.Name).WithRequired(true)
	checkKind       = salt.Key("kind", salt.Name).RefusingNone()
	checkPaused     = salt.Key("paused", expression)
	checkInProgress = salt.Key("inProgress", expression)
	checkFailed     = salt.Key("failed", expression)
	checkRetrying   = salt.Key("retrying", expression)
	checkCurrent    = salt.Key("current", expression).RefusingNone()
	checkMessage    = salt.Key("message", expression)
)

// expression is text, or an unquoted true or false.
func expression(value any) (string, error) {
	if _, isBool := value.(bool); isBool {
		return fmt.Sprint(value), nil
	}
	return salt.Text(value)
}

// ReadHealthChecks is the salt.Type of a list of checks, which it does not compile yet.
func ReadHealthChecks(value any) (ready.HealthChecks, error) {
	all := ready.HealthChecks{}
	for i, item := range python.AsList(value) {
		check, err := readHealthCheck(item)
		if err == nil {
			err = all.Add(check)
		}
		if err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return all, nil
}

func readHealthCheck(item any) (ready.HealthCheck, error) {
	fields, isMap := item.(python.Map)
	if !isMap {
		return ready.HealthCheck{}, errors.New("it must be a map with apiVersion, kind and current")
	}
	args, err := salt.BindKnown(salt.List(checkVersion, checkKind, checkPaused, checkInProgress, checkFailed,
		checkRetrying, checkCurrent, checkMessage), fields, "the key '%s' is unknown")
	return ready.HealthCheck{
		APIVersion: checkVersion.IfDeclared(args), Kind: checkKind.IfDeclared(args),
		Paused: checkPaused.IfDeclared(args), InProgress: checkInProgress.IfDeclared(args),
		Failed: checkFailed.IfDeclared(args), Retrying: checkRetrying.IfDeclared(args),
		Current: checkCurrent.IfDeclared(args), Message: checkMessage.IfDeclared(args),
	}, err
}

func compiledHealthChecks(value any) (ready.HealthChecks, error) {
	all, err := ReadHealthChecks(value)
	for kind := range all {
		if _, err := all.Rule(kind); err != nil {
			return nil, err
		}
	}
	return all, err
}
