package salt

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

// dispatch runs f, and returns all that Salt gets from it.
func dispatch(f Function, arguments python.Map) (result, logged string, err error) {
	f.Name = "example.run"
	request := &rpc.Call{Function: f.Key(), Arguments: Encode(arguments)}
	reply, err := NewHandler(Catalogue{func() []Function { return []Function{f} }})(context.Background(), request,
		func(callback *rpc.Callback) ([]byte, error) {
			logged += string(callback.GetArguments())
			return Encode(nil), nil
		})
	return string(reply.GetValue()), logged, err
}

func TestFunctionThatDeclaresNoEffectRefusesAPreview(t *testing.T) {
	f := Function{Run: func(context.Context, *Call) (any, error) { return nil, errors.New("it ran") }}
	for _, name := range []string{"dry_run", "test"} {
		_, _, err := dispatch(f, python.Map{{Key: name, Value: "True"}})
		testkit.WantError(t, err, "cannot be previewed")
	}
	_, _, err := dispatch(f, python.Map{{Key: "test", Value: false}})
	testkit.WantError(t, err, "it ran")
}

func TestStateResultFollowsFromChangesAndMode(t *testing.T) {
	changes := map[string]any{"a": "b"}
	for _, c := range []struct {
		changes map[string]any
		test    bool
		err     error
		want    string
	}{
		{nil, false, nil, "true"},
		{nil, true, nil, "true"},
		{changes, false, nil, "true"},
		{changes, true, nil, "null"},
		{changes, true, errors.New("denied"), "false"},
	} {
		result, _, err := dispatch(Function{
			Loader: States, Effect: Previewable,
			Run: func(context.Context, *Call) (any, error) { return Outcome{Changes: c.changes}, c.err },
		}, python.Map{{Key: "test", Value: c.test}})
		if err != nil || !strings.Contains(result, `"result":`+c.want) {
			t.Errorf("%+v gave %s, %v", c, result, err)
		}
	}
}

func TestSecretLeavesByNoRoute(t *testing.T) {
	const secret = "hunter2-4711"
	for _, loader := range []Loader{Modules, States} {
		for route, leak := range map[string]func(*Call){
			"error":    func(*Call) {},
			"panic":    func(*Call) { panic(secret) },
			"warning":  func(call *Call) { call.Warn(secret) },
			"progress": func(call *Call) { call.Progress("tag", []string{secret}, map[string]any{"a": []any{secret}}) },
		} {
			all := fmt.Sprint(dispatch(Function{Loader: loader, Run: func(_ context.Context, call *Call) (any, error) {
				call.Job.Secrets.Add(secret)
				leak(call)
				return Outcome{Changes: map[string]any{"diff": []any{secret}}}, errors.New(secret)
			}}, nil))
			if strings.Contains(all, secret) || !strings.Contains(all, "hidden") {
				t.Errorf("the %s of one of the %s gave %s", route, loader, all)
			}
		}
	}
}

func TestResultIsRedactedAsItsFunctionDeclares(t *testing.T) {
	const value = "hunter2-4711"
	reveal := Param[bool]{Name: "reveal", Type: Bool}
	secret := map[string]any{
		"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"name": value},
		"data": map[string]any{"pin": "7"},
	}
	const hiddenSecret = `{"apiVersion":"v1","data":{"pin":"<hidden>"},"kind":"Secret","metadata":{"name":"hunter2-4711"}}`
	for _, c := range []struct {
		redaction Redaction
		reveals   bool
		result    any
		want      string
	}{
		{ByValue, false, python.Map{{Key: value, Value: []string{value}}}, `{"hunter2-4711":["<hidden>"]}`},
		{ByValue, false, []any{secret}, "[" + hiddenSecret + "]"},
		{ByField, false, map[string]any{"a": secret}, `{"a":` + hiddenSecret + "}"},
		{ByField, false, []any{value, redact.Message(value)}, `["hunter2-4711","<hidden>"]`},
		{ByValue, true, value, `"hunter2-4711"`},
		{ShowsSecrets, false, secret, strings.Replace(hiddenSecret, "<hidden>", "7", 1)},
	} {
		got, _, err := dispatch(Function{
			Params: List(reveal), Redaction: c.redaction, ShowsSecretsIf: reveal,
			Run: func(_ context.Context, call *Call) (any, error) {
				call.Job.Secrets.Add(value)
				return c.result, nil
			},
		}, python.Map{reveal.Given(c.reveals)})
		got = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(got)
		if err != nil || got != c.want {
			t.Errorf("%+v gave %s, %v", c, got, err)
		}
	}
}

func TestSecretArgumentIsHiddenBeforeTheHandlerRuns(t *testing.T) {
	name, data := Param[string]{Name: "name", Type: Text}, Param[python.Map]{Name: "data", Type: Mapping, Secret: true}
	_, _, err := dispatch(Function{Params: List(name, data), Run: func(_ context.Context, call *Call) (any, error) {
		return nil, fmt.Errorf("%v", data.Of(call))
	}}, python.Map{name.Given("postgres"),
		data.Given(python.Map{{Key: "user", Value: "postgres"}, {Key: "key", Value: "hunter2"}})})
	testkit.WantError(t, err, "{user postgres} {key <hidden>}")
}
