// Package modules declares the execution functions: Salt's arguments in,
// Salt-shaped values out. It knows nothing of HTTP or the wire.
package modules

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Functions returns the execution functions.
func Functions() []salt.Function {
	return binding.WithConnection(salt.Modules.Join(
		[]salt.Function{
			applyFunction, deleteManifest, normaliseManifestInput, render, getObject, patchObject, waitFor,
			statusFunction, listObjects, exists, createToken, canI, events, apiResources, diffFunction, exportFunction,
			ping, doctor, clusterInfo, listClusters,
			execFunction, execAlias(), logs, copyTo, copyFrom, scale, restart, rollback,
		},
		list.ForEachKind(), show.ForEachKind(),
		create.ForEachKind(), replace.ForEachKind(), patch.ForEachKind(), remove.ForEachKind(),
		[]salt.Function{deployApp, deleteApp, rollbackApp, renameApp, showApp, appHistory, listApps},
		[]salt.Function{listReleases, showRelease, releaseHistory, rollbackRelease, testRelease},
		[]salt.Function{overviewFunction, overviewRunner, planFunction, healFunction, suspendFunction, resumeFunction, watchHook},
		[]salt.Function{rollNodes, abandonRoll, rollRequest, sdbHook},
		nodeFunctions(), kubeadmFunctions(), k8sFunctions(), benchFunctions(),
	))
}

// listAndLearn is for a function that returns what it lists. The client does not learn the Secrets of a list itself.
func listAndLearn(
	ctx context.Context, c *kube.Client, r kube.Resource, opts kube.ListOptions,
) ([]object.Object, error) {
	objects, err := c.List(ctx, r, opts)
	learnSecrets(c, objects)
	return objects, err
}

func learnSecrets(c *kube.Client, objects []object.Object) {
	for _, o := range objects {
		c.Secrets().Learn(o)
	}
}
