package diagnose

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// Subject returns the object that an Event is about.
func Subject(event object.Object) object.Ref {
	get := object.Object(event.Map("involvedObject")).Text
	return object.Ref{APIVersion: get("apiVersion"), Kind: get("kind"), Namespace: get("namespace"), Name: get("name")}
}

// Messages returns the messages of Events. Where one may quote a container of a Pod that still exists, the values of
// the Pod's Secrets are hidden or, if those cannot be read, the whole message.
func (d Diagnoser) Messages(ctx context.Context, events []object.Object) []string {
	messages, known := make([]string, len(events)), map[object.Ref]podSecrets{}
	for i, event := range events {
		about := Subject(event)
		own, isKnown := known[about]
		own.job = d.Client.Secrets()
		if !isKnown && about.GroupKind() == registry.Pod && mayQuote(event) {
			pod, err := d.Client.Get(ctx, kube.Pods, about)
			own = d.learnSecrets(ctx, ready.Fault{Pod: pod})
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
