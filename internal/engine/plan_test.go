package engine

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestPlanCanBePrintedComparedAndExecuted(t *testing.T) {
	e, name := on(connect(t)), "plan-"+rand.String(8)
	planOf := func(setting, password string) Plan {
		text := fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {a: %s}}\n---\n"+
			"{apiVersion: v1, kind: Secret, metadata: {name: %[1]s}, stringData: {a: %[3]s}}", name, setting, password)
		plan, err := e.Plan(t.Context(), parse(t, text), options("default", owner.Default))
		testkit.Must(t, err)
		return plan
	}
	creation := planOf("one", "first-password")
	if want := fmt.Sprintf("create ConfigMap default/%s\ncreate Secret default/%[1]s\n", name); creation.String() != want {
		t.Errorf("got %q, want %q", creation, want)
	}
	if !creation.Equal(planOf("one", "first-password")) {
		t.Error("a plan has written something, or the same plan twice is not equal")
	}

	changes, err := creation.Execute(t.Context(), nil)
	testkit.Must(t, err)
	if !changes[0].Done || !changes[1].Done || creation.Changes[0].Done || !creation.HasWork() {
		t.Errorf("want the changes done and the plan as it was, got %+v and %+v", changes, creation.Changes)
	}
	if converged := planOf("one", "first-password"); converged.HasWork() || converged.String() != "" {
		t.Errorf("after its execution the plan is still %q", converged)
	}

	update, other := planOf("two", "second-password"), planOf("two", "third-password")
	if text := update.String(); !strings.Contains(text, "~ data.a: one -> two") || strings.Contains(text, "password") {
		t.Errorf("want the diff with the Secret hidden, got %q", text)
	}
	if update.String() != other.String() || update.Equal(other) {
		t.Error("two plans that differ only in a hidden value must print alike, and not be equal")
	}
}

func TestPlanOfDryRunClientWritesNothing(t *testing.T) {
	c, opts := connect(t), options("default", owner.Default)
	objects := parse(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: dry-"+rand.String(8)+"}}")
	plan, err := on(c.DryRun()).Plan(t.Context(), objects, opts)
	testkit.Must(t, err)
	changes, err := plan.Execute(t.Context(), nil)
	testkit.Must(t, err)
	found, err := on(c).Find(t.Context(), objects, "default")
	testkit.Must(t, err)
	if changes[0].Action != Create || changes[0].Done || found[0].Live != nil {
		t.Errorf("got %+v, and the cluster has %v", changes[0], found[0].Live)
	}
}
