package tree

import (
	"errors"
	"io/fs"
	"slices"
	"testing"
)

func TestAWalkFindsEveryFileAndFetchesEachOnce(t *testing.T) {
	nodes := map[string]Node{
		".": {IsDirectory: true, Entries: []string{"a/", "b"}}, "a": {IsDirectory: true, Entries: []string{"c"}},
		"a/c": {Content: []byte("deep")}, "b": {Content: []byte("top")},
	}
	files := New(func(name string) (Node, error) {
		node, isLeft := nodes[name]
		delete(nodes, name)
		if !isLeft {
			return node, fs.ErrNotExist
		}
		return node, nil
	})

	for range 2 {
		var contents []string
		err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				var data []byte
				data, err = fs.ReadFile(files, name)
				contents = append(contents, string(data))
			}
			return err
		})
		if err != nil || !slices.Equal(contents, []string{"deep", "top"}) {
			t.Fatalf("got %q, %v", contents, err)
		}
	}
	if _, err := files.Open("absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	if _, err := files.Open("../b"); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a path out of the tree gives %v", err)
	}
}
