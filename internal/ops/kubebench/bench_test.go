package kubebench

import (
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func section(status string) string {
	return fmt.Sprintf(`{"tests": [{"results": [{"test_number": "1.1", "status": %q}]}]}`, status)
}

func TestResultsAreFoundAmongOtherLines(t *testing.T) {
	one := section("PASS")
	for log, want := range map[string]int{
		"I0101 starting\n" + one + "\ndone":        1,
		"2024 {broken\n[" + one + "," + one + "]":  2,
		"{\"Controls\": [\n" + one + "]}\n" + one:  2,
		"[INFO] 1 Control Plane\n[PASS] 1.1 plain": 0,
	} {
		if got := parse([]byte(log), "a"); len(got) != want {
			t.Errorf("%q gave %v", log, got)
		}
	}
}

func TestTheWorstNodeDecides(t *testing.T) {
	for _, c := range [][3]string{
		{"PASS", "PASS", "PASS"}, {"INFO", "PASS", "WARN"}, {"PASS", "WARN", "WARN"}, {"FAIL", "WARN", "FAIL"}, {"PASS", "FAIL", "FAIL"},
	} {
		report := append(parse([]byte(section(c[0])), "a"), parse([]byte(section(c[1])), "b")...)
		if got, comment := report.Status("1.1"); got != c[2] {
			t.Errorf("%s gave %s", comment, got)
		}
	}
}

func TestOneOfSeveralJobsCollects(t *testing.T) {
	cache := Cache{Path: filepath.Join(t.TempDir(), "cache.json"), TTL: time.Hour}
	var collections atomic.Int32
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			err := cache.Refresh(func() (Report, error) {
				collections.Add(1)
				return parse([]byte(section("PASS")), "a"), nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	report, err := cache.Read()
	testkit.Must(t, err)
	if len(report) != 1 || collections.Load() != 1 {
		t.Errorf("%d collections gave %v", collections.Load(), report)
	}
}
