package resource

import (
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func parseJSON(t *testing.T, text string) (config, error) {
	t.Helper()
	block, err := salt.Decode([]byte(text))
	testkit.Must(t, err)
	return parseConfig(block.(python.Map), "minion1")
}

func TestSlipInPillarIsRefusedRatherThanIgnored(t *testing.T) {
	for block, want := range map[string]string{
		`{"namespace": "shop"}`:                            "did you mean 'namespaces'",
		`{"namespaces": ["shop", ""]}`:                     "'' is none",
		`{"namespaces": "shop,default"}`:                   "'shop,default' is none",
		`{"namespaces": null}`:                             "'namespaces' must not be None",
		`{"managed_by": "minion*"}`:                        "must be one minion's exact ID",
		`{"only": "web"}`:                                  "'only' is not supported",
		`{"kinds": "pod, node"}`:                           "'pod, node' is not a kind",
		`{"managed_by": null}`:                             "'managed_by' must not be None",
		`{"cluster": ""}`:                                  "'cluster' must not be empty",
		`{"id_prefix": "eu/"}`:                             "'id_prefix' must be made of",
		`{"label_selector": {"app": "web"}}`:               "must be text such as app=web",
		`{"label_selector": "app=a b"}`:                    "'label_selector' is malformed",
		`{"label_selector": null}`:                         "'label_selector' must not be None",
		`{"label_selector": ""}`:                           "'label_selector' must not be empty",
		`{"label_selector": " "}`:                          "'label_selector' must not be empty",
		`{"label_selector": "None"}`:                       "'label_selector' must not be None",
		`{"kinds": null}`:                                  "'kinds' must not be None",
		`{"concurrency": 0}`:                               "'concurrency' must be at least 1",
		`{"resources": ["pod:shop/x"]}`:                    "item 1: must be a map",
		`{"resources": [{"kind": "pod", "name": "x"}]}`:    "a pod needs its 'namespace'",
		`{"resources": [{"kind": "widget", "name": "x"}]}`: "give a custom kind with its group",
	} {
		_, err := parseJSON(t, block)
		testkit.WantError(t, err, want)
	}
}

func TestEmptyListDoesNotMeanAll(t *testing.T) {
	for _, block := range []string{`{"namespaces": []}`, `{"kinds": []}`, `{"resources": []}`, `{"resources": null}`} {
		c, err := parseJSON(t, block)
		testkit.Must(t, err)
		if len(c.namespaces) != 0 && len(c.kinds) != 0 {
			t.Errorf("%s looks for %v in %q", block, c.kinds, c.namespaces)
		}
	}
}

func TestKindHasOneNameHoweverItIsSpelt(t *testing.T) {
	for text, want := range map[string]string{
		"Pods": "pod", "sts": "statefulset", "deployments.apps": "deployment", "PersistentVolumeClaim": "persistent_volume_claim",
		"Service.serving.knative.dev": "service.serving.knative.dev", "TLSRoute": "tls_route", "S3Bucket.example.com": "s3_bucket.example.com",
	} {
		if k, err := parseKind(text); err != nil || k.String() != want {
			t.Errorf("%s gave %s, %v; want %s", text, k, err, want)
		}
	}
}

func TestPrefixEndsInASeparator(t *testing.T) {
	for text, want := range map[string]string{"eu": "eu:", "eu:": "eu:", "eu-": "eu-"} {
		if got, err := prefix(text); got != want {
			t.Errorf("%s gave %v, %v; want %s", text, got, err, want)
		}
	}
}
