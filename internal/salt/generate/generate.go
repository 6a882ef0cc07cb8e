// Package generate writes what follows from the function declarations: the
// shim's Salt modules, and the manual's reference pages. It knows nothing of
// Kubernetes.
package generate

import (
	"bytes"
	"embed"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

//go:embed *.tmpl
var templateFiles embed.FS

// Files maps relative paths to contents.
type Files map[string][]byte

// folders are where Salt's loaders look, inside the shim's package.
var folders = map[salt.Loader]string{
	salt.Modules:   "modules",
	salt.States:    "states",
	salt.Runners:   "runners",
	salt.Resources: "resources/kubernetes/modules",
}

// Python returns the generated part of the shim's package. Salt needs real
// defs: it reads their signatures, and injects __env__ into their globals.
func Python(functions []salt.Function) (Files, error) {
	return render("module.py.tmpl", functions, func(f salt.Function) string {
		if folders[f.Loader] == "" {
			return ""
		}
		return path.Join(folders[f.Loader], f.Module()+".py")
	})
}

// Reference returns a page of the manual for each module that sys.doc knows.
func Reference(functions []salt.Function) (Files, error) {
	return render("reference.md.tmpl", functions, func(f salt.Function) string {
		if f.Loader != salt.Modules && f.Loader != salt.States && f.Loader != salt.Runners {
			return ""
		}
		return fmt.Sprintf("%s.%s.md", f.Loader, f.Module())
	})
}

// render runs a template once for each file that fileOf names.
func render(name string, functions []salt.Function, fileOf func(salt.Function) string) (Files, error) {
	tmpl, err := template.New(name).Funcs(template.FuncMap{
		"literal": literal, "indent": indent, "docstring": docstring, "keywords": documentedKeywords,
		"sections": sections, "signature": signature,
		"bareName": func(f salt.Function) string { return strings.TrimPrefix(f.Name, f.Module()+".") },
	}).ParseFS(templateFiles, name)
	if err != nil {
		return nil, err
	}
	groups := map[string][]salt.Function{}
	for _, f := range functions {
		if file := fileOf(f); file != "" {
			groups[file] = append(groups[file], f)
		}
	}
	files := Files{}
	for file, group := range groups {
		var content bytes.Buffer
		if err := tmpl.Execute(&content, group); err != nil {
			return nil, err
		}
		files[file] = content.Bytes()
	}
	return files, nil
}

// literal writes a default in Python.
func literal(value any) (string, error) {
	switch v := value.(type) {
	case nil:
		return "None", nil
	case bool:
		return map[bool]string{true: "True", false: "False"}[v], nil
	case int64:
		return strconv.FormatInt(v, 10), nil
	case string:
		return strconv.Quote(v), nil
	default:
		return "", fmt.Errorf("a default of type %T has no Python literal", value)
	}
}

// documentedKeywords leaves out dry_run and test where they do nothing useful.
func documentedKeywords(f salt.Function) salt.Params {
	keywords := slices.Clone(f.Keywords)
	if f.Effect == salt.Previewable && f.Loader != salt.States {
		keywords = f.AllKeywords()
	}
	return slices.DeleteFunc(keywords, func(p salt.Param[any]) bool { return p.Unlisted })
}

func docstring(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"""`, `\"\"\"`, "`", "``").Replace(text)
}

// indent shifts every line of text but the first, and those that are empty.
func indent(spaces int, text string) string {
	lines := strings.Split(text, "\n")
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = strings.Repeat(" ", spaces) + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}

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
