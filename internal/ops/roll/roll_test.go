package roll

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll/cluster"
)

// expect compares the rows, each as "BATCH NODE OUTCOME", and the error, of which it has a part.
func (s *simulation) expect(rows, failure string) func(Result, error) {
	return func(result Result, err error) {
		s.Helper()
		var got []string
		for _, row := range result.Rows {
			got = append(got, fmt.Sprintf("%d %s %s", row.Batch, row.Name, row.Outcome))
		}
		if strings.Join(got, ", ") != rows || (err == nil) != (failure == "") || !strings.Contains(fmt.Sprint(err), failure) {
			s.Fatalf("got %q, %v\nwant %q, %s", strings.Join(got, ", "), err, rows, failure)
		}
	}
}

// expectMachines compares each one's runs and reboots, and its cordon.
func (s *simulation) expectMachines(want string) {
	s.Helper()
	var got []string
	for _, m := range s.machines {
		got = append(got, fmt.Sprint(m.runs, "/", m.reboots, map[bool]string{true: " cordoned"}[m.cordonedBy != ""]))
	}
	if strings.Join(got, ", ") != want {
		s.Fatalf("the machines are %q, want %q", strings.Join(got, ", "), want)
	}
}

func (s *simulation) expectNoTrace() {
	s.Helper()
	if s.stored.Version != "" || s.kured == cluster.Name {
		s.Fatalf("the roll has left %+v, and kured's lock with %q", s.stored, s.kured)
	}
}

var two = []fakeMachine{{name: "a"}, {name: "b"}}

func TestPreviewGivesTheBatchesOfTheRoll(t *testing.T) {
	simulate(t, func(s *simulation) {
		s.options.Batch.Amount, s.options.Via = 2, "a"
		const rows = "1 y rolled, 2 z rolled, 3 b rolled, 3 d rolled, 4 e rolled, 5 c rolled, 6 a rolled"
		s.expect(strings.ReplaceAll(rows, "rolled", "would roll"), "")(s.start(Predict, 0))
		s.expectMachines("0/0, 0/0, 0/0, 0/0, 0/0, 0/0, 0/0")
		s.expectNoTrace()
		s.expect(rows, "")(s.run())
		s.expectMachines("1/1, 1/1, 1/1, 1/1, 1/1, 1/1, 1/1")
		s.expectNoTrace()
	}, []fakeMachine{
		{name: "a", zone: "1"}, {name: "b", zone: "1"}, {name: "c", zone: "2"}, {name: "d", zone: "1"}, {name: "e", zone: "1"},
		{name: "y", isControlPlane: true}, {name: "z", isControlPlane: true},
	}...)
}

func TestOnlyWhatNeedsItIsDrainedOrRebooted(t *testing.T) {
	simulate(t, func(s *simulation) {
		s.options.Reboot = IfRequired
		s.expect("1 b rolled, 2 c rolled, 0 a unchanged", "")(s.run())
		s.expectMachines("0/0, 1/1, 1/0 cordoned")
		s.expect("0 a unchanged, 0 b unchanged, 0 c unchanged", "")(s.run())
	}, []fakeMachine{
		{name: "a", isUpToDate: true}, {name: "b", isUpToDate: true, needsReboot: true}, {name: "c", cordonedBy: "kubectl"},
	}...)
}

func TestKillAtAnyCallIsResumedWithNothingDoneTwice(t *testing.T) {
	kills := 0
	for isKilled := true; isKilled; {
		kills++
		simulate(t, func(s *simulation) {
			s.options.Batch.Amount, s.options.Via, s.options.Reboot = 2, "c", IfRequired
			_, err := s.start(Run, kills)
			if isKilled = err != nil; isKilled && !strings.Contains(err.Error(), errKilled.Error()) {
				s.Fatal(err)
			}
			for tries := 0; err != nil; tries++ {
				time.Sleep(cluster.LockDuration)
				if _, err = s.run(); err != nil && (tries > 3 || !strings.Contains(err.Error(), "via does not answer")) {
					s.Fatalf("after a kill at %d: %v", kills, err)
				}
			}
			s.expectMachines("1/1, 1/0, 1/1")
			s.expectNoTrace()
		}, fakeMachine{name: "a", needsReboot: true}, fakeMachine{name: "b"}, fakeMachine{name: "c", needsReboot: true})
	}
	if kills < 100 {
		t.Errorf("the roll ended within %d calls", kills/2)
	}
}

