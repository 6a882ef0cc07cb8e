package node

import (
	"cmp"
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
)

// A Forecast says what a drain would meet, as things stand.
type Forecast struct {
	// Pods are those that it would evict.
	Pods []string `json:"pods,omitempty"`
	// Refusal is why it would not begin.
	Refusal string `json:"refusal,omitempty"`
	// Blocked has a line for each Pod that the server would not evict now. Only a dry run's client asks.
	Blocked []string `json:"blocked,omitempty"`
}

// Predict changes nothing.
func Predict(ctx context.Context, c *kube.Client, name string, opts DrainOptions) (f Forecast, err error) {
	helper, err := newHelper(ctx, c, opts)
	if err != nil {
		return f, err
	}
	pods, err := podsToRemove(helper, name)
	if refusal, isRefused := errors.AsType[RefusalError](err); isRefused {
		f.Refusal, helper.Force, helper.DeleteEmptyDirData, helper.IgnoreAllDaemonSets = refusal.Error(), true, true, true
		pods, err = podsToRemove(helper, name)
	}
	f.Pods = namesOf(pods)
	if err != nil || opts.DisableEviction || !c.IsDryRun() {
		return f, err
	}
	for i, pod := range pods {
		switch err := tryEviction(ctx, helper.Client, pod); {
		case err == nil || apierrors.IsNotFound(err):
		case kube.IsOutage(err):
			return f, kube.WithoutURL(err)
		default:
			budgets := cmp.Or(budgetsOf(ctx, helper.Client, &pod), ": "+err.Error())
			f.Blocked = append(f.Blocked, f.Pods[i]+" cannot be evicted now"+budgets)
		}
	}
	return f, nil
}

func tryEviction(ctx context.Context, clientset kubernetes.Interface, pod corev1.Pod) error {
	eviction := &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}}
	return clientset.CoreV1().RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).
		SubResource("eviction").Param("dryRun", metav1.DryRunAll).MaxRetries(0).Body(eviction).Do(ctx).Error()
}
