package kube

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestAWriterOutlastsACrowdButNotItsTime(t *testing.T) {
	for name, c := range map[string]struct {
		crowded, timeout, within time.Duration
		wins                     bool
	}{
		"a slow crowd":       {crowded: 45 * time.Second, timeout: time.Hour, within: 47 * time.Second, wins: true},
		"an endless crowd":   {crowded: time.Hour, timeout: time.Hour, within: time.Minute},
		"a call that is due": {crowded: time.Hour, timeout: 5 * time.Second, within: 5 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), c.timeout)
				defer cancel()
				start := time.Now()
				err := RetryOnConflict(ctx, func() error {
					if time.Since(start) < c.crowded {
						return apierrors.NewConflict(schema.GroupResource{}, "shared", errors.New("modified"))
					}
					return nil
				})
				if c.wins && err != nil || !c.wins && !apierrors.IsConflict(err) || time.Since(start) > c.within {
					t.Errorf("got %v after %v", err, time.Since(start))
				}
			})
		})
	}
}
