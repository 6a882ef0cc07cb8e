package modules

import (
	"context"
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/typed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/workload"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	workloadKind = anyKind.WithHelp("The workload's kind, such as `deployment` or `sts`.")
	replicas     = salt.Required("replicas", salt.Count, "How many Pods there should be.")
	toRevision   = salt.Optional("to_revision", salt.Count, "The revision; by default the one before the current.")
	rollbackKind = workloadKind.WithRequired(false).
			WithHelp("`deployment`, the default, `statefulset` or `daemonset`. A name such as `sts/db` says so too.")
)

func onWorkload(
	kinds workload.Kinds, run func(context.Context, *salt.Call, *kube.Client, object.Ref) (object.Object, error),
) salt.Handler {
	return binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		kind, name := workloadKind.Of(call), param.Name.Of(call)
		if before, after, hasKind := strings.Cut(name, "/"); hasKind {
			if kind != "" && registry.Find(kind).GroupKind() != registry.Find(before).GroupKind() {
				return nil, fmt.Errorf("'kind' is %s, but 'name' says %s", kind, before)
			}
			kind, name = before, after
		} else if kind == "" {
			kind = registry.Deployment.Kind
		}
		ref, err := kinds.Ref(kind, param.InNamespace.Of(call), name)
		if err != nil {
			return nil, err
		}
		reply, err := run(ctx, call, c, ref)
		return typed.Output(reply), err
	})
}

var scale = salt.Function{
	Name:           "kubernetes.scale",
	Doc:            "Set the replicas of a Deployment, StatefulSet or ReplicaSet, and return its Scale object.",
	Example:        "salt deployer kubernetes.scale deployment web 3 namespace=shop",
	Params:         salt.List(workloadKind, param.Name, replicas, param.InNamespace),
	Effect:         salt.Previewable,
	IgnoresUnknown: true,
	Run: onWorkload(workload.Scalable,
		func(ctx context.Context, call *salt.Call, c *kube.Client, ref object.Ref) (object.Object, error) {
			return workload.Scale(ctx, c, ref, replicas.Of(call))
		}),
}

var restart = salt.Function{
	Name: "kubernetes.restart",
	Doc: `Restart the Pods of a Deployment, StatefulSet or DaemonSet, and return it.

A ReplicaSet is accepted, but never replaces the Pods that it has.`,
	Example:        "salt deployer kubernetes.restart deployment web namespace=shop",
	Params:         salt.List(workloadKind, param.Name, param.InNamespace),
	Effect:         salt.Previewable,
	IgnoresUnknown: true,
	Run: onWorkload(workload.Restartable,
		func(ctx context.Context, _ *salt.Call, c *kube.Client, ref object.Ref) (object.Object, error) {
			return workload.Restart(ctx, c, ref)
		}),
}

var rollback = salt.Function{
	Name: "kubernetes.rollback",
	Doc: `Restore an earlier Pod template of a Deployment, StatefulSet or DaemonSet, and return it.

A dry run checks the revision, and returns the workload as it is.`,
	Example:        "salt deployer kubernetes.rollback web namespace=shop",
	Params:         salt.List(param.Name, param.InNamespace, toRevision),
	Keywords:       salt.List(rollbackKind),
	Effect:         salt.Previewable,
	IgnoresUnknown: true,
	Run: onWorkload(workload.Revisioned,
		func(ctx context.Context, call *salt.Call, c *kube.Client, ref object.Ref) (object.Object, error) {
			return workload.Rollback(ctx, c, ref, toRevision.Of(call))
		}),
}
