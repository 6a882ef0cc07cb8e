package modules

import (
	"cmp"
	"context"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/fields"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/diagnose"
)

var (
	eventKind = salt.Optional("kind", salt.Name, "Only those about objects of this kind.")
	eventName = salt.Optional("name", salt.Name, "Only those about objects of this name.")
	eventType = salt.Optional("type", salt.OneOf("Normal", "Warning"), "Only the `Normal` or the `Warning` ones.")
)

var events = salt.Function{
	Name:      "kubernetes.events",
	Doc:       "Return the Events of an object or a namespace, the oldest first.",
	Example:   "salt '*' kubernetes.events pod web-0 namespace=shop",
	Params:    salt.List(eventKind, eventName, param.InNamespace, everyNamespace, eventType, param.AnyAPIVersion),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run:       binding.Connected(runEvents),
}

func runEvents(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	opts := kube.ListOptions{Namespace: scopeOf(call)}
	terms := fields.Set{"involvedObject.name": eventName.Of(call), "type": eventType.Of(call)}
	var resource kube.Resource
	if eventKind.IsSet(call) {
		var err error
		if resource, err = c.FindKind(ctx, eventKind.Of(call), param.AnyAPIVersion.Of(call)); err != nil {
			return nil, err
		}
		terms["involvedObject.kind"], opts.Namespace = resource.Kind, resource.Ref(opts.Namespace, "").Namespace
	}
	maps.DeleteFunc(terms, func(_, value string) bool { return value == "" })
	opts.FieldSelector = fields.SelectorFromSet(terms).String()
	all, err := c.List(ctx, diagnose.Events, opts)
	if err != nil {
		return nil, kube.ExplainList(diagnose.Events, err)
	}
	object.SortEvents(all)
	messages, described := diagnose.Messages(ctx, c, all), []any{}
	for i, event := range all {
		about := diagnose.Subject(event)
		if eventKind.IsSet(call) && about.APIVersion != "" && about.GroupKind().Group != resource.Group() {
			continue
		}
		described = append(described, python.Dict(
			"time", object.LastSeen(event).UTC().Format(time.RFC3339), "type", event.Text("type"),
			"reason", event.Text("reason"), "object", about.String(), "message", redact.Message(messages[i]),
			"count", cmp.Or(event.Get("series", "count"), event["count"], any(int64(1))),
		))
	}
	return described, nil
}
