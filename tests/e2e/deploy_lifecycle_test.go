package e2e

import (
	"maps"
	"slices"
	"testing"
)

// deployCases are named by sentences. Where an app and a release differ by design, a case says so with byKind or isApp.
type deployCases map[string]func(d *deployer)

// lifecycleCases is the table of what holds for apps and releases alike. Each topic has a file.
var lifecycleCases = map[string]deployCases{
	"pruning":       deployPruningCases,
	"data":          deployDataCases,
	"adoption":      deployAdoptionCases,
	"rollback":      deployRollbackCases,
	"locking":       deployLockingCases,
	"interruptions": deployInterruptionCases,
	"jobs":          deployJobCases,
	"hooks":         deployHookCases,
	"charts":        deployChartCases,
	"obstacles":     deployObstacleCases,
	"past":          deployPastCases,
	"drift":         deployDriftCases,
	"healing":       deployHealingCases,
	"suspension":    deploySuspensionCases,
	"watching":      deployWatchingCases,
	"approval":      deployApprovalCases,
	"pauses":        deployPauseCases,
}

// TestLifecycle runs every case against an app and against a release, as TestLifecycle/TOPIC/CASE/KIND.
func TestLifecycle(t *testing.T) {
	t.Parallel()
	for _, topic := range slices.Sorted(maps.Keys(lifecycleCases)) {
		for _, name := range slices.Sorted(maps.Keys(lifecycleCases[topic])) {
			t.Run(topic+"/"+name, func(t *testing.T) {
				each(t, deployerKinds, func(e *env, kind deployerKind) {
					lifecycleCases[topic][name](newDeployer(e, kind))
				})
			})
		}
	}
}
