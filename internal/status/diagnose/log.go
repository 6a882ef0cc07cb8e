package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// podSecrets are the Secrets that a Pod could print.
type podSecrets struct {
	job  *redact.Secrets
	read []object.Object
	// whyUnsafe, unless empty, says why some value cannot be hidden.
	whyUnsafe string
}

func learnSecrets(ctx context.Context, c *kube.Client, f ready.Fault) (own podSecrets) {
	own.job = c.Secrets()
	isRequired := map[string]bool{}
	registry.VisitUses(f.Pod, func(used object.Ref, parent map[string]any, _ string) {
		if used.GroupKind() == registry.Secret {
			isRequired[used.Name] = isRequired[used.Name] || parent["optional"] != true
		}
	})
	for _, name := range slices.Sorted(maps.Keys(isRequired)) {
		secret, err := c.Get(ctx, kube.Secrets, kube.Secrets.Ref(f.Pod.Ref().Namespace, name))
		switch {
		case err != nil:
			own.whyUnsafe = fmt.Sprintf("the Secret %s cannot be read", name)
		case f.Started != "" && (secret == nil && isRequired[name] || changedAt(secret) > f.Started):
			own.whyUnsafe = fmt.Sprintf("the Secret %s has changed since", name)
		}
		own.read = append(own.read, secret)
	}
	return own
}

func changedAt(o object.Object) string {
	latest := o.Text("metadata", "creationTimestamp")
	for _, entry := range o.Items("metadata", "managedFields") {
		latest = max(latest, entry.Text("time"))
	}
	return latest
}

// clean hides secrets in text that a container wrote, including values too short to be hidden everywhere.
func (s podSecrets) clean(text string) string {
	text = s.job.Scrub(text)
	for _, secret := range s.read {
		text = s.job.ShortValues(secret, text)
	}
	return text
}

// Cleaner returns a function that hides a Pod's Secrets in the log lines of a container that started at a time. It is
// nil if that cannot be done, and whyUnsafe then gives the reason.
func Cleaner(
	ctx context.Context, c *kube.Client, pod object.Object, started string,
) (clean func(line string) string, whyUnsafe string) {
	own := learnSecrets(ctx, c, ready.Fault{Pod: pod, Started: started})
	if own.whyUnsafe != "" {
		return nil, own.whyUnsafe
	}
	return func(line string) string { return shorten(own.clean(colour.ReplaceAllString(line, ""))) }, ""
}

// quotingReasons are those of the Events that quote a container's output or its command.
var quotingReasons = []string{"Unhealthy", "ProbeWarning", "FailedPostStartHook", "FailedPreStopHook", "Failed"}

// aboutImage tells the Events about a pull from the others whose reason is just "Failed".
var aboutImage = regexp.MustCompile(`^(Failed to pull image |Error: (ErrImagePull|ImagePullBackOff)$)`)

func mayQuote(event object.Object) bool {
	return slices.Contains(quotingReasons, event.Text("reason")) && !aboutImage.MatchString(event.Text("message"))
}

func (s podSecrets) messageOf(event object.Object) string {
	switch message := oneLine(event.Text("message")); {
	case !mayQuote(event):
		return message
	case s.whyUnsafe != "":
		return redact.Hidden
	default:
		return s.clean(message)
	}
}

var colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// These stand in the place of a log, before the reason.
const (
	leftOut    = "Its log is left out, as it may hold values that cannot be hidden: "
	unreadable = "Its log cannot be read: "
)

