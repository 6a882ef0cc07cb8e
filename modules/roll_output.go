package modules

import (
	"fmt"
	"path"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// reportRoll sends salt/kubernetes/roll/STEP, or salt/kubernetes/roll/STEP/NODE.
func reportRoll(call *salt.Call, e roll.Event) {
	line := e.Text
	if e.Node != "" {
		line = e.Node + ": " + line
	}
	data := map[string]any{"step": string(e.Step), "node": e.Node, "minion": e.Minion, "message": e.Text}
	call.Progress(path.Join("salt/kubernetes/roll", string(e.Step), e.Node), []string{line}, data)
}

// rollReply has a table even after a failure, which is then its comment.
func rollReply(call *salt.Call, result roll.Result, failure error) python.Map {
	reply := python.Dict("outputter", "kubernetes_roll", "rows", python.List(result.Rows, columnsOfRoll))
	comment := summaryOfRoll(result)
	if call.DryRun {
		reply = reply.With("nodes", previewsOfRoll(result))
		comment = "This is a preview, and nothing was changed. " + comment
	}
	if result.Obstacle != "" {
		comment += "\nThe roll would first wait, since " + result.Obstacle
	}
	if failure != nil {
		call.Retcode, comment = 1, failure.Error()
		if call.DryRun {
			comment = "The roll would be refused:\n" + comment
		}
	}
	return reply.With("comment", redact.Message(comment)).With("result", failure == nil)
}

func columnsOfRoll(row roll.Row) python.Map {
	var batch, seconds any
	if row.Batch != 0 {
		batch = row.Batch
	}
	if row.Outcome == roll.Rolled || row.Outcome == roll.RolledEarlier {
		seconds = int64(row.Duration.Seconds())
	}
	return python.Dict(
		"batch", batch, "node", row.Name, "minion", row.Minion, "zone", row.Zone, "outcome", string(row.Outcome),
		"pods", row.Evicted, "changes", row.Changes, "reboot", row.Reboot, "seconds", seconds,
		"remark", strings.Join(row.Remarks, "; "),
	)
}

func summaryOfRoll(result roll.Result) string {
	var outcomes, parts []string
	counts := map[string]int{}
	for _, row := range result.Rows {
		if counts[string(row.Outcome)]++; counts[string(row.Outcome)] == 1 {
			outcomes = append(outcomes, string(row.Outcome))
		}
	}
	for _, outcome := range outcomes {
		parts = append(parts, fmt.Sprintf("%d %s", counts[outcome], outcome))
	}
	return "Nodes: " + strings.Join(parts, ", ")
}

func previewsOfRoll(result roll.Result) python.Map {
	previews := python.Map{}
	for _, row := range result.Rows {
		if row.Outcome != roll.WouldRoll && row.Outcome != roll.WouldResume {
			continue
		}
		blockers := append([]string{}, row.Forecast.Blocked...)
		if row.Forecast.Refusal != "" {
			blockers = append(blockers, strings.Split(row.Forecast.Refusal, "\n")...)
		}
		previews = previews.With(row.Name,
			python.Dict("pods", append([]string{}, row.Forecast.Pods...), "blocked_by", blockers, "states", row.States))
	}
	return previews
}
