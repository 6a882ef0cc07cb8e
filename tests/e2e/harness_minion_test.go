package e2e

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A minion stands in for Salt: it answers the callbacks that the shim's Host would.
type minion struct {
	// home is a temporary folder, and files is the root of salt:// in it.
	home, files string

	mu       sync.Mutex
	settings M
	logged   []string
	events   []M
	// memory is what an engine has had remembered.
	memory M
}

func newMinion(t *testing.T) *minion {
	home := t.TempDir()
	return &minion{home: home, files: filepath.Join(home, "base"), memory: M{}, settings: M{
		"id":                    "local",
		"cachedir":              filepath.Join(home, "cache"),
		"kubernetes.kubeconfig": cluster().admin,
		"kubernetes.context":    "test",
	}}
}

// otherMinion returns an env in the same namespace, with files and settings of its own.
func (e *env) otherMinion(id string) *env {
	other := *e
	other.minion = newMinion(e.T)
	other.set("id", id)
	return &other
}

// set changes the minion's config, and returns the value that it had. omit removes the setting.
func (m *minion) set(name string, value any) (old any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	old, m.settings[name] = m.settings[name], value
	if value == omit {
		delete(m.settings, name)
	}
	return old
}

// log returns the lines so far of Salt's log, progress among them.
func (m *minion) log() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.logged)
}

// progress returns the events so far, each with "tag" and "data".
func (m *minion) progress() []M {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.events)
}

// write puts a file on the file server, and returns its address. A string is dedented,
// a []byte is written as it is, and anything else as JSON.
func (m *minion) write(name string, content any) string {
	data, isBytes := content.([]byte)
	if !isBytes {
		data = []byte(dedent(textOf(content)))
	}
	check(os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	check(os.WriteFile(m.path(name), data, 0o644))
	return "salt://" + name
}

// path returns where a salt:// file is on disk.
func (m *minion) path(address string) string {
	return filepath.Join(m.files, strings.TrimPrefix(address, "salt://"))
}

func (e *env) answer(callback string, arguments L, statesOfRun []step) (any, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch callback {
	case "settings":
		found := maps.Clone(e.settings)
		maps.DeleteFunc(found, func(name string, _ any) bool { return !strings.HasPrefix(name, arguments[0].(string)) })
		return found, nil
	case "salt":
		keywords, _ := arguments[1].(M)
		return e.saltFunction(arguments[0].(string), keywords)
	case "cache_file":
		return e.saltFunction("cp.cache_file", M{"path": arguments[0], "saltenv": arguments[1]})
	case "log":
		e.logged = append(e.logged, arguments[1].(string))
		return nil, nil
	case "progress":
		lines, _ := arguments[0].(L)
		for _, line := range lines {
			e.logged = append(e.logged, line.(string))
		}
		e.events = append(e.events, M{"tag": arguments[1], "data": arguments[2]})
		return nil, nil
	case "job":
		return M{"minion": e.settings["id"], "user": "root", "jid": ""}, nil
	case "states_of_run":
		pairs := L{}
		for _, s := range statesOfRun {
			pairs = append(pairs, L{s.function, s.id})
		}
		return pairs, nil
	case "to_str":
		switch value := arguments[0].(type) {
		case int:
			return fmt.Sprint(value), nil
		case bool:
			return map[bool]string{true: "True", false: "False"}[value], nil
		}
	case "clear_file_lists":
		return true, nil
	case "state_key":
		return fresh(), nil
	case "remember":
		e.memory[arguments[0].(string)] = arguments[1]
		return nil, nil
	case "recall":
		return maps.Clone(e.memory), nil
	case "watch_has_fired", "is_outdated":
		return false, nil
	}
	return nil, e.needsSalt(callback)
}

func (e *env) saltFunction(name string, keywords M) (any, error) {
	root := filepath.Join(e.home, cmp.Or(keywords.Text("saltenv"), "base"))
	switch name {
	case "cp.cache_file":
		path := keywords.Text("path")
		if relative, isServed := strings.CutPrefix(path, "salt://"); isServed {
			path = filepath.Join(root, relative)
		} else if !filepath.IsAbs(path) {
			return nil, e.needsSalt("fetching " + path)
		}
		if info, _ := os.Stat(path); info == nil || info.IsDir() {
			return false, nil
		}
		return path, nil
	case "event.send":
		e.events = append(e.events, keywords)
		return true, nil
	case "cp.list_master":
		paths := []string{}
		return &paths, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && !entry.IsDir() && strings.HasPrefix(path, keywords.Text("prefix")) {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return nil, e.needsSalt(name)
}

func (e *env) needsSalt(what string) error {
	err := fmt.Errorf("%s needs real Salt, so this test belongs in pytest", what)
	e.Error(err)
	return err
}
