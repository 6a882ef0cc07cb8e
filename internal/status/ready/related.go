package ready

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Related holds the objects that explain a workload's status. It may hold unrelated ones, and miss unreadable ones.
type Related struct {
	ReplicaSets, Pods []object.Object
	// Warnings are the Events of that type.
	Warnings []object.Object
}

// RunsPods reports whether an object is a Pod, or has Pods that decide whether it is ready.
func RunsPods(ref object.Ref) bool {
	kind := ref.GroupKind()
	return kind == registry.Pod || registry.For(kind).PodTemplate != nil && kind != registry.CronJob
}

// Faults returns the faults of an object's Pods, the worst first. A Pod of an earlier spec is about to be replaced,
// so whatever is wrong with it counts as Progressing.
func (s Related) Faults(o object.Object) []Fault {
	if !RunsPods(o.Ref()) {
		return nil
	}
	isJob, podOwner := o.Ref().GroupKind() == registry.Job, s.PodOwner(o)
	pods := s.podsOf(o)
	faults := s.creationFaults(podOwner, pods)
	for _, pod := range pods {
		if pod.Terminating() && !isJob || IsTrue(pod, "Ready") || pod.Text("status", "phase") == "Succeeded" {
			continue
		}
		f := s.withMounts(podFault(pod))
		// A Job has its own limit for retries, and a Pod that has failed gets replaced.
		isRetry := f.Cause == Crash && isJob || pod.Text("status", "phase") == "Failed"
		isOld := !isCurrent(pod, o, podOwner)
		if isRetry || isOld || awaitsVolume(f) {
			f.Severity = Progressing
		}
		if isOld {
			f.Cause, f.Text = "old "+f.Cause, "it has an earlier spec: "+f.Text
		}
		faults = append(faults, f)
	}
	// A Pod that is stopping may hold the very place, port or quota that a new one needs.
	makesRoom := slices.ContainsFunc(pods, object.Object.Terminating)
	for i, f := range faults {
		if makesRoom && (f.Cause == NoNode || f.Pod == nil) {
			faults[i].Severity = Progressing
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int {
		return cmp.Or(
			cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Count, a.Count),
			strings.Compare(createdAt(b.Pod), createdAt(a.Pod)), strings.Compare(a.Pod.Ref().Name, b.Pod.Ref().Name),
		)
	})
	return faults
}

func createdAt(o object.Object) string { return o.Text("metadata", "creationTimestamp") }

// awaitsVolume is true while a provisioner is at work, which may rightly take minutes.
func awaitsVolume(f Fault) bool {
	return f.Cause == NoNode && strings.Contains(f.Text, "unbound immediate PersistentVolumeClaims")
}

// PodOwner returns what owns an object's Pods: itself, or a Deployment's current ReplicaSet, if that exists.
func (s Related) PodOwner(o object.Object) object.Object {
	if o.Ref().GroupKind() != registry.Deployment {
		return o
	}
	for _, set := range object.ControlledBy(s.ReplicaSets, o) {
		if reflect.DeepEqual(withoutHash(set), withoutHash(o)) {
			return set
		}
	}
	return nil
}

func withoutHash(workload object.Object) object.Object {
	template := object.Object(workload.Map("spec", "template")).Copy()
	delete(template.Map("metadata", "labels"), "pod-template-hash")
	return template
}

func (s Related) podsOf(o object.Object) []object.Object {
	switch o.Ref().GroupKind() {
	case registry.Pod:
		return []object.Object{o}
	case registry.Deployment:
		return object.ControlledBy(s.Pods, object.ControlledBy(s.ReplicaSets, o)...)
	default:
		return object.ControlledBy(s.Pods, o)
	}
}

func isCurrent(pod, o, podOwner object.Object) bool {
	labels := object.Object(pod.Map("metadata", "labels"))
	switch kind := o.Ref().GroupKind(); {
	case hasStaleStatus(o):
		return false
	case kind == registry.Deployment:
		return pod.Controller().Text("uid") == podOwner.UID()
	case kind == registry.StatefulSet:
		return labels.Text("controller-revision-hash") == o.Text("status", "updateRevision")
	case kind == registry.DaemonSet:
		generation := o.Text("metadata", "annotations", "deprecated.daemonset.template.generation")
		return labels.Text("pod-template-generation") == generation
	default:
		return true
	}
}

// WarningsOf returns the Events about objects, the latest last.
func (s Related) WarningsOf(objects ...object.Object) (events []object.Object) {
	for _, event := range s.Warnings {
		uid := event.Text("involvedObject", "uid")
		if slices.ContainsFunc(objects, func(o object.Object) bool { return o != nil && o.UID() == uid }) {
			events = append(events, event)
		}
	}
	object.SortEvents(events)
	return events
}

// fromEvents returns the fault that only the Events with a reason show, and when it last happened.
func (s Related) fromEvents(o object.Object, reason string) (f Fault, at string) {
	for _, event := range s.WarningsOf(o) {
		if event.Text("reason") == reason {
			times := f.Count + max(count(event, "count"), 1)
			f = Fault{Cause: reason, Text: withCause("", event), Severity: Recurring, Count: times}
			at = object.LastSeen(event).UTC().Format(time.RFC3339)
		}
	}
	return f, at
}

// creationFaults are refusals of a Pod, as by a quota.
func (s Related) creationFaults(podOwner object.Object, pods []object.Object) []Fault {
	if failure := Condition(podOwner, "ReplicaFailure"); failure.Text("status") == "True" {
		return []Fault{{Cause: "FailedCreate", Text: withCause("", failure), Severity: Persistent}}
	}
	f, at := s.fromEvents(podOwner, "FailedCreate")
	if f.Count == 0 || slices.ContainsFunc(pods, func(pod object.Object) bool { return createdAt(pod) >= at }) {
		return nil
	}
	return []Fault{f}
}

// withMounts explains a container that never starts because a ConfigMap or a Secret is missing.
func (s Related) withMounts(f Fault) Fault {
	if f.Cause != "ContainerCreating" && f.Cause != "PodInitializing" {
		return f
	}
	mount, _ := s.fromEvents(f.Pod, "FailedMount")
	if !strings.Contains(mount.Text, "not found") && !strings.Contains(mount.Text, "non-existent") {
		return f
	}
	mount.Pod = f.Pod
	return mount
}
