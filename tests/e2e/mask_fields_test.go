package e2e

import (
	"strings"
	"testing"
)

func TestRestartRollbackAndExportHeedMaskFields(t *testing.T) {
	e, hide := setup(t), kw{"mask_fields": "spec.template.spec.containers[*].env[*].value"}
	for _, value := range []string{"first-pw", "second-pw"} {
		e.present(deployment("web", 0, y("env: [{name: LOGIN, value: %s}]", value)))
		e.eventually("its ReplicaSet", func() bool { return strings.Contains(toJSON(e.list("replicasets")), value) })
	}
	exported := as[string](e, e.call("export", "deployment", hide))
	e.startsWith(exported, `# spec.template.spec.containers[name="main"].env[name="LOGIN"].value is left out`)
	for _, shown := range (L{exported, e.call("restart", "deployment", "web", hide), e.call("rollback", "web", hide)}) {
		e.contains(shown, "LOGIN")
		e.lacks(shown, "-pw")
	}
}
