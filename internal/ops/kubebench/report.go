// Package kubebench collects the reports of kube-bench from a cluster, caches them, and looks up the status of a
// control in them. It knows nothing of Salt.
package kubebench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/tempfile"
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

// A Cache is a report in a file that several jobs may share.
type Cache struct {
	Path string
	// TTL is how long the file counts as fresh.
	TTL time.Duration
}

// Refresh replaces an outdated file with what collect returns. Of several callers one collects, and the others wait.
func (c Cache) Refresh(collect func() (Report, error)) error {
	if c.isFresh() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o755); err != nil {
		return err
	}
	lock, err := os.OpenFile(c.Path+".lock", os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil || c.isFresh() {
		return err
	}
	report, err := collect()
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	return tempfile.WriteFile(c.Path, data, 0o644)
}

func (c Cache) isFresh() bool {
	info, err := os.Stat(c.Path)
	return err == nil && time.Since(info.ModTime()).Abs() < c.TTL
}

// Read returns the cached report.
func (c Cache) Read() (report Report, err error) {
	data, err := os.ReadFile(c.Path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &report); err != nil {
		return nil, fmt.Errorf("%s is not a cache of kube-bench's results; delete it: %w", c.Path, err)
	}
	return report, nil
}
