package roll

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
)

// An Outcome is what became of a Node, or what would.
type Outcome string

// The outcomes.
const (
	Unchanged     Outcome = "unchanged"
	Rolled        Outcome = "rolled"
	RolledEarlier Outcome = "rolled earlier"
	Broken        Outcome = "failed"
	Unfinished    Outcome = "unfinished"
	NotBegun      Outcome = "not begun"
	WouldRoll     Outcome = "would roll"
	WouldResume   Outcome = "would resume"
)

// A Result has a row for each Node, in order.
type Result struct {
	Rows []Row
	// Obstacle, in a preview, is what the roll would wait for before its first batch.
	Obstacle string
}

// A Row is about one Node. In a preview, Evicted and Changes are predictions.
type Row struct {
	node.Summary
	Minion string
	// Batch counts from 1, and is 0 for a Node that is in none.
	Batch            int
	Outcome          Outcome
	Evicted, Changes int
	// Reboot is "yes", "no" or, in a preview, "if required".
	Reboot   string
	Duration time.Duration
	Remarks  []string

	// These are for a preview.
	Forecast node.Forecast
	States   any
}

func (r *run) result() (result Result) {
	for _, t := range r.targets {
		result.Rows = append(result.Rows, r.rowOf(t))
	}
	return result.byBatch()
}

// byBatch puts the Nodes that are in none last.
func (r Result) byBatch() Result {
	slices.SortStableFunc(r.Rows, func(a, b Row) int { return cmp.Compare(cmp.Or(a.Batch, math.MaxInt), cmp.Or(b.Batch, math.MaxInt)) })
	return r
}

func (r *run) rowOf(t *target) Row {
	p := r.progress(t)
	row := Row{
		Summary: t.Summary, Minion: t.minion, Batch: p.Batch, Evicted: p.Evicted, Changes: p.Changes,
		Reboot: map[bool]string{true: "yes", false: "no"}[p.IsRebooted],
	}
	switch {
	case t.wasDone:
		row.Outcome, row.Remarks = RolledEarlier, []string{"at " + p.Ended.Format(time.RFC3339)}
		if t.hasNewWork() || r.Reboot == IfRequired && t.needsReboot {
			row.Remarks = append(row.Remarks, "a new roll would change it again")
		}
	case p.Step == Done:
		row.Outcome = Rolled
	case p.HasFailed:
		row.Outcome, row.Remarks = Broken, []string{fmt.Sprintf("at the step '%s'", p.Step)}
	case p.isUnderWay():
		row.Outcome, row.Remarks = Unfinished, []string{fmt.Sprintf("at the step '%s'", p.Step)}
	case t.needsRolling():
		row.Outcome = NotBegun
	default:
		row.Outcome = Unchanged
	}
	if p.Step == Done {
		row.Duration = p.Ended.Sub(p.Started)
	}
	if p.StaysCordoned || p.Step == "" && t.IsCordoned {
		row.Remarks = append(row.Remarks, "stays cordoned, as somebody else left it")
	}
	if p.Step == "" && t.IsDown() {
		row.Remarks = append(row.Remarks, "not Ready")
	}
	return row
}

// Predict says what Run would do, and changes nothing. With the error of a Run that would be refused for its
// Pods there is a result too.
func Predict(ctx context.Context, opts Options) (result Result, err error) {
	r := &run{Options: opts}
	if err := r.prepare(ctx); err != nil {
		return result, err
	}
	if len(r.underWay())+len(r.pending()) > 0 {
		var batch []*target
		if batch, result.Obstacle = r.chooseBatch(); result.Obstacle == "" {
			if result.Obstacle, err = r.whyControlPlaneIsUnwell(ctx, batch[0]); err != nil {
				return result, err
			}
		}
	}
	numbers := r.predictBatches()
	for _, t := range r.targets {
		row := r.rowOf(t)
		switch row.Forecast, row.States = t.forecast, t.preview.States; row.Outcome {
		case NotBegun:
			row.Outcome, row.Batch, row.Reboot = WouldRoll, numbers[t], r.predictReboot(t)
			row.Evicted, row.Changes = len(t.forecast.Pods), t.preview.Changes
		case Unfinished:
			row.Outcome = WouldResume
		}
		if t.forecast.Refusal != "" || t.forecast.Blocked != nil {
			row.Remarks = append(row.Remarks, "its drain is blocked")
		}
		result.Rows = append(result.Rows, row)
	}
	return result.byBatch(), r.checkRefusals()
}

func (r *run) predictReboot(t *target) string {
	switch {
	case t.needsReboot:
		return "yes"
	case r.Reboot == IfRequired:
		return "if required"
	default:
		return "no"
	}
}

// predictBatches takes a Node that has been rolled for Ready. Where the roll would wait, it goes on as if all were.
func (r *run) predictBatches() map[*target]int {
	numbers, c := map[*target]int{}, r.capacity()
	bringBack := func(rolled []*target) {
		c.nodes = matching(c.nodes, func(n node.Summary) bool { return !n.IsDown() || !slices.Contains(namesOf(rolled), n.Name) })
	}
	bringBack(r.underWay())
	for number, pending := r.nextBatchNumber(), r.pending(); len(pending) > 0; number++ {
		batch, whyNot := c.next(pending)
		if whyNot != "" {
			c.nodes = nil
			batch, _ = c.next(pending)
		}
		for _, t := range batch {
			numbers[t] = number
		}
		bringBack(batch)
		pending = slices.DeleteFunc(pending, func(t *target) bool { return numbers[t] != 0 })
	}
	return numbers
}
