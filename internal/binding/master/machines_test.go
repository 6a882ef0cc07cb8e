package master

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
)

func TestStateRunSucceedsOnlyIfEachStateHas(t *testing.T) {
	const state = `{"cmd_|-up_|-apt_|-run": {"result": %s, "changes": %s, "comment": "no\n space"}}`
	for _, c := range []struct {
		returned           string
		retcode            int64
		changes, unsettled int
		failure            string
	}{
		{fmt.Sprintf(state, "true", "{}"), 0, 0, 0, "<nil>"},
		{fmt.Sprintf(state, "true", `{"a": 1}`), 0, 1, 1, "<nil>"},
		{fmt.Sprintf(state, "false", "{}"), 0, 0, 1, "the state 'up' (cmd.run) has failed: no space"},
		{fmt.Sprintf(state, "null", "{}"), 0, 0, 1, "the state 'up' (cmd.run) has failed: no space"},
		{fmt.Sprintf(state, "true", "{}"), 2, 0, 0, "the state run has failed"},
		{`["Rendering failed", "line 2"]`, 0, 0, 0, "the states cannot run: Rendering failed; line 2"},
		{`["The function \"state.apply\" is running as PID 7"]`, 1, 0, 0, "another state run is under way"},
		{`"VALUE_TRIMMED"`, 0, 0, 0, "the states cannot run: VALUE_TRIMMED"},
		{`{"a": "VALUE_TRIMMED"}`, 0, 0, 0, "the states have returned no result that can be read"},
	} {
		value, _ := salt.Decode([]byte(c.returned))
		r := Return{Value: value, Retcode: c.retcode}
		changes, err := readRun(r)
		if run, _ := readStates(r); changes != c.changes || run.unsettled != c.unsettled || fmt.Sprint(err) != c.failure {
			t.Errorf("%+v: got %d, %d, %v", c, changes, run.unsettled, err)
		}
	}
}

// A fakeMinion runs each job for an hour.
type fakeMinion struct {
	// isRunning answers saltutil.find_job, after so long; nil is silence.
	isRunning               func(time.Duration) any
	isReturnLost, isInCache bool

	mu     sync.Mutex
	began  time.Time
	jids   int
	events []any
}

func (m *fakeMinion) answer(name string, arguments []any) any {
	if name == "returns" {
		time.Sleep(time.Second)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	result := python.Dict("jid", "1", "id", "a", "return", "done")
	switch age := time.Since(m.began); {
	case name == "new_jid":
		m.jids++
		return fmt.Sprint(m.jids)
	case name == "publish" && arguments[3] == "saltutil.find_job" && m.isRunning(age) != nil:
		m.events = append(m.events, python.Dict("jid", arguments[0], "id", "a", "return", m.isRunning(age)))
	case name == "cached_return" && m.isInCache:
		return result
	case name == "returns":
		events := m.events
		if m.events = nil; age > time.Hour && !m.isReturnLost {
			return append(events, result)
		}
		return events
	}
	return []any{"a"}
}

func TestJobIsAwaitedWhileItsMinionRunsIt(t *testing.T) {
	running := func(age time.Duration) any {
		return map[bool]python.Map{true: python.Dict("pid", 1), false: {}}[age < time.Hour]
	}
	restarting := func(age time.Duration) any { return map[bool]any{true: running(age)}[age > 10*time.Minute] }
	for name, c := range map[string]struct {
		minion   *fakeMinion
		patience time.Duration
		want     string
	}{
		"slow":                   {&fakeMinion{isRunning: running}, Patience, "done <nil>"},
		"silent":                 {&fakeMinion{isRunning: restarting}, Patience, "<nil> the minion 'a' does not answer"},
		"silent, with no limit":  {&fakeMinion{isRunning: restarting}, 0, "done <nil>"},
		"only in the job cache":  {&fakeMinion{isRunning: running, isReturnLost: true, isInCache: true}, 0, "done <nil>"},
		"ended without a result": {&fakeMinion{isRunning: running, isReturnLost: true}, 0, "<nil> the minion 'a' " + errLost.Error()},
	} {
		synctest.Test(t, func(t *testing.T) {
			var got string
			runner := salt.Function{Loader: salt.Runners, Name: "test.run", Run: func(ctx context.Context, call *salt.Call) (any, error) {
				jobs, stop := Listen(ctx, call)
				defer stop()
				job := On([]string{"a"}, "pkg.upgrade", nil)
				job.Patience, c.minion.began = c.patience, time.Now()
				r, err := jobs.RunOne(ctx, job)
				got = fmt.Sprint(r.Value, " ", err)
				return nil, nil
			}}
			handle := salt.NewHandler(salt.Catalogue{func() []salt.Function { return []salt.Function{runner} }})
			_, err := handle(t.Context(), &rpc.Call{Function: runner.Key(), Arguments: []byte("{}")}, func(asked *rpc.Callback) ([]byte, error) {
				arguments, err := salt.As[[]any](salt.Decode(asked.GetArguments()))
				return salt.Encode(c.minion.answer(asked.GetName(), arguments)), err
			})
			if err != nil || got != c.want {
				t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
			}
		})
	}
}

func TestEachSystemSaysWhetherItNeedsAReboot(t *testing.T) {
	const yes, no, cannotTell = 0, 1, 2
	// A file has a program's exit status, or the time of the boot.
	for files, want := range map[string]int{
		"":                                       cannotTell,
		"run/reboot-required=":                   yes,
		"bin/zypper=102":                         yes,
		"bin/zypper=0":                           no,
		"bin/zypper=7":                           cannotTell,
		"bin/needs-restarting=1":                 yes,
		"bin/needs-restarting=0":                 no,
		"bin/dpkg=0 proc/stat=1":                 no,
		"bin/dpkg=0 proc/stat=1 boot/vmlinuz-6=": yes,
		"bin/dpkg=0 proc/stat=9999999999 boot/vmlinuz-6=": no,
	} {
		root := t.TempDir()
		faults := []error{os.Mkdir(root+"/bin", 0o755)}
		for _, name := range []string{"sed", "find"} {
			path, _ := exec.LookPath(name)
			faults = append(faults, os.Symlink(path, root+"/bin/"+name))
		}
		for file := range strings.FieldsSeq(files) {
			name, value, _ := strings.Cut(filepath.Join(root, file), "=")
			text := fmt.Sprintf("#!/bin/sh\nexit %s\nbtime %[1]s\n", value)
			faults = append(faults, os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o755))
		}
		moved := strings.NewReplacer(" /run", " run", " /var", " var", " /proc", " proc", " /boot", " boot")
		script := exec.Command("/bin/sh", "-c", moved.Replace(rebootScript))
		script.Dir, script.Env = root, []string{"PATH=" + root + "/bin"}
		output, _ := script.CombinedOutput()
		if got := script.ProcessState.ExitCode(); got != want || errors.Join(faults...) != nil {
			t.Errorf("with %q: got %d, want %d: %s %v", files, got, want, output, faults)
		}
	}
}
