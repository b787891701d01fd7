// Package atomicfile replaces a file in one step, so that a reader, a crash or
// a full disk finds either the earlier file or the new one, whole.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// Write replaces the file at path with what write writes. If anything fails,
// the earlier file is as it was and nothing else is left behind.
//
// A symbolic link is followed, and the earlier file's permissions are kept. A
// device or pipe, such as /dev/stdout, is written in place.
func Write(path string, write func(io.Writer) error) error {
	return WriteAtMost(path, fs.ModePerm, write)
}

// WriteAtMost is [Write] for a file that at no time has more than these permissions.
func WriteAtMost(path string, most fs.FileMode, write func(io.Writer) error) error {
	dest, err := resolve(path)
	if err != nil {
		return describe(path, err)
	}
	if dest.stream {
		return describe(path, writeInPlace(path, write))
	}
	return describe(path, dest.replace(most, write))
}

// Check reports whether [Write] could write to path now. It changes nothing.
func Check(path string) error {
	dest, err := resolve(path)
	if err != nil || dest.stream {
		return describe(path, err)
	}
	d, err := newDraft(dest.path, 0o600)
	if err == nil {
		d.discard()
	}
	return describe(path, err)
}

// IsStream reports whether path is something that [Write] writes in place.
func IsStream(path string) bool {
	dest, err := resolve(path)
	return err == nil && dest.stream
}

// SyncFolder waits until the names in a folder are on disk, where the system has
// a way to ask for that.
func SyncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	err = folder.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		err = nil
	}
	return errors.Join(err, folder.Close())
}

// A destination is what a path names once its links are followed.
type destination struct {
	path    string
	earlier fs.FileInfo // nil if there is no file yet
	stream  bool
}

func resolve(path string) (destination, error) {
	const maxLinks = 40
	for range maxLinks {
		// These stand for an open descriptor, even if that is a regular file's.
		if strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/") || path == "/dev/stdout" || path == "/dev/stderr" {
			return destination{stream: true}, nil
		}
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist) && path != "":
			return destination{path: path}, nil
		case err != nil:
			return destination{}, err
		case info.IsDir():
			return destination{}, errors.New("it is a folder")
		case info.Mode().IsRegular() && info.Mode().Perm()&0o222 == 0:
			return destination{}, errors.New("it is read-only")
		case info.Mode()&fs.ModeSymlink == 0:
			return destination{path: path, earlier: info, stream: !info.Mode().IsRegular()}, nil
		}
		target, err := os.Readlink(path)
		if err != nil {
			return destination{}, err
		}
		if !filepath.IsAbs(target) {
			target = folderOf(path) + target
		}
		path = target
	}
	return destination{}, syscall.ELOOP
}

// folderOf returns the folder of path, ending in a separator. It is not
// cleaned, because ".." after a link does not undo the link.
func folderOf(path string) string {
	if folder, _ := filepath.Split(path); folder != "" {
		return folder
	}
	return "." + string(filepath.Separator)
}

func (dest destination) replace(most fs.FileMode, write func(io.Writer) error) error {
	mode := 0o666 & most
	if dest.earlier != nil {
		mode = dest.earlier.Mode().Perm() & most
	}
	d, err := newDraft(dest.path, mode)
	if err != nil {
		return err
	}
	defer d.discard()
	if dest.earlier != nil {
		// This undoes the umask. Some file systems have no permissions to keep, and refuse.
		_ = d.file.Chmod(mode)
	}
	if err := writeBuffered(d.file, write); err != nil {
		return err
	}
	if err := d.file.Sync(); err != nil {
		return err
	}
	return d.publish(dest.path)
}

func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if err := writeBuffered(file, write); err != nil {
		_ = file.Close()
		return err
	}
	return file.Close()
}

func writeBuffered(file *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(causeWriter{file}, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// A causeWriter's errors leave out the file's name, which is the draft's.
type causeWriter struct{ file *os.File }

func (w causeWriter) Write(b []byte) (int, error) {
	n, err := w.file.Write(b)
	return n, Cause(err)
}

// Cause strips the operation and the paths from an error of package os, for a
// message that names the file itself.
func Cause(err error) error {
	switch e := err.(type) { //nolint:errorlint // A wrapped error is the caller's, and keeps its path.
	case *fs.PathError:
		return e.Err
	case *os.LinkError:
		return e.Err
	}
	return err
}

func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, Cause(err))
}
