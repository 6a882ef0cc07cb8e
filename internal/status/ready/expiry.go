package ready

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Expires reports a Job that its time to live removes when it has ended, together with its outcome.
func Expires(o object.Object) bool {
	return o.Get("spec", "ttlSecondsAfterFinished") != nil && o.Ref().GroupKind() == registry.Job
}

// Completed returns a Job as it must have been when it completed, for one that went before that was seen.
func Completed(job object.Object) object.Object {
	job = job.Copy()
	job["status"] = map[string]any{"conditions": []any{map[string]any{"type": "Complete", "status": "True"}}}
	return job
}
