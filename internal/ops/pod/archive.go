package pod

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/tempfile"
)

// The limits of one copy, which keep a Pod from filling the minion's disk without end.
const (
	maxCopyBytes = 64 << 30
	maxCopyFiles = 1_000_000
)

type copySize struct{ bytes, files int64 }

func (t *copySize) add(size int64) error {
	t.files++
	if t.files > maxCopyFiles {
		return fmt.Errorf("the copy has more than the limit of %d files", maxCopyFiles)
	}
	if size > maxCopyBytes-t.bytes {
		return fmt.Errorf("the copy is larger than the limit of %d GiB", maxCopyBytes>>30)
	}
	t.bytes += size
	return nil
}

// pack writes a tar archive of a file or a directory. A link is followed only if it is the source itself.
func pack(w io.Writer, source string, warn func(string)) error {
	actual, err := filepath.EvalSymlinks(source)
	if err != nil {
		return err
	}
	archive, total := tar.NewWriter(w), copySize{}
	err = filepath.Walk(actual, func(file string, info fs.FileInfo, err error) error {
		if err == nil {
			err = total.add(info.Size())
		}
		if err != nil {
			return err
		}
		if info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			warn(file + " is not a file, a directory or a link, and is not copied")
			return nil
		}
		below, _ := filepath.Rel(actual, file) // Walk stays below it
		return packFile(archive, file, path.Join(filepath.Base(source), below), info)
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

func packFile(archive *tar.Writer, file, name string, info fs.FileInfo) error {
	target, _ := os.Readlink(file) // which only a link has
	header, err := tar.FileInfoHeader(info, target)
	if err != nil {
		return err
	}
	// The minion's users mean nothing in the container.
	header.Name, header.Uid, header.Gid, header.Uname, header.Gname = name, 0, 0, "", ""
	if !info.Mode().IsRegular() {
		return archive.WriteHeader(header)
	}
	content, err := os.Open(file)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err = io.CopyN(archive, content, header.Size)
	return err
}

var errTopIsLink = errors.New("the source is a link")

// An unpacker extracts an archive that a Pod made, and so trusts none of it.
type unpacker struct {
	root *os.Root
	// top is the one name that was asked for.
	top  string
	warn func(string)
}

func (u unpacker) unpack(r io.Reader) error {
	tempfile.Sweep(u.root, ".")
	var total copySize
	for archive := tar.NewReader(r); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = total.add(header.Size)
		}
		if err == nil {
			err = u.extract(header, archive)
		}
		if err != nil {
			return err
		}
	}
}

func (u unpacker) extract(header *tar.Header, content io.Reader) error {
	name, mode := path.Clean(header.Name), header.FileInfo().Mode().Perm()
	switch kind := header.Typeflag; {
	case !u.holds(name) || kind == tar.TypeLink && !u.holds(path.Clean(header.Linkname)):
		return fmt.Errorf("the Pod sent %q, which is outside of what was asked for", header.Name)
	case kind == tar.TypeDir:
		tempfile.Sweep(u.root, name)
		return u.root.MkdirAll(name, mode|0o700)
	case kind == tar.TypeReg:
		return u.place(name, func(temporary string) error { return u.write(temporary, mode, content) })
	case kind == tar.TypeLink:
		target := path.Clean(header.Linkname)
		return u.place(name, func(temporary string) error { return u.root.Link(target, temporary) })
	case kind == tar.TypeSymlink && name == u.top:
		return errTopIsLink
	// A link that only ever leads down cannot escape, even by way of others.
	case kind == tar.TypeSymlink && !path.IsAbs(header.Linkname) &&
		!slices.Contains(strings.Split(header.Linkname, "/"), ".."):
		return u.place(name, func(temporary string) error { return u.root.Symlink(header.Linkname, temporary) })
	default:
		u.warn(fmt.Sprintf("%q is a device, a pipe or a link that could lead outside, and is not copied", name))
		return nil
	}
}

func (u unpacker) holds(name string) bool {
	return filepath.IsLocal(name) && (u.top == "." || name == u.top || strings.HasPrefix(name, u.top+"/"))
}

// place makes a file under another name first, so that a copy which is cut off replaces nothing.
func (u unpacker) place(name string, create func(temporary string) error) error {
	temporary := path.Join(path.Dir(name), tempfile.Name())
	defer u.root.Remove(temporary) //nolint:errcheck // it is usually gone
	if err := create(temporary); err != nil {
		return err
	}
	return u.root.Rename(temporary, name)
}

func (u unpacker) write(name string, mode fs.FileMode, content io.Reader) error {
	file, err := u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
