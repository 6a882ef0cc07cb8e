package e2e

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	appLabel      = "applyset.kubernetes.io/part-of"
	deployJobKind = "batch/v1/Job"
)

// Arguments of a deploy.
var (
	withPruneData = kw{"prune_data": true}
	withTakeOver  = kw{"take_over": true}
	withRollback  = kw{"rollback_on_failure": true}
	withRetry     = kw{"retry_failed": true}
	withoutWait   = kw{"wait": false}
)

func withValues(text string) kw { return kw{"values": y(text)} }

var (
	mapA, mapB, mapOne = configMap("a"), configMap("b"), configMap("one")
	// webOfMapOne takes its environment from the ConfigMap "one".
	webOfMapOne = deployment("web", 0, y("envFrom: [{configMapRef: {name: one}}]"))
)

// mapOneWith is the ConfigMap "one", with a value for "key".
func mapOneWith(value string) M { return configMap("one", "key", value) }

// kappAnnotated adds annotations of kapp, given as keys without their prefix, and values.
func kappAnnotated(o M, keysAndValues ...string) M {
	for pair := range slices.Chunk(keysAndValues, 2) {
		o = annotated(o, "kapp.k14s.io/"+pair[0], pair[1])
	}
	return o
}

func kappConfig(text string) M {
	return merged(y("{apiVersion: kapp.k14s.io/v1alpha1, kind: Config}"), y(text))
}

// dataClaim is never bound, and is not waited for.
func dataClaim(name string) M {
	spec := y("spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}")
	return kappAnnotated(object("v1", "PersistentVolumeClaim", name, spec), "disable-wait", "")
}

// dataNoise is text that does not compress.
func dataNoise(bytes int) string {
	data := make([]byte, bytes)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return base64.StdEncoding.EncodeToString(data)
}

// chartSettings is the template "settings" that a chart has by default.
const chartSettings = `
	apiVersion: v1
	kind: ConfigMap
	metadata:
	  name: {{ .Release.Name }}-{{ .Chart.Name }}
	  annotations:
	    {{- with .Values.annotations }}{{ toYaml . | nindent 4 }}{{ end }}
	data:
	  greeting: {{ .Values.greeting | quote }}
	  values: {{ toJson .Values | quote }}
	  version: {{ .Chart.Version | quote }}
	`

// chartPassword is random at first, and kept afterwards, as in many public charts.
const chartPassword = `
	{{- $name := printf "%s-login" .Release.Name }}
	{{- $old := lookup "v1" "Secret" .Release.Namespace $name }}
	apiVersion: v1
	kind: Secret
	metadata:
	  name: {{ $name }}
	data:
	  password: {{ if $old }}{{ $old.data.password }}{{ else }}{{ randAlphaNum 20 | b64enc }}{{ end }}
	`

// writeChart puts the chart "web" on the file server, and returns its address.
// A key of content is a file's path if it has a dot, and else the name of a template.
// A value is text, an object, or nil to remove the file. An object adds to the default Chart.yaml and values.yaml.
func (e *env) writeChart(directory string, content M) string {
	defaults := M{
		"Chart.yaml":  y("{apiVersion: v2, name: web, version: 1.0.0}"),
		"values.yaml": y("greeting: hello"),
		"settings":    chartSettings,
	}
	for name, value := range merged(defaults, content) {
		if fields, isObject := value.(M); isObject {
			usual, _ := defaults[name].(M)
			value = toYAML(merged(usual, fields))
		}
		if !strings.Contains(name, ".") {
			name = "templates/" + name + ".yaml"
		}
		if value != nil {
			e.write(directory+"/"+name, value)
		} else if err := os.Remove(e.path(directory + "/" + name)); !errors.Is(err, fs.ErrNotExist) {
			check(err)
		}
	}
	return "salt://" + directory
}

// writeNamedChart is writeChart for a chart with another name.
func (e *env) writeNamedChart(directory, name string, content M) {
	about, _ := content["Chart.yaml"].(M)
	e.writeChart(directory, merged(content, M{"Chart.yaml": merged(about, M{"name": name})}))
}

func chartHook(o M, events string) M { return weightedChartHook(o, events, 0) }

func weightedChartHook(o M, events string, weight int) M {
	return annotated(o, "helm.sh/hook", events, "helm.sh/hook-weight", strconv.Itoa(weight))
}

// chartMarker is a hook that needs no node.
func chartMarker(name, events string, weight int) M {
	return weightedChartHook(configMap(name, "greeting", "{{ .Values.greeting }}"), events, weight)
}

// chartMigration is a hook that exits with the value "status".
func chartMigration(events string) M {
	return chartHook(job("migrate", "echo the table is locked; exit {{ .Values.status }}"), events)
}

// chartDice has a random field.
func chartDice() M { return configMap("dice", "roll", "{{ randAlphaNum 20 }}") }

// stalledJob is named "once". It never starts a Pod, and so needs no node.
func stalledJob(spec ...M) M { return job("once", "true", M{"suspend": true}, merged(spec...)) }

func jobTTL(seconds int) M { return M{"ttlSecondsAfterFinished": seconds} }

var stalledKind sync.Once

// stalled is an object that the server accepts, and whose wait fails at once. It is better than unready where
// the object is deleted later, since the timeout of a second would hold for its deletion too.
func (d *deployer) stalled() M {
	stalledKind.Do(func() {
		d.applyAs("kubectl", openCRD("stalled"))
		d.pathOf(widgets("stalled"), "") // which waits until it is served
	})
	return widget("stalled").With("status", y(`conditions: [{type: Stalled, status: "True", message: it is stuck}]`))
}

// openCRD is crd for objects that may have any field, a status among them.
func openCRD(prefix string) M {
	return crd(prefix).With("spec.versions.0.schema.openAPIV3Schema.x-kubernetes-preserve-unknown-fields", true)
}