func TestFailureAtAnyStepLeavesItsNodeCordonedUntilTheCauseIsMended(t *testing.T) {
	for step, c := range map[Step]struct{ cause, left, end string }{
		Drain:     {"timed out after 60s: a Pod remains", "0/0", "1/1"},
		Apply:     {"apply went wrong", "1/0", "2/1"},
		Reboot:    {"timed out after 1200s: the minion is not back", "1/1", "1/1"},
		Ready:     {"timed out after 60s: agent: it crashes", "1/1", "1/1"},
		Workloads: {"timed out after 60s: a Pod is missing", "1/1", "1/1"},
		Check:     {"check went wrong", "1/1", "1/1"},
	} {
		t.Run(string(step), func(t *testing.T) {
			simulate(t, func(s *simulation) {
				message := fmt.Sprintf("the roll stopped at the step '%s' of Node a (minion 'a'): %s\nLeft cordoned: a.", step, c.cause)
				s.expect("1 a failed, 0 b not begun", message)(s.run())
				s.expectMachines(c.left + " cordoned, 0/0")
				s.expect("1 a would resume, 2 b would roll", "")(s.start(Predict, 0))
				s.machine("a").fault = ""
				s.expect("1 a rolled, 2 b rolled", "")(s.run())
				s.expectMachines(c.end + ", 1/1")
				s.expectNoTrace()
			}, fakeMachine{name: "a", fault: step}, fakeMachine{name: "b"})
		})
	}
}

func TestStatesThatWereMendedAfterALaterFailureAreAppliedAgain(t *testing.T) {
	simulate(t, func(s *simulation) {
		s.expect("1 a failed", "check went wrong")(s.run())
		s.machine("a").fault, s.machine("a").isUpToDate = "", false
		s.expect("1 a rolled", "")(s.run())
		s.expectMachines("2/2")
	}, fakeMachine{name: "a", fault: Check})
}

func TestWorkThatHasTimedOutIsAwaitedBeforeAnyReboot(t *testing.T) {
	simulate(t, func(s *simulation) {
		s.options.Timeouts.Apply = time.Second
		s.expect("1 a failed", "may still be running")(s.run())
		s.options.Timeouts.Apply = 0
		s.expect("1 a rolled", "")(s.run())
		s.expectMachines("1/1")
	}, fakeMachine{name: "a"})
}

func TestStateRunOfSomebodyElseIsWaitedFor(t *testing.T) {
	simulate(t, func(s *simulation) {
		a := s.machine("a")
		a.busyUntil = time.Now().Add(2 * time.Minute)
		s.expect("", "timed out after 60s: another state run is under way on a\nNothing was changed")(s.run())
		s.expect("1 a rolled, 2 b rolled", "")(s.meanwhile(func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.machine("b").busyUntil = time.Now().Add(30 * time.Minute)
		}))
		s.expectMachines("1/1, 1/1")
	}, two...)
}

func TestRollThatStoppedLongAgoSkipsNoNode(t *testing.T) {
	for pause, want := range map[time.Duration]string{time.Hour: "1 a rolled earlier, 2 b rolled", 24 * time.Hour: "2 b rolled, 3 a rolled"} {
		simulate(t, func(s *simulation) {
			s.expect("1 a rolled, 2 b failed", "check went wrong")(s.run())
			s.machine("b").fault = ""
			time.Sleep(pause)
			s.expect(want, "")(s.run())
		}, fakeMachine{name: "a"}, fakeMachine{name: "b", fault: Check})
	}
}

func TestFailureLetsATouchedNodeFinishAndWithdrawsAnUntouchedOne(t *testing.T) {
	simulate(t, func(s *simulation) {
		s.options.Batch.Amount = 3
		s.expect("1 a failed, 1 b rolled, 0 c not begun", "Left cordoned: a.")(s.run())
		s.expectMachines("1/0 cordoned, 1/1, 0/0")
	}, fakeMachine{name: "a", fault: Apply}, fakeMachine{name: "b"}, fakeMachine{name: "c", drainTime: time.Hour})
}

func TestDrainOutwaitsItsTimeoutWhileAnotherNodeOfTheBatchIsOut(t *testing.T) {
	simulate(t, func(s *simulation) {
		s.options.Batch.Amount = 2
		s.expect("1 a rolled, 1 b rolled", "")(s.run())
	}, fakeMachine{name: "a"}, fakeMachine{name: "b", drainTime: workTime + bootTime})
}

func TestRollWaitsForTheClusterToBeWell(t *testing.T) {
	for why, harm := range map[string]func(*simulation){
		"'batch' allows 1 out of service, and these Nodes are not Ready: other": func(s *simulation) {
			s.machine("other").isNotReady, s.machine("other").isControlPlane = true, false
		},
		"of the control plane, these Nodes are not Ready: other": func(s *simulation) { s.machine("other").isNotReady = true },
		"on the control-plane Node other, it crashes":            func(s *simulation) { s.machine("other").fault = Ready },
		"the API server is not healthy: etcd":                    func(s *simulation) { s.unhealthy = "etcd" },
		"held by kured":                                          func(s *simulation) { s.kured = "held by kured" },
	} {
		simulate(t, func(s *simulation) {
			harm(s)
			if result, _ := s.start(Predict, 0); result.Obstacle != why {
				s.Errorf("the preview's obstacle is %q, want %q", result.Obstacle, why)
			}
			s.expect("0 a not begun", why+"\nNo Node is out of service")(s.run())
			s.expectMachines("0/0, 0/0")
			s.expectNoTrace()
		}, fakeMachine{name: "a", isControlPlane: true}, fakeMachine{name: "other", isControlPlane: true})
	}
}

