package sweep

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/internal/infile"
	"github.com/vmpack/vmpack/internal/outfile"
)

// journal is a CSV file that only grows. A row counts once its line has ended, so a kill or a
// full disk costs the row that was being written and no other.
//
// An archive cannot be cut at a row. It grows as plain text in NAME.part, which close compresses.
type journal struct {
	name   string
	header []string // of the rows that it takes and gives
	stored []string // those columns that the file has
	file   *os.File
	unlock func()
	buffer bytes.Buffer
	csv    *csv.Writer // into buffer
	err    error       // of the first failed write, after which a row would continue a broken one
}

// openJournal waits until no other process has the file, and gives its rows to review. That may
// refuse them, which leaves the file as it is, or return how many at the end to drop.
func openJournal(name string, header []string, review func([]row) (drop int, err error)) (*journal, error) {
	info, err := os.Stat(name)
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is no regular file, which a sweep needs to resume from", name)
	}
	unlock, err := lock(name)
	if err != nil {
		return nil, err
	}
	j := &journal{name: name, unlock: unlock}
	j.csv = csv.NewWriter(&j.buffer)
	err = j.open(header, review)
	if err != nil {
		unlock()
		return nil, err
	}
	return j, nil
}

func (j *journal) open(header []string, review func([]row) (int, error)) error {
	path, unpacked, err := plainCopy(j.name)
	if err != nil {
		return err
	}
	j.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	err = j.resume(header, review)
	if err == nil {
		return nil
	}
	j.file.Close()
	if unpacked {
		os.Remove(path)
		path = j.name
	}
	return fmt.Errorf("%s: %w", path, err)
}

// plainCopy returns the file to add to: the named one, or for an archive its text, which it
// unpacks unless a sweep that was cut off has left it.
func plainCopy(name string) (path string, unpacked bool, err error) {
	if !infile.IsArchive(name) {
		return name, false, nil
	}
	part := outfile.FollowLinks(name) + ".part" // one for all names, or a stale one would replace newer rows
	_, err = os.Stat(name)
	_, partErr := os.Stat(part)
	if partErr == nil || errors.Is(err, fs.ErrNotExist) {
		return part, false, nil
	}
	return part, true, outfile.Write(part, func(w io.Writer) error { return copyText(w, name) })
}

func (j *journal) resume(header []string, review func([]row) (int, error)) error {
	content, err := io.ReadAll(j.file)
	if err != nil {
		return err
	}
	j.header, j.stored = header, storedHeader(content, header)
	rows, ends, err := parseRows(content, header)
	if err != nil {
		return err
	}
	drop, err := review(rows)
	if err != nil {
		return err
	}
	size := ends[len(rows)-drop]
	if err := j.file.Truncate(size); err != nil {
		return err
	}
	if _, err := j.file.Seek(size, io.SeekStart); err != nil || size > 0 {
		return err
	}
	return j.add(header)
}

var errOtherColumns = errors.New("it does not have the columns that this sweep writes")

// parseRows returns the finished rows under the header. The first n of them end at the offset ends[n].
func parseRows(content []byte, header []string) (rows []row, ends []int64, err error) {
	text, stored := bytes.TrimPrefix(content, []byte(byteOrderMark)), storedHeader(content, header)
	if bytes.HasPrefix([]byte(strings.Join(header, ",")), text) {
		return nil, []int64{0}, nil
	}
	start := int64(len(content) - len(text))
	lines := csv.NewReader(bytes.NewReader(text[:bytes.LastIndexByte(text, '\n')+1]))
	if first, _ := lines.Read(); !slices.Equal(first, stored) {
		return nil, nil, errOtherColumns
	}
	for {
		ends = append(ends, start+lines.InputOffset())
		cells, err := lines.Read()
		if errors.Is(err, io.EOF) {
			return rows, ends, nil
		}
		if err != nil {
			return nil, nil, err
		}
		rows = append(rows, row(cells).convert(stored, header))
	}
}

// add appends rows in one write.
func (j *journal) add(rows ...row) error {
	for _, cells := range rows {
		_ = j.csv.Write(cells.convert(j.header, j.stored)) // a buffer takes everything
	}
	j.csv.Flush()
	if j.err == nil {
		_, j.err = j.buffer.WriteTo(j.file)
	}
	return j.err
}

func (j *journal) close() error {
	defer j.unlock()
	if !infile.IsArchive(j.name) || j.err != nil {
		return errors.Join(j.file.Sync(), j.file.Close())
	}
	err := outfile.Write(j.name, func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(j.file, 0, math.MaxInt64))
		return err
	})
	if err := errors.Join(err, j.file.Close()); err != nil {
		return err
	}
	// Until the archive is on the disk, a power cut would leave no other copy of the rows.
	archive, err := os.OpenFile(j.name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	err = errors.Join(archive.Sync(), archive.Close())
	if err != nil {
		return err
	}
	return os.RemoveAll(j.file.Name())
}
