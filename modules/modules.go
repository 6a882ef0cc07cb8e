// Package modules declares the execution functions: Salt's arguments in,
// Salt-shaped values out. It knows nothing of HTTP or the wire.
package modules

import (
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/typed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Functions returns the execution functions.
func Functions() []salt.Function {
	return slices.Concat(
		[]salt.Function{
			applyFunction, deleteManifest, normaliseManifestInput, render, getObject, patchObject, waitFor, statusFunction,
			listObjects, exists, createToken, canI, events, apiResources, diffFunction, exportFunction,
			ping, doctor, clusterInfo, listClusters,
			execFunction, execAlias(), logs, copyTo, copyFrom, scale, restart, rollback,
		},
		list.ForEachKind(), show.ForEachKind(), create.ForEachKind(), replace.ForEachKind(), patch.ForEachKind(), remove.ForEachKind(),
		appFunctions(), releaseFunctions(), nodeFunctions(), kubeadmFunctions(), k8sFunctions(), benchFunctions(),
	)
}

// masked is the value of a function that returns an object which it was not asked to show.
func masked(call *salt.Call, o object.Object) any {
	call.Job.Secrets.Learn(o)
	return typed.Output(call.Job.Secrets.Redact(o))
}
