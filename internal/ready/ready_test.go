package ready

import (
	"strings"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestJudge(t *testing.T) {
	const deployment = "apiVersion: apps/v1, kind: Deployment, metadata: {generation: 2}, spec: {replicas: 1}, "
	const available = "readyReplicas: 1, availableReplicas: 1, conditions: [{type: Available, status: 'True'}]"
	const token = "apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token"
	for fields, want := range map[string]string{
		deployment + "status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, " + available + "}": "ready",
		deployment + "status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, " + available + "}": "waiting",
		deployment + "status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, " + available + "}": "waiting",
		"apiVersion: batch/v1, kind: Job, status: {active: 1, startTime: '2024-01-01T00:00:00Z'}":          "waiting",
		"apiVersion: batch/v1, kind: Job, status: {conditions: [{type: Failed, status: 'True'}]}":          "failed",
		"apiVersion: v1, kind: Pod, status: {phase: Failed}":                                               "failed",
		"apiVersion: v1, kind: Pod, status: {phase: Running}":                                              "waiting",
		token:                           "waiting",
		token + ", data: {token: eA==}": "ready",
	} {
		lack, err := Judge(testkit.Object(t, "{"+fields+"}"))
		got := "ready"
		if err != nil {
			got = "failed"
		} else if lack != "" {
			got = "waiting"
		}
		if got != want {
			t.Errorf("%s is %s: %s %v", fields, got, lack, err)
		}
	}
}

func TestConditionAboutAnEarlierSpecDoesNotCount(t *testing.T) {
	stale := testkit.Object(t, "{metadata: {generation: 2}, status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}}")
	if lack, _ := HasCondition("Ready", "true")(stale); !strings.Contains(lack, "not seen the latest change") {
		t.Errorf("it lacks %q", lack)
	}
}