// logOf returns the end of a container's log, under a heading.
func logOf(ctx context.Context, c *kube.Client, f ready.Fault, own podSecrets) []string {
	if f.Started == "" {
		return nil
	}
	if own.whyUnsafe != "" {
		return []string{leftOut + own.whyUnsafe}
	}
	opts := corev1.PodLogOptions{Container: f.Container, Previous: f.Previous, TailLines: new(int64(maxLog))}
	data, err := c.ReadLogs(ctx, f.Pod.Ref(), opts, maxLogBytes)
	text := strings.TrimRight(string(data), "\n")
	// The kubelet answers this, with a status of 200, if it has removed the container.
	if text == "" || strings.HasPrefix(text, "unable to retrieve container logs") {
		text = strings.TrimSpace(f.TerminationMessage)
	}
	if text == "" && err != nil {
		return []string{unreadable + oneLine(err.Error())}
	}
	lines := []string{"Its log ends:"}
	if f.Previous {
		lines[0] = "The log of its previous run ends:"
	}
	all := slices.Collect(strings.Lines(colour.ReplaceAllString(text, "")))
	for _, line := range all[max(len(all)-maxLog, 0):] {
		lines = append(lines, "  | "+own.clean(strings.TrimRight(line, "\r\n")))
	}
	if len(all) == 0 {
		return nil
	}
	return lines
}

// Subject returns the object that an Event is about.
func Subject(event object.Object) object.Ref {
	get := object.Object(event.Map("involvedObject")).Text
	return object.Ref{APIVersion: get("apiVersion"), Kind: get("kind"), Namespace: get("namespace"), Name: get("name")}
}

// Messages returns the messages of Events. Where one may quote a container of a Pod that still exists, the values of
// the Pod's Secrets are hidden or, if those cannot be read, the whole message.
func Messages(ctx context.Context, c *kube.Client, events []object.Object) []string {
	messages, known := make([]string, len(events)), map[object.Ref]podSecrets{}
	for i, event := range events {
		about := Subject(event)
		own, isKnown := known[about]
		own.job = c.Secrets()
		if !isKnown && about.GroupKind() == registry.Pod && mayQuote(event) {
			pod, err := c.Get(ctx, kube.Pods, about)
			own = learnSecrets(ctx, c, ready.Fault{Pod: pod})
			if err != nil {
				own.whyUnsafe = "its Pod cannot be read"
			}
			known[about] = own
		}
		messages[i] = own.clean(event.Text("message"))
		if own.whyUnsafe != "" && mayQuote(event) {
			messages[i] = redact.Hidden + ", as it may quote a Secret and " + own.whyUnsafe
		}
	}
	return messages
}

// maxWholeLog is how many of a container's last lines Logs returns.
const maxWholeLog = 1000

// Logs returns those of a Pod, or of a Job's Pods, with their Secrets hidden. If there are several, each has a heading.
func Logs(ctx context.Context, c *kube.Client, o object.Object) string {
	pods := []object.Object{o}
	if o.Ref().GroupKind() != registry.Pod {
		pods = Related(ctx, c, o).Pods
	}
	var logs, headed []string
	for _, pod := range pods {
		statuses := slices.Concat(pod.Items("status", "initContainerStatuses"), pod.Items("status", "containerStatuses"))
		for _, status := range statuses {
			f := ready.Fault{Pod: pod, Container: status.Text("name")}
			f.Started = cmp.Or(status.Text("state", "terminated", "startedAt"), status.Text("state", "running", "startedAt"))
			if f.Started != "" {
				log := wholeLog(ctx, c, f)
				logs, headed = append(logs, log), append(headed, fmt.Sprintf("%s, container %s:\n%s", pod.Ref(), f.Container, log))
			}
		}
	}
	if len(logs) == 1 {
		return logs[0]
	}
	return strings.Join(headed, "\n")
}

func wholeLog(ctx context.Context, c *kube.Client, f ready.Fault) string {
	own := learnSecrets(ctx, c, f)
	if own.whyUnsafe != "" {
		return leftOut + own.whyUnsafe
	}
	opts := corev1.PodLogOptions{Container: f.Container, TailLines: new(int64(maxWholeLog))}
	data, err := c.ReadLogs(ctx, f.Pod.Ref(), opts, maxLogBytes)
	if err != nil {
		return unreadable + oneLine(err.Error())
	}
	return own.clean(strings.TrimRight(colour.ReplaceAllString(string(data), ""), "\n"))
}
