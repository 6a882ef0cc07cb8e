package ready

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A Related is what surrounds an object in its namespace. It may hold more, or lack what cannot be read.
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

// Faults returns those of an object's Pods, the worst first. A Pod of an earlier
// spec is on its way out, so whatever is wrong with it is only Passing.
func (s Related) Faults(o object.Object) []Fault {
	if !RunsPods(o.Ref()) {
		return nil
	}
	isJob, maker := o.Ref().GroupKind() == registry.Job, s.Maker(o)
	pods := s.podsOf(o)
	faults := s.creationFaults(maker, pods)
	for _, pod := range pods {
		if pod.Terminating() && !isJob || IsTrue(pod, "Ready") || pod.Text("status", "phase") == "Succeeded" {
			continue
		}
		f := s.withMounts(podFault(pod))
		// A Job has its own limit for retries, and a Pod that has ended is made up for.
		isRetry := f.Cause == Crash && isJob || pod.Text("status", "phase") == "Failed"
		isOld := !isCurrent(pod, o, maker)
		if isRetry || isOld || awaitsVolume(f) {
			f.Outlook = Passing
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
			faults[i].Outlook = Passing
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int {
		return cmp.Or(
			cmp.Compare(b.Outlook, a.Outlook), cmp.Compare(b.Count, a.Count),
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

// Maker returns what makes an object's Pods: itself, or a Deployment's current ReplicaSet, if that exists.
func (s Related) Maker(o object.Object) object.Object {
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
	maps.DeleteFunc(template.Map("metadata", "labels"), func(key string, _ any) bool { return key == "pod-template-hash" })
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

func isCurrent(pod, o, maker object.Object) bool {
	labels := object.Object(pod.Map("metadata", "labels"))
	switch kind := o.Ref().GroupKind(); {
	case isStale(o, o.Map("status")):
		return false
	case kind == registry.Deployment:
		return pod.Controller().Text("uid") == maker.UID()
	case kind == registry.StatefulSet:
		return labels.Text("controller-revision-hash") == o.Text("status", "updateRevision")
	case kind == registry.DaemonSet:
		return labels.Text("pod-template-generation") == o.Text("metadata", "annotations", "deprecated.daemonset.template.generation")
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
	slices.SortStableFunc(events, func(a, b object.Object) int { return strings.Compare(happenedAt(a), happenedAt(b)) })
	return events
}

func happenedAt(event object.Object) string {
	return cmp.Or(event.Text("lastTimestamp"), event.Text("series", "lastObservedTime"), event.Text("eventTime"))
}

// fromEvents returns the fault that only the Events with a reason show, and when it last happened.
func (s Related) fromEvents(o object.Object, reason string) (f Fault, at string) {
	for _, event := range s.WarningsOf(o) {
		if event.Text("reason") == reason {
			f = Fault{Cause: reason, Text: withCause("", event), Outlook: Recurring, Count: f.Count + max(count(event, "count"), 1)}
			at = happenedAt(event)
		}
	}
	return f, at
}

// creationFaults are refusals of a Pod, as by a quota.
func (s Related) creationFaults(maker object.Object, pods []object.Object) []Fault {
	if IsTrue(maker, "ReplicaFailure") {
		return []Fault{{Cause: "FailedCreate", Text: withCause("", Condition(maker, "ReplicaFailure")), Outlook: Standing}}
	}
	f, at := s.fromEvents(maker, "FailedCreate")
	if f.Count == 0 || slices.ContainsFunc(pods, func(pod object.Object) bool { return createdAt(pod) >= at }) {
		return nil
	}
	return []Fault{f}
}

// withMounts explains a container that never starts for want of a ConfigMap or a Secret.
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
