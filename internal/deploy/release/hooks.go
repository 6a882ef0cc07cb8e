package release

import (
	"reflect"
	"time"

	helm "helm.sh/helm/v4/pkg/release/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/hookrun"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
)

// hookRunner returns one that notes in the revision how each hook has ended, for `helm status`.
func (r Release) hookRunner(revision *Revision) (*hookrun.Runner, error) {
	runner := &hookrun.Runner{
		Client: r.Client, Namespace: r.Namespace, Manager: owner.Helm, Waiter: r.Waiter.ForHooks(), Owns: r.owns, TakeOver: r.TakeOver,
	}
	if r.SkipHooks {
		return runner, nil
	}
	var records []*helm.Hook
	for _, record := range revision.Hooks {
		documents, err := documentsOf(chart.HookObjects([]*helm.Hook{record}))
		if err != nil {
			return nil, err
		}
		for _, document := range documents {
			runner.Hooks, records = append(runner.Hooks, document.Object()), append(records, record)
		}
	}
	all := runner.Hooks
	runner.Observe = func(o object.Object, started time.Time, err error) {
		run := helm.HookExecution{StartedAt: started, CompletedAt: time.Now(), Phase: helm.HookPhaseSucceeded}
		if err != nil {
			run.Phase = helm.HookPhaseFailed
		}
		for i, each := range all {
			if reflect.DeepEqual(each, o) {
				records[i].LastRun = run
			}
		}
	}
	return runner, nil
}
