package diagnose

import (
	"context"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Subject returns the object that an Event is about.
func Subject(event object.Object) object.Ref {
	about := object.Object(event.Map("involvedObject"))
	return object.Ref{APIVersion: about.Text("apiVersion"), Kind: about.Text("kind"), Namespace: about.Text("namespace"), Name: about.Text("name")}
}

// Messages returns those of Events. Where one may quote a container, its Pod's Secrets are hidden, if they can still be read.
func (d Doctor) Messages(ctx context.Context, events []object.Object) []string {
	messages, known := make([]string, len(events)), map[object.Ref]podSecrets{}
	for i, event := range events {
		about := Subject(event)
		own, isKnown := known[about]
		if own.job = d.Secrets; !isKnown && about.GroupKind() == registry.Pod && slices.Contains(quotingReasons, event.Text("reason")) {
			pod, _ := d.Client.Get(ctx, cluster.Pods, about) // without it, nothing more is known
			own = d.learnSecrets(ctx, ready.Fault{Pod: pod})
			known[about] = own
		}
		messages[i] = own.clean(event.Text("message"))
	}
	return messages
}
