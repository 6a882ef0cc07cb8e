// Package diagnose says in a few lines why an object is not ready, or not gone. It only reads, and leaves out whatever
// it is not allowed to read. It knows nothing of Salt.
package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// These keep a diagnosis to about 15 lines.
const (
	maxCauses = 2
	maxEvents = 3
	maxLog    = 6
	maxWidth  = 300
)

const maxLogBytes = 32 << 20

// The resources of a ready.Related, besides Pods.
var (
	Events      = kube.Resource{APIVersion: "v1", Kind: "Event", Plural: "events", Namespaced: true}
	ReplicaSets = kube.ResourceOf(registry.For(registry.ReplicaSet))
)

// OnlyWarnings is a field selector for Events.
const OnlyWarnings = "type=Warning"

// Related reads an object's Pods and ReplicaSets, and the Warning events of its namespace.
func Related(ctx context.Context, c *kube.Client, o object.Object) (related ready.Related) {
	var reads errgroup.Group
	read := func(into *[]object.Object, r kube.Resource, opts kube.ListOptions) {
		reads.Go(func() (err error) { *into, err = c.List(ctx, r, opts); return err })
	}
	ref := o.Ref()
	events := kube.ListOptions{Namespace: ref.Namespace, FieldSelector: OnlyWarnings}
	if ref.Namespace == "" {
		events.Namespace = metav1.NamespaceDefault // where those of cluster-scoped objects go
	}
	read(&related.Warnings, Events, events)
	if own := kube.SelectorOf(o); ready.RunsPods(ref) && ref.GroupKind() != registry.Pod {
		read(&related.Pods, kube.Pods, own)
		if ref.GroupKind() == registry.Deployment {
			read(&related.ReplicaSets, ReplicaSets, own)
		}
	}
	_ = reads.Wait() // what cannot be read is left out
	return related
}

// NotReady describes the faults, the worst first and with its log, and then the object's Warning events.
func NotReady(
	ctx context.Context, c *kube.Client, o object.Object, related ready.Related, faults []ready.Fault,
) []string {
	lines := Causes(faults)
	var pod object.Object
	own := podSecrets{job: c.Secrets()}
	if len(faults) > 0 {
		pod = faults[0].Pod
		own = learnSecrets(ctx, c, faults[0])
		lines = slices.Insert(lines, 1, logOf(ctx, c, faults[0], own)...)
	}
	events := related.WarningsOf(o, related.PodOwner(o), pod)
	lines = append(lines, own.eventLines(events, strings.Join(lines, "\n"))...)
	for i, line := range lines {
		lines[i] = shorten(c.Secrets().Scrub(line))
	}
	return lines
}

// Causes has a line for each of the first few causes, however many Pods share it.
func Causes(faults []ready.Fault) (lines []string) {
	for len(faults) > 0 && len(lines) < maxCauses && (lines == nil || faults[0].Severity > ready.Progressing) {
		first, before := faults[0], len(faults)
		isSame := func(f ready.Fault) bool { return f.Cause == first.Cause && f.Container == first.Container }
		faults = slices.DeleteFunc(slices.Clone(faults), isSame)
		lines = append(lines, describePod(first, before-len(faults)-1)+": "+oneLine(first.Text))
	}
	return lines
}

func describePod(f ready.Fault, others int) string {
	if f.Pod == nil {
		return "A Pod cannot be made"
	}
	text := "Pod " + f.Pod.Ref().Name
	if others > 0 {
		text += fmt.Sprintf(" and %d more", others)
	}
	if f.Container != "" {
		text += ", container " + f.Container
	}
	return text
}

// eventLines gives the latest event of each reason that the text so far does not mention.
func (s podSecrets) eventLines(events []object.Object, soFar string) (lines []string) {
	for _, event := range slices.Backward(events) {
		// The kubelet puts "Error: " before what it says in a container's status too.
		message, reason := s.messageOf(event), " "+event.Text("reason")+":"
		cause := strings.TrimPrefix(message, "Error: ")
		// These would hide the event that says why a pull has failed, which an older kubelet leaves out of the status.
		isBare := cause == "ErrImagePull" || cause == "ImagePullBackOff"
		if isBare || strings.Contains(soFar, reason) || strings.Contains(soFar, cause) || len(lines) == maxEvents {
			continue
		}
		soFar += reason
		times := ""
		if count, _ := event.Get("count").(int64); count > 1 {
			times = fmt.Sprintf(" (%d times)", count)
		}
		lines = slices.Insert(lines, 0, fmt.Sprintf("Warning %s%s: %s", event.Text("reason"), times, message))
	}
	return lines
}

func oneLine(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\n", " ") }

// shorten keeps both ends, since an error has its cause last. It also drops what would move a terminal's cursor.
func shorten(line string) string {
	runes := slices.DeleteFunc([]rune(line), func(r rune) bool { return r < ' ' && r != '\t' })
	if len(runes) > maxWidth {
		return string(runes[:maxWidth/2]) + " ... " + string(runes[len(runes)-maxWidth/2:])
	}
	return string(runes)
}
