package ready

import (
	"errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Expires reports a Job that its time to live removes when it has ended, together with its outcome.
func Expires(o object.Object) bool {
	return o.Get("spec", "ttlSecondsAfterFinished") != nil && o.Ref().GroupKind() == registry.Job
}

// The errors of a Job that has expired, and is not known to have succeeded.
var (
	ErrFailedAndExpired = errors.New("it failed, and its time to live has removed it; change it, or set retry_failed: true to run it again")
	ErrOutcomeUnknown   = errors.New("its outcome is unknown, since its time to live has removed it before any run saw it end; " +
		"change or drop it, or set retry_failed: true to run it again")
)

// Completed returns a Job as it must have been when it completed, for one that went before that was seen.
func Completed(job object.Object) object.Object {
	job = job.Copy()
	job["status"] = map[string]any{"conditions": []any{map[string]any{"type": "Complete", "status": "True"}}}
	return job
}
