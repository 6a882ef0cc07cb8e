package ready

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A Severity says what a Fault means for a wait. The worse, the greater.
type Severity int

// The severities.
const (
	// Progressing is a normal state of a Pod, such as starting, or not yet passing its probe.
	Progressing Severity = iota
	// Persistent faults may clear up, and show for as long as they last.
	Persistent
	// Recurring faults may clear up, and show only when they happen again, which raises Count.
	Recurring
	// Fatal faults cannot clear up.
	Fatal
)

// The causes that Kubernetes reports under several reasons.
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
	// Cause is equal for faults that are reported together, and Text describes the fault.
	Cause, Text string
	Severity    Severity
	Count       int64
	// Started is when the run that has a log began, if there is one. Previous says that it is not the latest.
	Started  string
	Previous bool
	// TerminationMessage may have been written by the container itself.
	TerminationMessage string
}

// waitingReasons are the kubelet's reasons for a waiting container that are faults.
var waitingReasons = map[string]Fault{
	"InvalidImageName":           {Severity: Fatal},
	"ErrImagePull":               {Severity: Persistent, Cause: noImage},
	"ImagePullBackOff":           {Severity: Persistent, Cause: noImage},
	"ErrImageNeverPull":          {Severity: Persistent},
	"CreateContainerConfigError": {Severity: Persistent},
	"CreateContainerError":       {Severity: Persistent},
}

// podFault returns the worst of what keeps a Pod from being ready.
func podFault(pod object.Object) Fault {
	phase := "it is " + pod.Text("status", "phase") + ", and not ready"
	faults := []Fault{{Cause: "phase", Text: withCause(phase, pod.Map("status"))}}
	if scheduled := Condition(pod, "PodScheduled"); scheduled.Text("status") == "False" {
		faults[0] = Fault{Cause: scheduled.Text("reason"), Text: withCause("", scheduled)}
		// The scheduler is evicting other Pods to make room for a nominated one.
		if faults[0].Cause == NoNode && pod.Text("status", "nominatedNodeName") == "" {
			faults[0].Severity = Persistent
		}
	}
	var ofContainers []Fault
	statuses := slices.Concat(pod.Items("status", "initContainerStatuses"), pod.Items("status", "containerStatuses"))
	for _, status := range statuses {
		isDone := status.Text("state", "terminated", "reason") == "Completed" && count(status, "restartCount") == 0
		if status["ready"] != true && !isDone {
			ofContainers = append(ofContainers, containerFault(status))
		}
	}
	bySeverity := func(a, b Fault) int { return cmp.Compare(a.Severity, b.Severity) }
	worst := slices.MaxFunc(append(ofContainers, faults...), bySeverity)
	worst.Pod = pod
	return worst
}

func containerFault(status object.Object) Fault {
	waiting := object.Object(status.Map("state", "waiting"))
	f, isFault := waitingReasons[waiting.Text("reason")]
	switch {
	case !isFault && (status.Map("state", "terminated") != nil || status.Map("lastState", "terminated") != nil):
		f = crash(status)
	case waiting != nil:
		f.Cause, f.Text = cmp.Or(f.Cause, waiting.Text("reason")), withCause("", waiting)
	default:
		started := status.Text("state", "running", "startedAt")
		f = Fault{Cause: "running", Text: "it runs, but is not ready", Started: started}
	}
	f.Container = status.Text("name")
	return f
}

func crash(status object.Object) Fault {
	restarts := count(status, "restartCount")
	f := Fault{Cause: Crash, Severity: Recurring, Count: restarts}
	if status.Map("state", "running") == nil {
		f.Count++ // the crash that it has not been restarted from
	}
	end := object.Object(status.Map("state", "terminated"))
	if end == nil {
		end, f.Previous = status.Map("lastState", "terminated"), true
	}
	f.Text = fmt.Sprintf("%s, exit code %d", end.Text("reason"), count(end, "exitCode"))
	f.Started, f.TerminationMessage = cmp.Or(end.Text("startedAt"), end.Text("finishedAt")), end.Text("message")
	if restarts > 0 {
		waiting := cmp.Or(status.Text("state", "waiting", "reason"), "CrashLoopBackOff")
		f.Text = fmt.Sprintf("%s: %s, restarts: %d", waiting, f.Text, restarts)
	}
	return f
}
