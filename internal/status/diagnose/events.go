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
	about := object.Object(event.Map("involvedObject"))
	return object.Ref{APIVersion: about.Text("apiVersion"), Kind: about.Text("kind"), Namespace: about.Text("namespace"), Name: about.Text("name")}
}

// Messages returns those of Events. Where one may quote a container of a Pod that still exists,
// the Pod's Secrets are hidden or, if they cannot be read, all of it.
func (d Diagnoser) Messages(ctx context.Context, events []object.Object) []string {
	messages, known := make([]string, len(events)), map[object.Ref]podSecrets{}
	for i, event := range events {
		about := Subject(event)
		own, isKnown := known[about]
		if own.job = d.Client.Secrets(); !isKnown && about.GroupKind() == registry.Pod && mayQuote(event) {
			pod, err := d.Client.Get(ctx, kube.Pods, about)
			if own = d.learnSecrets(ctx, ready.Fault{Pod: pod}); err != nil {
				own.doubt = "its Pod cannot be read"
			}
			known[about] = own
		}
		if messages[i] = own.clean(event.Text("message")); own.doubt != "" && mayQuote(event) {
			messages[i] = redact.Hidden + ", as it may quote a Secret and " + own.doubt
		}
	}
	return messages
}
