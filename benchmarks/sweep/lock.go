package sweep

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/vmpack/vmpack/internal/outfile"
)

// lock waits until no other sweep has the named file, and keeps all others out until unlock.
//
// The rows cannot carry the lock: an archive is replaced, and on Windows a lock also shuts out readers.
// The lock file is never removed, as a sweep that waits for it would then lock a file that later ones do not see.
func lock(name string) (unlock func(), err error) {
	unlock, err = lockedfile.MutexAt(lockPath(name)).Lock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", name, err)
	}
	return unlock, nil
}

// lockPath is hidden, so that a pattern such as shards/* finds only rows.
func lockPath(name string) string {
	dir, base := filepath.Split(outfile.FollowLinks(name))
	return dir + "." + base + ".lock"
}

// sharesLock reports whether another name leads to a locked file, for which a sweep would wait on itself.
func sharesLock(locked, other string) bool {
	held, _ := os.Stat(lockPath(locked))
	wanted, _ := os.Stat(lockPath(other))
	return os.SameFile(held, wanted)
}
