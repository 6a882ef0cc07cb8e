package jinja

// Jinja's compiler folds constant expressions, which shows in three ways. It fails on a result that is undefined or
// infinite, even in a branch that is never taken. It shares equal tuples. And it unshares the items of a repeated list.
// |yaml writes anchors for shared values, so the last two change its output.

// unfoldable are the filters whose result, for a constant, may be undefined, infinite or a tuple.
var unfoldable = []string{"first", "last", "float", "load_json", "load_yaml", "to_num", "batch", "slice", "zip"}

// folding is what a parser notes in order to hand such templates over.
type folding struct {
	// variables counts the reads so far that keep an expression from being folded.
	variables int
	// dumps and shares are the lines of a |yaml, and of a tuple or a product of constants.
	dumps, shares int
}

// checkVaries declines an operation whose input is constant: no variable has been read since the count was before.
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
