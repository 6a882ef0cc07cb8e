package watch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

const (
	// freeHeals is how often a field is healed at once. Then the delay starts at firstDelay, and doubles.
	freeHeals                = 3
	firstDelay, longestDelay = 30 * time.Second, 30 * time.Minute
	// quietTime is how long a field must be left alone for the count to start over.
	quietTime = 10 * time.Minute
)

// A healRecord counts how often in a row the same fields of an object have been healed.
type healRecord struct {
	fields []string
	count  int
	last   time.Time
	// isReported says that an event has told of the delay after the last time.
	isReported bool
}

// fieldsOf has one with no name for an object that is missing.
func fieldsOf(d engine.Drift) []string {
	if d.Live == nil {
		return []string{""}
	}
	return slices.Concat(d.Fields, d.ManualFieldNames())
}

func (r *healRecord) isRepeatedBy(d engine.Drift) bool {
	return r != nil && slices.ContainsFunc(fieldsOf(d), func(field string) bool { return slices.Contains(r.fields, field) })
}

func (r *healRecord) delay() time.Duration {
	if r.count < freeHeals {
		return 0
	}
	return min(firstDelay<<min(r.count-freeHeals, 10), longestDelay)
}

// rbacKind is for any API group, since OpenShift serves these in a second one.
var rbacKind = regexp.MustCompile(`^(Cluster)?Role(Binding)?$`)

// whyForbidden keeps a record from lending the minion's rights to whoever has written it.
func (l *look) whyForbidden(d engine.Drift, isOwned bool) string {
	isElsewhere := d.Ref.Namespace != l.target.Namespace
	switch {
	case rbacKind.MatchString(d.Ref.Kind) && !l.HealsRBAC:
		return "only heal_rbac: true heals roles and their bindings"
	case !d.Resource.Namespaced && !l.HealsClusterScoped:
		return "only heal_cluster_scoped: true heals what is in no namespace"
	case d.Resource.Namespaced && isElsewhere && !slices.Contains(l.Namespaces, d.Ref.Namespace):
		return "its namespace is not among 'namespaces'"
	case isElsewhere && d.Live != nil && !isOwned:
		return "it is outside the record's namespace, and lacks the marks of the " + l.target.Kind
	default:
		return ""
	}
}

func (l *look) heal(ctx context.Context) error {
	maps.DeleteFunc(l.heals, func(_ object.Ref, r *healRecord) bool { return time.Since(r.last) > r.delay()+quietTime })
	if !slices.Contains(l.Heal, l.target.ID) || len(l.report.Drifted()) == 0 || l.report.Suspension != nil {
		l.failure = ""
		return nil
	}
	if err := l.lifecycle.CheckHealable(l.report.Latest, l.report.State); err != nil {
		l.warn(err.Error())
		return nil
	}
	allowed, delayed := map[object.Ref]engine.Drift{}, map[object.Ref]engine.Drift{}
	whyNot := func(d engine.Drift, isOwned bool) string {
		why := l.whyForbidden(d, isOwned)
		if r := l.heals[d.Ref]; why == "" && r.isRepeatedBy(d) && time.Since(r.last) < r.delay() {
			delayed[d.Ref], why = d, "something keeps changing it back"
		}
		allowed[d.Ref] = d
		return why
	}
	healing, err := l.lifecycle.Heal(ctx, deploy.HealOptions{Scope: l.isWatched, WhyNot: whyNot})
	if healing.Left != nil {
		l.warn(strings.Join(healing.Left, "\n"))
	}
	for _, refusal := range healing.Refused {
		err = errors.Join(err, errors.New(refusal))
	}
	return errors.Join(l.reportHealed(healing, allowed), l.reportDelayed(delayed), l.reportFailure(ctx, err))
}

func (l *look) reportHealed(healing deploy.Healing, drift map[object.Ref]engine.Drift) error {
	var hasHealed bool
	for _, change := range healing.Applied {
		if !change.Done || change.Action == engine.Unchanged {
			continue
		}
		d, count := drift[change.Ref], 1
		if l.heals[d.Ref].isRepeatedBy(d) {
			count += l.heals[d.Ref].count
		}
		l.heals[d.Ref], hasHealed = &healRecord{fields: fieldsOf(d), count: count, last: time.Now()}, true
		// The same edit is news if it is made again, even before the next look.
		if _, l.Drift[d.Ref.Key()] = signaturesOf(d); change.ManualFields != nil {
			delete(l.Drift, d.Ref.Key())
		}
	}
	if !hasHealed {
		return nil
	}
	return l.send(Event{Type: Healed, Healing: healing})
}

func (l *look) reportDelayed(delayed map[object.Ref]engine.Drift) (err error) {
	for ref, d := range delayed {
		r := l.heals[ref]
		l.queue.AddAfter(l.target, r.delay()-time.Since(r.last))
		if r.isReported {
			continue
		}
		reason := fmt.Sprintf("%s has been changed back after each of %d healings", ref, r.count)
		if d.Managers != nil {
			reason += ", by " + strings.Join(d.Managers, " and ")
		}
		failure := l.send(Event{Type: Backoff, Reason: reason, Delay: r.delay()})
		r.isReported, err = failure == nil, errors.Join(err, failure)
	}
	return err
}

// reportFailure returns the failure, so that the look is tried again.
func (l *look) reportFailure(ctx context.Context, failure error) error {
	if failure == nil || ctx.Err() != nil {
		l.failure = ""
		return failure
	}
	if failure.Error() != l.failure && l.send(Event{Type: Backoff, Reason: failure.Error()}) == nil {
		l.failure = failure.Error()
	}
	return failure
}
