package ready

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// An Severity says what a Fault means for a wait. The worse, the greater.
type Severity int

// The outlooks.
const (
	// Passing is only what a Pod is doing, such as starting, or not yet passing its probe.
	Passing Severity = iota
	// Standing faults may heal, and show for as long as they last.
	Standing
	// Recurring faults may heal, and show only when they happen again, which raises Count.
	Recurring
	// Fatal faults cannot heal.
	Fatal
)

// The causes that go by several reasons.
const (
	Crash   = "crash"
	noImage = "image"
	NoNode  = "Unschedulable"
)

// A Fault is why one Pod is not ready, or cannot be made.
type Fault struct {
	// Pod is nil if it could not be made. Container may be empty.
	Pod       object.Object
	Container string
	// Cause is equal for faults that are to be told once, and Text tells it.
	Cause, Text string
	Outlook     Severity
	Count       int64
	// Started is when the run that has a log began, if there is one. Previous says that it is not the latest.
	Started  string
	Previous bool
	// LastWords is the termination message, which the container itself may have written.
	LastWords string
}

// waitingReasons are the kubelet's that mean trouble.
var waitingReasons = map[string]Fault{
	"InvalidImageName":           {Outlook: Fatal},
	"ErrImagePull":               {Outlook: Standing, Cause: noImage},
	"ImagePullBackOff":           {Outlook: Standing, Cause: noImage},
	"ErrImageNeverPull":          {Outlook: Standing},
	"CreateContainerConfigError": {Outlook: Standing},
	"CreateContainerError":       {Outlook: Standing},
}

// podFault returns the worst of what keeps a Pod from being ready.
func podFault(pod object.Object) Fault {
	faults := []Fault{{Cause: "phase", Text: withCause("it is "+pod.Text("status", "phase")+", and not ready", pod.Map("status"))}}
	if scheduled := Condition(pod, "PodScheduled"); scheduled.Text("status") == "False" {
		faults[0] = Fault{Cause: scheduled.Text("reason"), Text: withCause("", scheduled)}
		// A nominated Pod has others evicted for it.
		if faults[0].Cause == NoNode && pod.Text("status", "nominatedNodeName") == "" {
			faults[0].Outlook = Standing
		}
	}
	var ofContainers []Fault
	for _, status := range slices.Concat(pod.Items("status", "initContainerStatuses"), pod.Items("status", "containerStatuses")) {
		if status["ready"] != true && (status.Text("state", "terminated", "reason") != "Completed" || count(status, "restartCount") > 0) {
			ofContainers = append(ofContainers, containerFault(status))
		}
	}
	worst := slices.MaxFunc(append(ofContainers, faults...), func(a, b Fault) int { return cmp.Compare(a.Outlook, b.Outlook) })
	worst.Pod = pod
	return worst
}

func containerFault(status object.Object) Fault {
	waiting := object.Object(status.Map("state", "waiting"))
	f, isTrouble := waitingReasons[waiting.Text("reason")]
	switch {
	case !isTrouble && (status.Map("state", "terminated") != nil || status.Map("lastState", "terminated") != nil):
		f = crash(status)
	case waiting != nil:
		f.Cause, f.Text = cmp.Or(f.Cause, waiting.Text("reason")), withCause("", waiting)
	default:
		f = Fault{Cause: "running", Text: "it runs, but is not ready", Started: status.Text("state", "running", "startedAt")}
	}
	f.Container = status.Text("name")
	return f
}

func crash(status object.Object) Fault {
	restarts := count(status, "restartCount")
	f := Fault{Cause: Crash, Outlook: Recurring, Count: restarts}
	if status.Map("state", "running") == nil {
		f.Count++ // the crash that it has not been restarted from
	}
	end := object.Object(status.Map("state", "terminated"))
	if end == nil {
		end, f.Previous = status.Map("lastState", "terminated"), true
	}
	f.Text, f.LastWords = fmt.Sprintf("%s, exit code %d", end.Text("reason"), count(end, "exitCode")), end.Text("message")
	f.Started = cmp.Or(end.Text("startedAt"), end.Text("finishedAt"))
	if restarts > 0 {
		f.Text = fmt.Sprintf("%s: %s, restarts: %d", cmp.Or(status.Text("state", "waiting", "reason"), "CrashLoopBackOff"), f.Text, restarts)
	}
	return f
}
