package generate

import (
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A section of the reference describes one function, or one family of them.
type section struct {
	salt.Function
	// Members is empty for a function that has no family.
	Members []salt.Function
}

func sections(functions []salt.Function) []*section {
	var all []*section
	families := map[string]*section{}
	for _, f := range functions {
		if f.Family.Name == "" {
			all = append(all, &section{Function: f})
			continue
		}
		s := families[f.Family.Name]
		if s == nil {
			s = &section{Function: salt.Function{Loader: f.Loader, Name: f.Family.Name, Doc: f.Family.Doc,
				Example: f.Example, Effect: f.Effect}}
			all, families[f.Family.Name] = append(all, s), s
		}
		s.Members = append(s.Members, f)
		for _, p := range salt.List(f.Params, f.Keywords) {
			if !p.In(s.Keywords) {
				s.Keywords = append(s.Keywords, p)
			}
		}
	}
	return all
}

// signature lists a function's positional parameters, with those that are optional in brackets.
func signature(f salt.Function) string {
	var required, optional []string
	for _, p := range f.Params {
		if p.Required {
			required = append(required, p.Name)
		} else {
			optional = append(optional, p.Name)
		}
	}
	if optional != nil {
		required = append(required, "["+strings.Join(optional, " ")+"]")
	}
	return strings.Join(append([]string{f.Name}, required...), " ")
}
