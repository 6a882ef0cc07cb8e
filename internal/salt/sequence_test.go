package salt

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
)

func TestAnAnswerLastsForItsSequenceAndNoLongerThanItsAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var job sequences
		asked := 0
		expect := func(sequence int64, want int) {
			t.Helper()
			call := &Call{Sequence: job.join(&rpc.Call{Sequence: sequence})}
			if got, _ := OncePerSequence(call, "token", func() (int, error) { asked++; return asked, nil }); got != want {
				t.Errorf("got answer %d, not %d", got, want)
			}
		}
		expect(1, 1)
		expect(1, 1)
		expect(2, 2)
		time.Sleep(maxAnswerAge + time.Millisecond)
		expect(2, 3)
		expect(2, 3)
		expect(0, 4)
		expect(0, 5)
	})
}
