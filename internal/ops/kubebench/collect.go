package kubebench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/pod"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/workload"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

var (
	cronJobs = kube.ResourceOf(registry.For(registry.CronJob))
	jobs     = kube.ResourceOf(registry.For(registry.Job))
)

// FromPods reads the logs of the Pods with a label, such as a DaemonSet's.
func FromPods(ctx context.Context, c *kube.Client, namespace, selector string) (Report, error) {
	pods, err := c.List(ctx, kube.Pods, kube.ListOptions{Namespace: namespace, LabelSelector: selector})
	if err != nil {
		return nil, err
	}
	if len(pods) == 0 {
		//nolint:staticcheck // callers match this text
		return nil, fmt.Errorf("No pods found in namespace '%s' with label '%s'", namespace, selector)
	}
	return readLogs(ctx, c, pods)
}

// FromJob reads the logs of one run of a CronJob: the active one, or else one that it starts and later deletes.
func FromJob(
	ctx context.Context, c *kube.Client, namespace, name string, timeout time.Duration,
) (report Report, err error) {
	cronJob, err := c.Get(ctx, cronJobs, cronJobs.Ref(namespace, name))
	if err != nil {
		return nil, err
	}
	if cronJob == nil {
		return nil, fmt.Errorf("CronJob '%s' not found in namespace '%s'", name, namespace)
	}
	job, err := activeJob(ctx, c, cronJob)
	if err != nil {
		return nil, err
	}
	if job == nil {
		if job, err = c.Create(ctx, jobs, jobOf(cronJob), owner.Update); err != nil {
			return nil, kube.Explain(cronJob.Ref(), "start a Job", err)
		}
		defer func() {
			_, failure := c.Delete(context.WithoutCancel(ctx), jobs, job, kube.DeleteOptions{})
			err = errors.Join(err, kube.Explain(job.Ref(), "delete", failure))
		}()
	}
	goal := wait.Goal{Resource: jobs, Ref: job.Ref(), Known: job}
	if _, err := wait.For(ctx, c, []wait.Goal{goal}, wait.Options{Timeout: timeout, NoFailFast: true}); err != nil {
		return nil, err
	}
	pods, err := workload.Pods(ctx, c, job)
	// The Job has replaced any Pod that failed.
	pods = slices.DeleteFunc(pods, func(p object.Object) bool { return p.Text("status", "phase") != "Succeeded" })
	if err == nil && len(pods) == 0 {
		err = fmt.Errorf("%s: its Pods are gone", job.Ref())
	}
	if err != nil {
		return nil, err
	}
	return readLogs(ctx, c, pods)
}

func activeJob(ctx context.Context, c *kube.Client, cronJob object.Object) (object.Object, error) {
	all, err := c.List(ctx, jobs, kube.ListOptions{Namespace: cronJob.Ref().Namespace})
	for _, job := range all {
		reason, _ := ready.Check(job)
		if reason != "" && !job.Terminating() && job.Controller().Text("uid") == cronJob.UID() {
			return job, nil
		}
	}
	return nil, err
}

// jobOf makes the Job that `kubectl create job --from` would.
func jobOf(cronJob object.Object) object.Object {
	from := cronJob.Ref()
	job := object.Object(cronJob.Copy().Map("spec", "jobTemplate"))
	job["apiVersion"], job["kind"] = jobs.APIVersion, jobs.Kind
	delete(job.Map("metadata"), "name")
	job.Set(from.Name+"-", "metadata", "generateName")
	job.Set(from.Namespace, "metadata", "namespace")
	job.Set("manual", "metadata", "annotations", "cronjob.kubernetes.io/instantiate")
	job.Set([]any{map[string]any{
		"apiVersion": from.APIVersion, "kind": from.Kind, "name": from.Name, "uid": cronJob.UID(), "controller": true,
	}}, "metadata", "ownerReferences")
	return job
}

// readLogs fails unless every Pod has results, or a Node that fails a control could go unseen.
func readLogs(ctx context.Context, c *kube.Client, pods []object.Object) (report Report, err error) {
	for _, p := range pods {
		opts := corev1.PodLogOptions{Container: registry.DefaultContainer(p)}
		log, err := c.ReadLogs(ctx, p.Ref(), opts, pod.MaxOutput)
		if err != nil {
			return nil, err
		}
		sections := parse(log, p.Text("spec", "nodeName"))
		if sections == nil {
			return nil, fmt.Errorf("%s: its log holds no results; kube-bench needs --json", p.Ref())
		}
		report = append(report, sections...)
	}
	return report, nil
}
