package jinja

import (
	"cmp"
	"math"
	"strings"
)

// pythonOperators are the names in Python's module operator.
var pythonOperators = map[string]string{
	"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod",
	"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge",
}

func (r *run) operate(operator string, a, b any) any {
	switch operator {
	case "~":
		return r.join(r.str(a), r.str(b))
	case "in":
		return r.contains(b, a)
	case "*":
		r.reserveRepeated(a, b)
		r.reserveRepeated(b, a)
	}
	if order, comparable := compare(a, b); comparable {
		if holds, compares := comparisons[operator]; compares {
			return holds(order)
		}
	} else if differ(a, b) && (operator == "==" || operator == "!=") {
		return operator == "!="
	}
	if x, y, ok := both[string](a, b); ok && operator == "+" {
		return r.join(x, y)
	}
	if x, y, ok := both[int64](a, b); ok && isSmall(x) && isSmall(y) && y != 0 && arithmetic[operator] != nil {
		return arithmetic[operator](x, y)
	}
	return r.ask("operator", pythonOperators[operator], a, b)
}

func both[T any](a, b any) (x, y T, ok bool) {
	x, first := a.(T)
	y, second := b.(T)
	return x, y, first && second
}

// isSmall reports that no product with n overflows, and that n is exact as a float.
func isSmall(n int64) bool { return n >= math.MinInt32 && n <= math.MaxInt32 }

var arithmetic = map[string]func(x, y int64) any{
	"+":  func(x, y int64) any { return x + y },
	"-":  func(x, y int64) any { return x - y },
	"*":  func(x, y int64) any { return x * y },
	"/":  func(x, y int64) any { return float64(x) / float64(y) },
	"//": func(x, y int64) any { return (x - modulo(x, y)) / y },
	"%":  func(x, y int64) any { return modulo(x, y) },
}

// modulo takes the sign of y, where Go's takes that of x.
func modulo(x, y int64) int64 { return (x%y + y) % y }

var comparisons = map[string]func(order int) bool{
	"==": func(order int) bool { return order == 0 },
	"!=": func(order int) bool { return order != 0 },
	"<":  func(order int) bool { return order < 0 },
	"<=": func(order int) bool { return order <= 0 },
	">":  func(order int) bool { return order > 0 },
	">=": func(order int) bool { return order >= 0 },
}

// compare orders two texts, or two numbers. UTF-8 sorts as code points do.
func compare(a, b any) (order int, ok bool) {
	if x, y, ok := both[string](a, b); ok {
		return cmp.Compare(x, y), true
	}
	x, first := asFloat(a)
	y, second := asFloat(b)
	return cmp.Compare(x, y), first && second
}

func asFloat(value any) (f float64, exact bool) {
	switch v := value.(type) {
	case bool:
		if v {
			return 1, true
		}
		return 0, true
	case int64:
		return float64(v), isSmall(v)
	case float64:
		return v, !math.IsNaN(v)
	default:
		return 0, false
	}
}

// differ reports that two scalars are unequal by their types alone.
func differ(a, b any) bool {
	_, firstIsText := a.(string)
	_, secondIsText := b.(string)
	return kindOf(a) == "" && kindOf(b) == "" && (firstIsText != secondIsText || (a == nil) != (b == nil))
}

func (r *run) contains(whole, part any) any {
	if text, needle, ok := both[string](whole, part); ok {
		return strings.Contains(text, needle)
	}
	if key, isText := part.(string); isText && known(whole, dict) != nil {
		_, found := whole.(*object).members[key]
		return found
	}
	if o := known(whole, list); o != nil {
		if found, certain := search(o.items, part); certain {
			return found
		}
	}
	return r.ask("operator", "contains", whole, part)
}

func search(items []any, wanted any) (found, certain bool) {
	for _, item := range items {
		order, comparable := compare(item, wanted)
		if comparable && order == 0 || !comparable && !differ(item, wanted) {
			return comparable, comparable
		}
	}
	return false, true
}

func (r *run) negate(value any) any {
	if n, isWhole := value.(int64); isWhole && isSmall(n) {
		return -n
	}
	return r.ask("operator", "neg", value)
}

func (r *run) join(a, b string) string {
	r.reserve(float64(len(a) + len(b)))
	return a + b
}

// reserveRepeated keeps 'x' * 10000000000 from being made, even in Python.
func (r *run) reserveRepeated(sequence, count any) {
	times, _ := count.(int64)
	if text, isText := sequence.(string); isText {
		r.reserve(float64(len(text)) * float64(max(times, 0)))
	} else if o := known(sequence, list); o != nil {
		r.reserve(itemSize * float64(len(o.items)) * float64(max(times, 0)))
	}
}
