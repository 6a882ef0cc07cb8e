// Package kubebench collects the reports of kube-bench from a cluster, caches them, and looks up the status of a
// control in them. It knows nothing of Salt.
package kubebench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A Report has the sections of each Node's results, each with a node_name.
type Report []object.Object

// parse finds kube-bench's JSON in a log, where other lines may surround it.
func parse(log []byte, node string) (report Report) {
	for len(log) > 0 {
		var value any
		decoder := json.NewDecoder(bytes.NewReader(log))
		if decoder.Decode(&value) == nil {
			report, log = append(report, sectionsIn(value)...), log[decoder.InputOffset():]
		} else {
			_, log, _ = bytes.Cut(bytes.TrimSpace(log), []byte("\n"))
		}
	}
	for _, section := range report {
		section["node_name"] = node
	}
	return report
}

// sectionsIn takes each form that kube-bench has printed: sections under "Controls", a list of them, or one alone.
func sectionsIn(value any) (sections Report) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			sections = append(sections, sectionsIn(item)...)
		}
	case map[string]any:
		if _, isSection := v["tests"]; isSection {
			return Report{v}
		}
		return sectionsIn(v["Controls"])
	}
	return sections
}

// Status returns the worst status that any Node reports for a control, and what
// each says. The status is "" if none reports it.
func (r Report) Status(control string) (status, comment string) {
	var findings []string
	for _, section := range r {
		for _, group := range section.Items("tests") {
			for _, result := range group.Items("results") {
				if result.Text("test_number") != control {
					continue
				}
				text := func(key string) string { return strings.TrimSpace(result.Text(key)) }
				findings = append(findings, fmt.Sprintf("%s: %s actual=%s", section.Text("node_name"),
					result.Text("status"), cmp.Or(text("actual_value"), text("reason"), "n/a")))
				status = worse(status, result.Text("status"))
			}
		}
	}
	return status, strings.Join(findings, "; ")
}

// worse counts INFO, and any status that is not known, as WARN.
func worse(soFar, status string) string {
	switch {
	case soFar == "FAIL" || status == "FAIL":
		return "FAIL"
	case soFar == "WARN" || status != "PASS":
		return "WARN"
	default:
		return "PASS"
	}
}
