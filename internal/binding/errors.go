package binding

import (
	"errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Explain words the error, if any, of a step that sent o, with the hints of its kind.
func Explain(o object.Object, step string, err error, secrets *redact.Secrets) error {
	if err == nil {
		return nil
	}
	message := kube.Explain(o.Ref(), step, err).Error()
	if status, _ := kube.Status(err); status.Details != nil {
		for _, hint := range registry.For(o.Ref().GroupKind()).Hints {
			for _, cause := range status.Details.Causes {
				if cause.Field == hint.Field && cause.Type == hint.Cause {
					message += "\n" + hint.Text
					break
				}
			}
		}
	}
	return errors.New(secrets.ShortValues(o, message))
}
