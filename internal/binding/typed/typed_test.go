package typed

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

// quietHost is enough for input that holds only text. What needs Python is tested in real Salt.
type quietHost struct{ Host }

func (quietHost) Str(value any) (string, error) { return fmt.Sprint(value), nil }

func converted(t *testing.T, kind, spec string) (object.Object, error) {
	documents, err := manifest.Parse("test", "spec: "+spec)
	testkit.Must(t, err)
	return Input{Row: registry.Find(kind), Document: documents[0].Fields()}.Object(quietHost{})
}

func TestFieldsAreRenamedAndUsersKeysAreNot(t *testing.T) {
	for _, c := range []struct{ kind, given, want string }{
		{"svc", "{cluster_ip: None, external_i_ps: [a], ports: ['80', {target_port: web}]}", "{clusterIP: None, externalIPs: [a], ports: [{port: 80}, {targetPort: web}]}"},
		{"svc", "{selector: {cluster_ip: a}, not_a_field: {target_port: 1}, type: null}", "{selector: {cluster_ip: a}, not_a_field: {target_port: 1}}"},
		{"netpol", "{ingress: [{_from: [{ip_block: {_except: [a]}}]}]}", "{ingress: [{from: [{ipBlock: {except: [a]}}]}]}"},
		{"pod", "{volumes: [{empty_dir: {size_limit: 0.5}}], host_pid: 'yes'}", "{volumes: [{emptyDir: {sizeLimit: 500m}}], hostPID: true}"},
		{"pod", "{containers: [{env: [{name: a_b, value: 80}]}]}", "{containers: [{env: [{name: a_b, value: '80'}]}]}"},
		{
			"crd",
			"{versions: [{schema: {open_apiv3_schema: {properties: {min_items: {items: {min_items: 1, default: {min_items: null}}}}}}}]}",
			"{versions: [{schema: {openAPIV3Schema: {properties: {min_items: {items: {minItems: 1, default: {min_items: null}}}}}}}]}",
		},
	} {
		got, err := converted(t, c.kind, c.given)
		if want := testkit.Object(t, "spec: "+c.want); err != nil || !reflect.DeepEqual(got["spec"], want["spec"]) {
			t.Errorf("%s gave %v, %v", c.given, got["spec"], err)
		}
	}
}

func TestMisshapenFieldIsNamedWithoutItsValue(t *testing.T) {
	for given, want := range map[string]string{
		"{containers: hunter2}":                    "spec.containers must be a list",
		"{node_selector: hunter2}":                 "spec.nodeSelector must be a map",
		"{priority: hunter2}":                      "spec.priority must be a whole number",
		"{overhead: {cpu: hunter2}}":               "spec.overhead.cpu must be a quantity",
		"{node_name: hunter2, nodeName: hunter2x}": "spec.nodeName is given twice",
	} {
		_, err := converted(t, "pod", given)
		testkit.WantError(t, err, want)
		if strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%v quotes the value", err)
		}
	}
}

func TestNoTwoFieldsOfAnyKindFoldToOneName(t *testing.T) {
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(of reflect.Type) {
		for of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice || of.Kind() == reflect.Map {
			of = of.Elem()
		}
		if of.Kind() != reflect.Struct || seen[of] {
			return
		}
		seen[of] = true
		for f := range of.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			if found := member(of, name).name; name != "" && name != "-" && found != name {
				t.Errorf("%s.%s would be sent as %s", of, name, found)
			}
			visit(f.Type)
		}
	}
	for _, row := range registry.Typed() {
		visit(row.Type)
	}
}
