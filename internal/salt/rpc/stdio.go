package rpc

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// TakeStdio moves the process's standard input and output to private
// descriptors, which no child inherits, and returns them. Afterwards stdin is
// the null device and stdout is stderr, so that a library that prints, or a
// credential plugin that prompts, cannot corrupt the wire.
func TakeStdio() (in, out *os.File, err error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	defer null.Close()
	if in, err = displace(os.Stdin, null); err != nil {
		return nil, nil, err
	}
	out, err = displace(os.Stdout, os.Stderr)
	return in, out, err
}

func displace(standard, replacement *os.File) (*os.File, error) {
	const firstFree = 3
	private, err := unix.FcntlInt(standard.Fd(), unix.F_DUPFD_CLOEXEC, firstFree)
	if err == nil {
		err = unix.Dup2(int(replacement.Fd()), int(standard.Fd()))
	}
	if err != nil {
		return nil, fmt.Errorf("take over %s: %w", standard.Name(), err)
	}
	return os.NewFile(uintptr(private), standard.Name()), nil
}
