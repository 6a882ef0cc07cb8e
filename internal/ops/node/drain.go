package node

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"
	"k8s.io/kubectl/pkg/drain"
	"k8s.io/utils/ptr"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

// DrainOptions mean what kubectl's flags of the same names do.
type DrainOptions struct {
	IgnoreDaemonSets, DeleteEmptyDirData, DisableEviction, Force bool
	// SkipOverdue leaves out the Pods whose grace period is over, which only a kubelet would remove.
	SkipOverdue bool
	// GracePeriod is in seconds; nil leaves it to each Pod.
	GracePeriod *int64
	// Timeout is unlimited if 0.
	Timeout time.Duration
}

// Drained says what became of a Node and its Pods, each as "namespace/name".
type Drained struct {
	// HasCordoned is false if the Node was cordoned already.
	HasCordoned bool
	Evicted     []string
	Skipped     []Skipped
}

// A RefusalError is about Pods that the options do not allow to remove.
type RefusalError struct{ error }

// A TimeoutError names the Pods that remain when a drain's time is up.
type TimeoutError struct {
	After     time.Duration
	Remaining []string
}

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("timed out after %gs\n%s", e.After.Seconds(), strings.Join(e.Remaining, "\n"))
}

// Skipped is a Pod that a drain leaves on its Node: a DaemonSet's, or a mirror Pod.
type Skipped struct{ Pod, Reason string }

// asArguments rewords kubectl's advice.
var asArguments = strings.NewReplacer(
	"that declare no controller (use --force to override)",
	"that are not managed by a controller (bare pod); set force=True",
	" (use --ignore-daemonsets to ignore)", "; set ignore_daemonsets=True",
	" (use --delete-emptydir-data to override)", " (emptyDir); set delete_emptydir_data=True",
)

// Drain cordons a Node and removes its Pods. It is an error if one remains, and Drained then says what was done.
// If a Pod may not be removed, nothing at all is changed. A dry run says what would go.
func Drain(ctx context.Context, c *kube.Client, name string, opts DrainOptions) (drained Drained, err error) {
	ref := kube.Nodes.Ref("", name)
	helper, err := newHelper(ctx, c, opts)
	if err != nil {
		return drained, err
	}
	if _, err := podsToRemove(helper, name); err != nil {
		return drained, fmt.Errorf("%s: drain: %w\nNothing was changed", ref, err)
	}
	before, _, err := Change(ctx, c, name, SetCordoned(true))
	if err != nil {
		return drained, err
	}
	drained.HasCordoned = !IsCordoned(before)
	// Pods may have arrived before the cordon.
	toRemove, err := podsToRemove(helper, name)
	if err == nil && !c.IsDryRun() {
		toRemove, err = evict(ctx, helper, toRemove)
	}
	drained.Evicted = namesOf(toRemove)
	if err != nil {
		return drained, fmt.Errorf("%s: drain: %w\nThe Node stays cordoned", ref, err)
	}
	drained.Skipped, err = skippedOn(ctx, c, name)
	return drained, err
}

func namesOf(pods []corev1.Pod) []string {
	names := []string{}
	for _, pod := range pods {
		names = append(names, pod.Namespace+"/"+pod.Name)
	}
	return names
}

func newHelper(ctx context.Context, c *kube.Client, opts DrainOptions) (drain.Helper, error) {
	clientset, err := c.Clientset(owner.Update)
	helper := drain.Helper{
		Ctx: ctx, Client: clientset, Out: io.Discard, ErrOut: io.Discard,
		IgnoreAllDaemonSets: opts.IgnoreDaemonSets, DeleteEmptyDirData: opts.DeleteEmptyDirData,
		DisableEviction: opts.DisableEviction, Force: opts.Force,
		GracePeriodSeconds: int(ptr.Deref(opts.GracePeriod, -1)), Timeout: opts.Timeout,
		EvictErrorRetryDelay: time.Second,
	}
	if opts.SkipOverdue {
		helper.SkipWaitForDeleteTimeoutSeconds = 1 // 0 would skip none
	}
	return helper, err
}

func podsToRemove(helper drain.Helper, name string) ([]corev1.Pod, error) {
	list, refusals := helper.GetPodsForDeletion(name)
	if len(refusals) == 1 && (kube.IsOutage(refusals[0]) || kube.IsDenied(refusals[0])) {
		return nil, kube.WithoutURL(refusals[0])
	}
	if refusals != nil {
		return nil, RefusalError{errors.New(asArguments.Replace(errors.Join(refusals...).Error()))}
	}
	return list.Pods(), nil
}

func evict(ctx context.Context, helper drain.Helper, pods []corev1.Pod) (gone []corev1.Pod, err error) {
	// The helper's own timeout does not end an eviction that the server keeps asking it to retry.
	limited, cancel := wait.Within(ctx, helper.Timeout)
	defer cancel()
	helper.Ctx = limited
	failure := helper.DeleteOrEvictPods(pods)
	if failure == nil {
		return pods, nil
	}
	isLate := limited.Err() != nil
	var remaining []string
	for _, pod := range pods {
		live, err := helper.Client.CoreV1().Pods(pod.Namespace).Get(ctx, pod.Name, metav1.GetOptions{})
		switch name := pod.Namespace + "/" + pod.Name; {
		case apierrors.IsNotFound(err) || err == nil && live.UID != pod.UID:
			gone = append(gone, pod)
		case err != nil:
			remaining = append(remaining, fmt.Sprintf("%s may remain: %v", name, kube.WithoutURL(err)))
		case live.DeletionTimestamp != nil:
			remaining = append(remaining, name+" remains, and is still terminating")
		default:
			remaining = append(remaining, name+" remains"+budgetsOf(ctx, helper.Client, live))
		}
	}
	switch {
	case remaining == nil:
		return gone, nil
	case isLate:
		return gone, &TimeoutError{helper.Timeout, remaining}
	default:
		return gone, fmt.Errorf("%w\n%s", failure, strings.Join(remaining, "\n"))
	}
}

// budgetsOf returns a clause for each disruption budget that covers a Pod.
func budgetsOf(ctx context.Context, clientset kubernetes.Interface, pod *corev1.Pod) (clauses string) {
	budgets, err := clientset.PolicyV1().PodDisruptionBudgets(pod.Namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return fmt.Sprintf("; its disruption budgets cannot be read: %v", err)
	}
	for _, budget := range budgets.Items {
		selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
		if status := budget.Status; err == nil && selector.Matches(labels.Set(pod.Labels)) {
			clauses += fmt.Sprintf(
				"; PodDisruptionBudget %s/%s allows %d disruptions (%d Pods are healthy, and it needs %d)",
				budget.Namespace, budget.Name, status.DisruptionsAllowed, status.CurrentHealthy, status.DesiredHealthy)
		}
	}
	return clauses
}

func skippedOn(ctx context.Context, c *kube.Client, name string) (skipped []Skipped, err error) {
	left, err := podsOn(ctx, c, name)
	for _, pod := range left {
		switch id := pod.Ref().QualifiedName(); {
		case isStatic(pod):
			skipped = append(skipped, Skipped{id, "mirror pod"})
		case pod.Controller().Text("kind") == registry.DaemonSet.Kind:
			skipped = append(skipped, Skipped{id, "daemonset"})
		}
	}
	return skipped, err
}
