// Package outfile writes a file whole or not at all, compressed if its name ends in .gz or .zst.
package outfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// File is a destination that was found writable. It is written once.
type File struct {
	name   string
	stream *os.File    // a device or a pipe, which cannot be replaced
	target string      // else the path to replace, with links followed
	old    fs.FileInfo // of what is there now; nil if nothing is

	mutex     sync.Mutex
	draft     *os.File // the temporary file, while it exists
	abandoned bool
}

// Write replaces the named file with what content writes, unless either fails.
func Write(name string, content func(io.Writer) error) error {
	file, err := Prepare(name)
	if err != nil {
		return err
	}
	return file.Write(content)
}

// Prepare fails now if the file could not be written later. It changes nothing on disk, so that
// a process that is killed before Write leaves no trace.
func Prepare(name string) (*File, error) {
	f := &File{name: name}
	return f, f.failure(f.prepare())
}

func (f *File) prepare() error {
	existing, err := os.OpenFile(f.name, os.O_WRONLY, 0)
	if err == nil {
		f.old, err = existing.Stat()
		if err == nil && !f.old.Mode().IsRegular() {
			f.stream = existing
			return nil
		}
		existing.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f.target = FollowLinks(f.name)
	defer f.discard()
	_, err = f.newDraft()
	return err
}

// FollowLinks is filepath.EvalSymlinks for a path whose last link may point to a file yet to be made.
func FollowLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(link) {
			link = dir + link // Join would take ".." for the parent of a linked folder's name
		}
		path = link
	}
	return path
}

// Write replaces the file with what content writes, unless either fails.
func (f *File) Write(content func(io.Writer) error) error {
	if f.stream != nil {
		return f.failure(f.fill(f.stream, content))
	}
	return f.failure(f.replace(content))
}

func (f *File) replace(content func(io.Writer) error) error {
	defer f.discard()
	draft, err := f.newDraft()
	if err != nil {
		return err
	}
	if f.old != nil {
		if err := draft.Chmod(f.old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := f.fill(draft, content); err != nil {
		return err
	}
	return os.Rename(draft.Name(), f.target)
}

// fill writes and closes a file. Compression takes the fastest levels, since it runs within a time limit.
func (f *File) fill(file *os.File, content func(io.Writer) error) (err error) {
	defer closeInto(&err, file)
	var archive io.WriteCloser
	switch strings.ToLower(filepath.Ext(f.name)) {
	case ".gz":
		archive, err = gzip.NewWriterLevel(file, gzip.BestSpeed)
	case ".zst":
		archive, err = zstd.NewWriter(file, zstd.WithEncoderLevel(zstd.SpeedFastest))
	default:
		return content(file)
	}
	if err != nil {
		return err
	}
	defer closeInto(&err, archive)
	return content(archive)
}

func closeInto(err *error, c io.Closer) {
	if closeErr := c.Close(); *err == nil {
		*err = closeErr
	}
}

// Abandon removes what an unfinished Write has written, and makes any later one fail.
// It may be called from another goroutine, and after Write.
func (f *File) Abandon() {
	f.mutex.Lock()
	f.abandoned = true
	f.mutex.Unlock()
	f.discard()
	if f.stream != nil {
		f.stream.Close()
	}
}

// newDraft does without os.CreateTemp, whose files only their owner can read.
func (f *File) newDraft() (draft *os.File, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.abandoned {
		return nil, fs.ErrClosed
	}
	dir, _ := filepath.Split(f.target)
	f.draft, err = os.OpenFile(dir+".vmpack-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return f.draft, err
}

func (f *File) discard() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.draft != nil {
		f.draft.Close()
		os.Remove(f.draft.Name()) // gone already, if it has replaced the target
		f.draft = nil
	}
}

// failure puts the user's name for the file in the place of the draft's.
func (f *File) failure(err error) error {
	if err == nil {
		return nil
	}
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return fmt.Errorf("cannot write %s: %w", f.name, err)
}