func TestNodeThatIsDownAlreadyGoesFirst(t *testing.T) {
	simulate(t, func(s *simulation) {
		s.expect("1 b rolled, 2 a rolled", "")(s.run())
	}, fakeMachine{name: "a"}, fakeMachine{name: "b", isNotReady: true})
}

// meanwhile runs a roll, and act while that applies the states to its first machine.
func (s *simulation) meanwhile(act func()) (Result, error) {
	var acting sync.WaitGroup
	defer acting.Wait()
	acting.Go(func() {
		time.Sleep(workTime - time.Second)
		act()
	})
	return s.run()
}

func TestTwoRollsExcludeEachOther(t *testing.T) {
	simulate(t, func(s *simulation) {
		second := errors.New("it has not run")
		s.expect("1 a rolled, 2 b rolled", "")(s.meanwhile(func() { _, second = s.run() }))
		s.expect("", "another roll is running since 2000-01-01T00:00:00Z, as: the command\nIf it has been killed")(Result{}, second)
		s.expectMachines("1/1, 1/1")
	}, two...)
}

func TestProcessThatHasLostTheLockTouchesNothingMore(t *testing.T) {
	simulate(t, func(s *simulation) {
		_, err := s.meanwhile(func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.stored.Holder = "another"
		})
		s.expect("", errLockLost.Error())(Result{}, err)
		s.expectMachines("1/0 cordoned, 0/0")
	}, two...)
}

func TestOtherCommandMustWaitUntilAnUnfinishedRollIsAbandoned(t *testing.T) {
	abandon := func(isDryRun bool) func(context.Context, Options) (Result, error) {
		return func(ctx context.Context, opts Options) (Result, error) {
			command, left, err := Abandon(ctx, opts, isDryRun)
			return Result{}, fmt.Errorf("%s %v %w", command, left, errors.Join(err, errors.New("ended")))
		}
	}
	simulate(t, func(s *simulation) {
		s.expect("1 a failed, 0 b not begun", "apply went wrong")(s.run())
		s.options.Identity, s.machine("a").fault = "another", ""
		s.expect("", "the command [a] ended")(s.start(abandon(true), 0))
		s.expect("", "another roll is unfinished, and has not brought back a")(s.run())
		s.expect("", "the command [a] ended")(s.start(abandon(false), 0))
		s.expectNoTrace()
		s.expectMachines("1/0 cordoned, 0/0")
	}, fakeMachine{name: "a", fault: Apply}, fakeMachine{name: "b"})
}

// The record is one of format 1, whose roll was killed after it had ordered a reboot.
func TestStoredRecordResumes(t *testing.T) {
	const record = `{"format":1,"id":"abc","command":"the command","started":"1999-12-31T23:00:00Z",
		"digest":"1d74fa2f55289d28fb581caeee07a2fa355d43a8e392f0c93aee5bdb575979e4",
		"nodes":{
		"a":{"minion":"a","batch":1,"step":"done","touched":true,"evicted":3,"changes":2,"rebooted":true,
			"started":"1999-12-31T23:00:00Z","ended":"1999-12-31T23:05:00Z"},
		"b":{"minion":"b","batch":2,"step":"reboot","touched":true,"job":"1","started":"1999-12-31T23:05:00Z",
			"workloads":[{"apiVersion":"apps/v1","kind":"Deployment","namespace":"shop","name":"b","ready":2}],
			"before":{"node":"b0","machine":"b0","containers":["b0"]}}}}`
	simulate(t, func(s *simulation) {
		s.options.Identity, s.stored, s.renewed = "the arguments", cluster.Stored{Version: "0", Record: record}, time.Now()
		s.expect("1 a rolled earlier, 2 b failed", "at the step 'workloads'")(s.run())
		s.expectMachines("0/0, 0/1 cordoned")

		s.stored.Record = `{"format": 2, "nodes": []}`
		s.expect("", "is of a later release")(s.run())
		s.stored.Record = "{"
		s.expect("", "is damaged")(s.run())
	}, fakeMachine{name: "a"}, fakeMachine{name: "b", reboots: 1, cordonedBy: "roll abc", fault: Workloads})
}
