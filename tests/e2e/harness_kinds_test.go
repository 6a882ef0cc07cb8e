package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// A typedKind has functions and states of its own. tests/fixtures/kinds.yaml describes the fields.
type typedKind struct {
	name, pointer string
	values        L
	template      M
}

var typedKinds = sync.OnceValue(func() map[string]typedKind {
	text, err := os.ReadFile("../fixtures/kinds.yaml")
	check(err)
	kinds := map[string]typedKind{}
	for name, item := range y(string(text)) {
		fields := item.(M)
		kinds[name] = typedKind{name, fields.Text("pointer"), fields.List("values"), fields.Map("arguments")}
	}
	return kinds
})

// wordIn returns the word of a test that has made a namespace, which a Namespace cannot reuse.
func (k typedKind) wordIn(namespace string) string {
	if k.name == "namespace" {
		return namespace + "-made"
	}
	return namespace
}

// arguments returns those of the kind's present state.
func (k typedKind) arguments(namespace string, value any) kw {
	filled := strings.NewReplacer("<word>", k.wordIn(namespace), `"<value>"`, toJSON(value)).Replace(toJSON(k.template))
	return merged(kw{"namespace": omit}, kw(fromJSON([]byte(filled)).(M)))
}

func (k typedKind) address(namespace string) kw {
	all := k.arguments(namespace, nil)
	return kw{"name": all["name"], "namespace": all["namespace"]}
}

// plural returns the name of the function that lists the kind's objects.
func (k typedKind) plural() string {
	if stem, found := strings.CutSuffix(k.name, "cy"); found {
		return stem + "cies"
	}
	if strings.HasSuffix(k.name, "s") {
		return k.name + "es"
	}
	return k.name + "s"
}

// resource returns a word for env.get.
func (k typedKind) resource() string {
	word := strings.ReplaceAll(k.name, "_", "")
	if strings.HasPrefix(word, "gateway") || word == "httproute" || word == "referencegrant" {
		return word + ".gateway.networking.k8s.io"
	}
	return word
}

func (k typedKind) valueIn(fields any) any {
	steps := strings.Split(k.pointer, "/")
	return at(fields, steps[1], steps[2:]...)
}

var gatewayAPI sync.Once

// needsGatewayAPI installs its CRDs, from the Go module.
func (e *env) needsGatewayAPI() {
	gatewayAPI.Do(func() {
		module, err := exec.Command("go", "mod", "download", "-json", "sigs.k8s.io/gateway-api").Output()
		e.must(err)
		folder := filepath.Join(fromJSON(module).(M).Text("Dir"), "config/crd/standard")
		for _, plural := range []string{"gatewayclasses", "gateways", "httproutes", "referencegrants"} {
			text, err := os.ReadFile(filepath.Join(folder, "gateway.networking.k8s.io_"+plural+".yaml"))
			e.must(err)
			e.applyAs("kubectl", y(string(text)))
			e.pathOf(plural+".gateway.networking.k8s.io", "") // which waits until it is served
		}
	})
}
