package modules

// The signatures of saltext-kubernetes, which callers with positional arguments
// rely on, by verb and then by kind. A kind that is not listed has the usual one.

const (
	fromFile = " source template saltenv template_context"
	waiting  = " wait timeout"
)

const createLayout = "name namespace metadata spec" + fromFile + " dry_run"

var createLayouts = map[string]string{
	"configmap":    "name namespace! data!" + fromFile + " dry_run" + waiting + " append_hash",
	"daemonset":    createLayout + waiting,
	"deployment":   "name namespace! metadata! spec!" + fromFile + " dry_run" + waiting,
	"job":          createLayout + " wait_for_completion timeout",
	"namespace":    "name metadata" + fromFile + " dry_run",
	"pod":          "name namespace! metadata! spec!" + fromFile + waiting,
	"replicaset":   createLayout + waiting,
	"secret":       "name namespace data" + fromFile + " secret_type metadata dry_run" + waiting + " append_hash",
	"service":      "name namespace! metadata! spec!" + fromFile + " dry_run" + waiting,
	"statefulset":  createLayout + waiting,
	"storageclass": createLayout + waiting,
}

const (
	replaceLayout = "name namespace metadata spec" + fromFile
	lateNamespace = " source template saltenv namespace template_context"
	specFirst     = "name namespace! spec! metadata" + fromFile + waiting
)

var replaceLayouts = map[string]string{
	"configmap":                  "name data!" + lateNamespace + waiting,
	"custom_resource_definition": replaceLayout + " dry_run",
	"daemonset":                  specFirst,
	"deployment":                 "name metadata! spec!" + lateNamespace + waiting,
	"limit_range":                replaceLayout + " dry_run",
	"network_policy":             replaceLayout + " dry_run",
	"priority_class":             replaceLayout + " dry_run",
	"replicaset":                 specFirst,
	"resource_quota":             replaceLayout + " dry_run",
	"secret":                     "name data!" + lateNamespace + " secret_type metadata" + waiting,
	"service":                    "name old_service! metadata! spec!" + lateNamespace + waiting,
	"statefulset":                specFirst,
	"storageclass":               specFirst,
}

const (
	patchLayout  = "name namespace patch" + fromFile + " dry_run"
	patchAndWait = "name namespace! patch" + fromFile + " dry_run" + waiting
)

var patchLayouts = map[string]string{
	"configmap": patchAndWait, "daemonset": patchAndWait, "deployment": patchAndWait, "replicaset": patchAndWait,
	"service": patchAndWait, "statefulset": patchAndWait, "storageclass": patchAndWait,
	"secret": "name namespace! patch" + fromFile + " secret_type dry_run" + waiting,
}

const deleteLayout = "name namespace" + waiting

var deleteLayouts = map[string]string{"job": "name namespace propagation_policy" + waiting}
