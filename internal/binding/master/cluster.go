package master

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// RequestFunction is the execution function that serves a cluster.Request.
const RequestFunction = "kubernetes.roll_request"

// Via returns the way to a cluster through a minion. kwargs choose the cluster, and may ask for a dry run.
func Via(jobs *Jobs, minion string, kwargs map[string]any) roll.Cluster {
	return func(ctx context.Context, request cluster.Request) (reply cluster.Reply) {
		text, _ := json.Marshal(request) // it has only plain data
		job := On([]string{minion}, RequestFunction, map[string]any{"request": string(text)})
		maps.Copy(job.Kwargs, kwargs)
		r, err := jobs.RunOne(ctx, job)
		answer, _ := r.Value.(string)
		switch {
		case err != nil:
			return cluster.Reply{Error: err.Error(), IsOutage: isOutage(err)}
		case r.Retcode != 0 || json.Unmarshal([]byte(answer), &reply) != nil:
			// The minion may be on its way down or up, and the first request of a roll is not repeated.
			return cluster.Reply{Error: fmt.Sprintf("on the minion '%s': %s", minion, textOf(r.Value)), IsOutage: true}
		default:
			return reply
		}
	}
}

// Direct returns the way to a cluster from the master itself. It connects for each request, since a roll may
// outlast a certificate.
func Direct(call *salt.Call, kwargs map[string]any) roll.Cluster {
	var given python.Map
	for name, value := range kwargs {
		given = given.With(name, value)
	}
	return func(ctx context.Context, request cluster.Request) cluster.Reply {
		c, err := connection.OpenWith(call, given...)
		if err != nil {
			return cluster.Reply{Error: fmt.Sprintf("on the master, which talks to the cluster unless 'via' names a minion: %v", err)}
		}
		return cluster.Serve(ctx, c, request)
	}
}
