package master

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// A Process is a roll.Process. It keeps a file of its own locked, which the kernel undoes however it ends.
type Process struct {
	folder, id string
	file       *os.File
}

// NewProcess puts its file below the master's cache directory.
func NewProcess(cacheDirectory string) (p *Process, err error) {
	p = &Process{folder: filepath.Join(cacheDirectory, "kubernetes-rolls"), id: rand.Text()}
	if err := os.MkdirAll(p.folder, 0o755); err != nil {
		return nil, err
	}
	if p.file, err = os.Create(filepath.Join(p.folder, p.id)); err != nil {
		return nil, err
	}
	return p, unix.Flock(int(p.file.Fd()), unix.LOCK_EX)
}

// ID is the name of the file.
func (p *Process) ID() string { return p.id }

// IsRunning knows only the processes of this master.
func (p *Process) IsRunning(id string) (isRunning, isKnown bool) {
	file, err := os.OpenInRoot(p.folder, id)
	if err != nil {
		return false, false
	}
	defer func() { _ = file.Close() }()
	err = unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB)
	isRunning = errors.Is(err, unix.EWOULDBLOCK)
	return isRunning, isRunning || err == nil
}

// End removes the file, unless the process may still be named in a lock.
func (p *Process) End(isLockFreed bool) {
	_ = p.file.Close() // nothing was written
	if isLockFreed {
		_ = os.Remove(p.file.Name()) // an empty file that stays does no harm
	}
}
