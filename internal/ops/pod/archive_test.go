package pod

import (
	"archive/tar"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func archiveOf(t *testing.T, headers ...tar.Header) *bytes.Buffer {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, header := range headers {
		testkit.Must(t, writer.WriteHeader(&header))
		_, err := writer.Write(make([]byte, header.Size))
		testkit.Must(t, err)
	}
	testkit.Must(t, writer.Close())
	return &archive
}

func unpackInto(t *testing.T, destination string, archive io.Reader) error {
	root, err := os.OpenRoot(destination)
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, root.Close()) })
	return unpacker{root, "top", func(string) {}}.unpack(archive)
}

func file(name string) tar.Header {
	return tar.Header{Name: name, Typeflag: tar.TypeReg, Mode: 0o644, Size: 2000}
}

func TestArchiveCannotWriteBeyondWhatWasAskedFor(t *testing.T) {
	link := func(kind byte, target string) tar.Header {
		return tar.Header{Name: "top/link", Typeflag: kind, Linkname: target}
	}
	home := t.TempDir()
	destination := filepath.Join(home, "destination")
	testkit.Must(t, os.MkdirAll(filepath.Join(destination, "top"), 0o700))
	testkit.Must(t, os.Symlink(home, filepath.Join(destination, "top", "present")))
	for _, headers := range [][]tar.Header{
		{file("../escaped")},
		{file(filepath.Join(home, "escaped"))},
		{file("top/../escaped")},
		{file("escaped")},
		{file("top/present/escaped")},
		{link(tar.TypeSymlink, ".."), file("top/link/escaped")},
		{link(tar.TypeSymlink, home), file("top/link/escaped")},
		{link(tar.TypeLink, "../elsewhere")},
	} {
		err := unpackInto(t, destination, archiveOf(t, headers...))
		outside, _ := os.ReadDir(home)
		beside, _ := os.ReadDir(destination)
		if err == nil || len(outside) != 1 || len(beside) != 1 {
			t.Errorf("%v gave %v, and left %v and %v", headers, err, outside, beside)
		}
	}
}

func TestCopyThatIsCutOffReplacesNothing(t *testing.T) {
	destination := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(destination, "top"), []byte("earlier"), 0o600))
	testkit.WantError(t, unpackInto(t, destination, io.LimitReader(archiveOf(t, file("top")), 1000)), "unexpected EOF")
	content, _ := os.ReadFile(filepath.Join(destination, "top"))
	if left, _ := os.ReadDir(destination); string(content) != "earlier" || len(left) != 1 {
		t.Errorf("left %q among %v", content, left)
	}
}
