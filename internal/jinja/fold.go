package jinja

// Jinja's compiler works out ahead of time what is made of literals alone, and
// that shows in three ways. It fails on a result that is undefined or infinite,
// even in a branch that is never taken. It shares equal tuples, and unshares the
// items of a repeated list, and |yaml writes anchors by that.

// unfoldable are the filters whose result, for a constant, may be one of those.
var unfoldable = []string{"first", "last", "float", "load_json", "load_yaml", "to_num", "batch", "slice", "zip"}

// folding is what a parser notes in order to hand such templates over.
type folding struct {
	// variables counts the reads so far that keep an expression from being worked out ahead.
	variables int
	// dumps and shares are the lines of a |yaml, and of a tuple or a product of constants.
	dumps, shares int
}

// checkVaries declines an operation if it and its input, read since the count stood at before, are constant.
func (p *parser) checkVaries(before int, what string) {
	if p.variables == before {
		p.decline("%s of a constant", what)
	}
}

func (f folding) checkAnchors() {
	if f.dumps > 0 && f.shares > 0 {
		handOver(f.shares, "tuples or a product, to which the filter 'yaml' may give anchors")
	}
}
