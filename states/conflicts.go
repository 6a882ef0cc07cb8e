package states

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// appliedInRun records what each state of a run has applied. Manifest states share
// one manager, so the server sees no conflict when two of them disagree.
type appliedInRun struct{ latest sync.Map }

type managedObject struct {
	server  string
	manager owner.Manager
	object  object.Ref
}

type applied struct {
	state   string
	desired object.Object
}

func (c *appliedInRun) warnOfConflicts(call *salt.Call, run *binding.Run, changes engine.Changes) {
	for _, change := range changes {
		key := managedObject{run.Client.Server(), run.Options.Manager, change.Ref.Identity()}
		previous, _ := c.latest.Swap(key, applied{call.Subject, change.Desired})
		other, ok := previous.(applied)
		if ok && other.state != call.Subject && !reflect.DeepEqual(other.desired, change.Desired) {
			call.Warn(fmt.Sprintf("%s is also applied, differently, by the state '%s'; each will undo the other on every run", change.Ref, other.state))
		}
	}
}
