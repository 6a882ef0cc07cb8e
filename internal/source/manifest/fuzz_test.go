package manifest

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func FuzzWhatIsReadIsReadTheSameFromItsJSON(f *testing.F) {
	f.Add("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, labels: {v: 1.10}}\ndata:\n  k: |\n    text\n---\n# none\n")
	f.Add(`{"kind": "PodList", "apiVersion": "v1", "items": [{"metadata": {"name": "a"}, "spec": {"n": [1, 2.5, null]}}]} {}`)
	f.Add("a: &a {b: 0x1F, c: yes}\nd: {<<: [*a], e: !!binary aGk=}\n")
	f.Fuzz(func(t *testing.T, text string) {
		text, err := Text("f", []byte(text))
		if err != nil {
			return
		}
		_, saltErr := ParseAsSalt("f", text, func(string) {})
		documents, err := Parse("f", text)
		for _, err := range []error{err, saltErr} {
			if err != nil && !strings.HasPrefix(err.Error(), "f") {
				t.Fatalf("%q does not name its file", err)
			}
		}
		for _, document := range documents {
			data, err := json.Marshal(document.Object())
			testkit.Must(t, err)
			again, err := Parse("f", string(data))
			if isList := strings.HasSuffix(document.Object().Ref().Kind, "List"); !isList && err == nil && !reflect.DeepEqual(again[0].Object(), document.Object()) {
				t.Fatalf("%v became %v", document.Object(), again[0].Object())
			}
		}
	})
}
