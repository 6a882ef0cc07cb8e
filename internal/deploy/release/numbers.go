package release

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// `helm --set` gives templates an integer where a file of values gives a float, and they print the one as 12345678
// and the other as 1.2345678e+07. A revision's values do not say which it had, but its objects do.

// large is the first number that a float is printed with an exponent from.
const large = 1e6

// A number is a whole one among the values, where a revision has one too.
type number struct {
	path      object.Path
	now, then float64
	isInteger bool
}

// numbersIn finds them, in the order of their paths.
func numbersIn(now, then any, path object.Path) (numbers []number) {
	switch now := now.(type) {
	case map[string]any:
		then, _ := then.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(now)) {
			numbers = append(numbers, numbersIn(now[key], then[key], append(slices.Clip(path), key))...)
		}
	case []any:
		then, _ := then.([]any)
		for i := range min(len(now), len(then)) {
			numbers = append(numbers, numbersIn(now[i], then[i], append(slices.Clip(path), strconv.Itoa(i)))...)
		}
	case float64:
		if then, is := then.(float64); is && chart.IsExactInteger(now) && chart.IsExactInteger(then) {
			return []number{{path: path, now: now, then: then}}
		}
	}
	return numbers
}

// with returns a renderer whose values have the numbers, as they are or as they were.
func (r *renderer) with(numbers []number, asTheyWere bool) *renderer {
	changed := *r
	changed.configured.Given = object.Object(r.Values).Copy()
	for _, n := range numbers {
		var value any = n.now
		if asTheyWere {
			value = n.then
		}
		if n.isInteger {
			value = int64(value.(float64))
		}
		last := n.path[len(n.path)-1]
		switch parent := n.path[:len(n.path)-1].ValueIn(changed.configured.Given).(type) {
		case map[string]any:
			parent[last] = value
		case []any:
			index, _ := strconv.Atoi(last) // which numbersIn has written
			parent[index] = value
		}
	}
	return &changed
}

// withNumbersOf returns a renderer whose whole numbers have the types that come closest to a revision's objects.
// It tries them all as integers, and then each large one on its own. It returns r itself if floats are as good.
func (r *renderer) withNumbersOf(ctx context.Context, revision *Revision) (*renderer, error) {
	if revision == nil {
		return r, nil
	}
	best := numbersIn(r.Values, revision.Config, nil)
	if best == nil {
		return r, nil
	}
	stored, err := outputOf(chart.Rendering{Manifest: revision.Manifest, Hooks: revision.Hooks})
	if err != nil {
		return nil, err
	}
	rc, err := r.renderContext(ctx, revision.Version, hook.Upgrade)
	least := math.MaxInt
	try := func(flips func(index int) bool) {
		numbers := slices.Clone(best)
		for i := range numbers {
			numbers[i].isInteger = numbers[i].isInteger != flips(i)
		}
		if err != nil || least == 0 {
			return
		}
		sample, refusal, failure := r.with(numbers, true).sample(ctx, rc)
		if err = failure; err != nil || refusal != nil {
			return
		}
		if distance := stored.distanceTo(sample, numbers); distance < least {
			best, least = numbers, distance
		}
	}
	try(func(int) bool { return false })
	try(func(int) bool { return true })
	for i := range best {
		if len(best) > 1 && math.Abs(best[i].then) >= large {
			try(func(index int) bool { return index == i })
		}
	}
	if !slices.ContainsFunc(best, func(n number) bool { return n.isInteger }) {
		return r, err
	}
	return r.with(best, false), err
}

// distanceTo counts the fields that differ, of which a random one counts the same for each rendering. Since a new
// chart may change a field anyway, it adds the numbers that have gained an exponent.
func (o output) distanceTo(other output, numbers []number) (distance int) {
	for template := range o {
		distance += len(o.differences(other, template))
	}
	was, is := o.text(), other.text()
	for _, n := range numbers {
		if asFloat := fmt.Sprint(n.then); math.Abs(n.then) >= large && !strings.Contains(was, asFloat) {
			distance += strings.Count(is, asFloat)
		}
	}
	return distance
}

// text has the Secrets' values decoded too.
func (o output) text() string {
	text, _ := json.Marshal(o) // it came from YAML
	for _, objects := range o {
		for _, fields := range objects {
			for _, value := range object.Object(fields.(map[string]any)).Map("data") {
				decoded, _ := base64.StdEncoding.DecodeString(fmt.Sprint(value)) // as far as it can be
				text = append(text, decoded...)
			}
		}
	}
	return string(text)
}

func hasLargeInteger(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), hasLargeInteger)
	case []any:
		return slices.ContainsFunc(v, hasLargeInteger)
	default:
		whole, _ := v.(int64)
		return whole >= large || whole <= -large
	}
}
