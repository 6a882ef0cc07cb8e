package chart

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestNumbersKeepTheirTypesOnBothWires(t *testing.T) {
	plain := map[string]any{
		"whole": int64(3), "float": 3.0, "zero": 0.0, "large": int64(math.MaxInt64), "huge": 1e300, "text": "3e+00",
		"null": nil, "list": []any{int64(-12345678), -12345678.0, map[string]any{"a": 0.1}, []any{}, map[string]any{}},
	}
	given, want := TypedValues{"below": common.Values(plain)}, TypedValues{"below": plain}
	var source Options
	var release releaseOptions
	for sent, received := range map[any]any{&Options{Values: given}: &source, &releaseOptions{Values: given}: &release} {
		data, err := json.Marshal(sent)
		testkit.Must(t, err)
		testkit.Must(t, json.Unmarshal(data, received))
	}
	if !reflect.DeepEqual(source.Values, want) || !reflect.DeepEqual(release.Values, want) {
		t.Errorf("got %#v and %#v", source.Values, release.Values)
	}
}
