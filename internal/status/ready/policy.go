package ready

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

const (
	kappDisableWait = "kapp.k14s.io/disable-wait"
	kappIgnorePods  = "kapp.k14s.io/disable-associated-resources-wait"
	kappMinimum     = "kapp.k14s.io/apps-v1-deployment-wait-minimum-replicas-available"
	pulumiSkip      = "pulumi.com/skipAwait"
	pulumiWaitFor   = "pulumi.com/waitFor"
	pulumiTimeout   = "pulumi.com/timeoutSeconds"
)

// A Policy says how one object is awaited. The zero value goes by Check.
type Policy struct {
	Skip bool
	// Criteria, if there are any, must all be met, and take the place of the kind's rule.
	Criteria []Rule
	// IgnorePods keeps a fault of one Pod from ending the wait.
	IgnorePods bool
	// Timeout is 0 unless the object has one of its own.
	Timeout time.Duration
}

// PolicyOf reads the annotations in which kapp's and Pulumi's users say how to wait.
func PolicyOf(o object.Object) (p Policy, err error) {
	annotations := object.Object(o.Map("metadata", "annotations"))
	p.Skip = annotations[kappDisableWait] != nil || strings.EqualFold(annotations.Text(pulumiSkip), "true")
	p.IgnorePods = annotations[kappIgnorePods] != nil
	for _, each := range []struct {
		key  string
		read func(string) error
	}{{pulumiTimeout, p.readTimeout}, {pulumiWaitFor, p.readCriteria}, {kappMinimum, p.readMinimum}} {
		applies := each.key != kappMinimum || o.Ref().GroupKind() == registry.Deployment
		if text := strings.TrimSpace(annotations.Text(each.key)); text != "" && applies {
			if err := each.read(text); err != nil {
				return p, fmt.Errorf("%s: the annotation %s: %w", o.Ref(), each.key, err)
			}
		}
	}
	return p, nil
}

func (p *Policy) readTimeout(text string) error {
	seconds, err := strconv.ParseUint(text, 10, 31)
	p.Timeout = time.Duration(seconds) * time.Second
	if err != nil {
		return errors.New("it must be a whole number of seconds")
	}
	return nil
}

func (p *Policy) readCriteria(text string) error {
	texts := []string{text}
	if strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &texts) != nil {
		return errors.New("a list must be JSON, with texts in it")
	}
	for _, text := range texts {
		rule, err := ParseCriterion(text)
		if err != nil {
			return err
		}
		p.Criteria = append(p.Criteria, rule)
	}
	return nil
}

func (p *Policy) readMinimum(text string) error {
	minimum := intstr.Parse(text)
	if _, err := intstr.GetScaledValueFromIntOrPercent(&minimum, 0, true); err != nil {
		return errors.New("it must be a number or a percentage")
	}
	p.IgnorePods = true
	p.Criteria = append(p.Criteria, observed(func(o object.Object) (string, error) {
		r := rolloutOf(o)
		least, err := intstr.GetScaledValueFromIntOrPercent(&minimum, int(r.wanted), true)
		if have, needed := r.newAndAvailable(), min(int64(least), r.wanted); have < needed {
			return fmt.Sprintf("%d of the %d updated Pods that it needs are available", have, needed), err
		}
		return "", err
	}))
	return nil
}

// Check is the Rule that the policy stands for. An object that has failed by
// its kind's rule will not meet other criteria either, unless it does already.
func (p Policy) Check(o object.Object) (string, error) {
	if p.Skip {
		return "", nil
	}
	reason, failure := Check(o)
	if p.Criteria == nil {
		return reason, failure
	}
	for _, criterion := range p.Criteria {
		if reason, err := criterion(o); reason != "" || err != nil {
			return reason, errors.Join(err, failure)
		}
	}
	return "", nil
}
