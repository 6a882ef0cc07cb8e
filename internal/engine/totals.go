package engine

import (
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Totals count what a plan does.
type Totals struct{ Create, Update, Replace, Delete, Hooks int }

// Totals counts the changes.
func (all Changes) Totals() (t Totals) {
	counters := map[Action]*int{Create: &t.Create, Update: &t.Update, Replace: &t.Replace, Delete: &t.Delete}
	for _, change := range all {
		if change.Action != Unchanged {
			*counters[change.Action]++
		}
	}
	return t
}

func (t Totals) String() string {
	return fmt.Sprintf("Plan: %d to create, %d to update, %d to replace, %d to delete, %d hooks to run",
		t.Create, t.Update, t.Replace, t.Delete, t.Hooks)
}

// CheckDeletions refuses more than a limit, which may be nil.
func CheckDeletions(deletions []object.Ref, limit *int64) error {
	const few = 10
	if limit == nil || int64(len(deletions)) <= *limit {
		return nil
	}
	return fmt.Errorf("this would delete %d objects, and max_deletions allows %d, so nothing was written: %s",
		len(deletions), *limit, Enumerate(deletions, few))
}
