package jinja

import (
	"slices"
	"strings"
)

// These are what a template may call. None has a side effect, and Salt has had each since 3006.
var (
	filterNames = strings.Fields(`abs avg base64_decode base64_encode batch capitalize center compare_dicts
		compare_lists count d default dictsort difference e escape first flatten float format groupby hmac_compute
		human_to_bytes indent int intersect ip_host ipaddr ipv4 ipv6 ipwrap is_hex is_ip is_ipv4 is_ipv6 is_list items
		join json last length list load_json load_text load_yaml lower map max md5 min path_join quote regex_escape
		regex_match regex_replace regex_search reject rejectattr replace reverse round safe select selectattr sequence
		sha1 sha256 sha512 slice sort sorted_ignorecase string sum symmetric_difference title to_bool to_camelcase
		to_num to_snake_case tojson traverse trim truncate union unique upper urlencode uuid wordwrap yaml
		yaml_dquote yaml_encode yaml_squote zip`)
	testNames = strings.Fields(`boolean defined divisibleby eq equalto even false float ge gt in integer iterable le
		list lower lt mapping match ne none number odd sequence string true undefined upper`)
	methodNames = strings.Fields(`capitalize count decode encode endswith find format get index isdigit items join keys
		lower lstrip partition replace rpartition rsplit rstrip split splitlines startswith strip title upper values
		zfill`)
	// config.get is not among these, since it runs the driver of an sdb:// value.
	saltFunctions = strings.Fields(`config.option grains.get grains.item hashutil.base64_b64decode
		hashutil.base64_b64encode hashutil.base64_encodestring hashutil.sha256_digest mine.get pillar.get pillar.item`)
)

// arguments are those of a call. The last of values are named by keywords.
type arguments struct {
	values   []any
	keywords []string
}

// An argumentList is that of a call in the template's text.
type argumentList struct {
	values   []expr
	keywords []string
}

func (l argumentList) of(r *run) arguments { return arguments{evaluate(r, l.values), l.keywords} }

// arguments parses a call's arguments, from after its opening bracket.
func (p *parser) arguments() (l argumentList) {
	p.separated(")", func() {
		t := p.tokens[0]
		switch named := t.kind == word && p.accept(t.text, "="); {
		case named && !slices.Contains(l.keywords, t.text):
			l.keywords = append(l.keywords, t.text)
		case l.keywords != nil:
			p.decline(unknownSyntax)
		}
		l.values = append(l.values, p.expression())
	})
	return l
}

// isInGo reports whether a call may be done without Python. In a loop it must be, or Salt is the faster.
func (p *parser) isInGo(sort, name string, args argumentList) bool {
	found := args.keywords == nil && slices.Contains(inGo[sort+" "+name], len(args.values))
	if !found && p.frame.inLoop {
		p.decline("the %s '%s' in a loop", sort, name)
	}
	return found
}

func (p *parser) oneOf(names []string, what, name string) string {
	if !slices.Contains(names, name) {
		p.decline("the %s '%s'", what, name)
	}
	return name
}

func (p *parser) filter(input expr) expr {
	name, args := p.oneOf(filterNames, "filter", p.word()), argumentList{}
	if name == "yaml" {
		p.dumps = p.line
	}
	if p.accept("(") {
		if name == "map" {
			p.checkMapped()
		}
		args = p.arguments()
	}
	return p.apply("filter", name, input, args, (*run).filter)
}

// apply does a filter or a test in Go if it can, and otherwise asks Python.
func (p *parser) apply(operation, name string, input expr, list argumentList, do builtin) expr {
	isInGo := p.isInGo(operation, name, list)
	return func(r *run) any {
		value, args := input(r), list.of(r)
		if isInGo {
			if result, done := do(r, name, value, args.values); done {
				return result
			}
		}
		return r.ask(operation, r.spread(args, name, value)...)
	}
}

// checkMapped requires the filter that map is to call to be in filterNames too.
func (p *parser) checkMapped() {
	if p.at("attribute", "=") {
		return
	}
	name, _ := p.tokens[0].value.(string)
	if name == "yaml" {
		p.dumps = p.line
	}
	if name == "map" || !slices.Contains(filterNames, name) || p.tokens[1].text != "," && p.tokens[1].text != ")" {
		p.decline("'map' with a filter that only Salt runs")
	}
}

func (p *parser) test(input expr) expr {
	name, args := p.oneOf(testNames, "test", p.word()), argumentList{}
	switch t := p.tokens[0]; {
	case p.accept("("):
		args = p.arguments()
	case p.at("else"), p.at("or"), p.at("and"):
	case t.kind == word, t.kind == literal, p.at("["), p.at("{"):
		args.values = []expr{p.postfix()}
	}
	return p.apply("test", name, input, args, (*run).test)
}

func (p *parser) method(owner expr, name string) expr {
	p.oneOf(methodNames, "method", name)
	if name == "items" && p.tag == "set" { // whose tuples are new to each loop over it
		p.shares = p.line
	}
	p.variables++ // Jinja makes no call ahead of time
	list := p.arguments()
	isInGo := p.isInGo("method", name, list)
	return func(r *run) any {
		value := owner(r)
		if isUndefined(value) {
			r.attribute(value, name) // raises, before any argument can
		}
		args := list.of(r)
		if isInGo {
			if result, done := r.method(name, value, args.values); done {
				return result
			}
		}
		return r.ask("call", r.spread(args, r.describe(other, nil, "getattr", value, name))...)
	}
}

func (p *parser) global() string {
	p.variables++
	p.called = append(p.called, p.tokens[0])
	return p.word()
}

func (p *parser) globalFunction() expr {
	name := p.global()
	p.expect("(")
	args := p.arguments()
	return func(r *run) any { return r.global(name, args.of(r)) }
}

// saltFunction reads salt['a.b'](...) or salt.a.b(...).
func (p *parser) saltFunction() expr {
	p.global()
	var path []string
	lookup := "getattr"
	if p.accept("[") {
		name, _ := p.next().value.(string)
		path, lookup = []string{name}, "getitem"
		if !p.accept("]") {
			p.decline("a Salt function with a computed name")
		}
	}
	for lookup == "getattr" && p.accept(".") {
		path = append(path, p.word())
	}
	if !p.operator("(") {
		p.decline("'salt', other than to call a function")
	}
	name, args := p.oneOf(saltFunctions, "function", strings.Join(path, ".")), p.arguments()
	p.isInGo("function", name, args)
	return func(r *run) any {
		function := r.describe(other, nil, "resolve", "salt")
		for _, part := range path {
			function = r.describe(other, nil, lookup, function, part)
		}
		return r.ask("call", r.spread(args.of(r), function)...)
	}
}

// spread returns a call in Python's form: the leading operands, a list of arguments, and a dict of keyword arguments.
func (r *run) spread(args arguments, leading ...any) []any {
	positional := len(args.values) - len(args.keywords)
	var named []any
	for i, keyword := range args.keywords {
		named = append(named, keyword, args.values[positional+i])
	}
	return append(leading, r.newList("list", args.values[:positional]), r.newDict(named))
}
