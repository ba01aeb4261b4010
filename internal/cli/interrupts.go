package cli

import (
	"context"
	"sync"
	"time"

	"github.com/vmpack/vmpack/internal/outfile"
)

// echoTime is how long a further signal counts as the first one again: timeout(1) and job
// schedulers send theirs both to the process and to its group.
const echoTime = 100 * time.Millisecond

// interrupts holds what a signal needs to end a command cleanly.
type interrupts struct {
	mutex   sync.Mutex
	cancel  context.CancelFunc // of the search; nil before it
	first   time.Time          // when it was called
	pending []*outfile.File
}

// Interrupt tells a search to end with its best result. If there is none, or it has been told
// before, Interrupt removes unfinished output and reports false: the process is to exit at once.
func (i *interrupts) Interrupt() bool {
	if i.endSearch() {
		return true
	}
	i.abandonOutput()
	return false
}

func (i *interrupts) endSearch() bool {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if i.cancel != nil && i.first.IsZero() {
		i.cancel()
		i.first = time.Now()
	}
	return time.Since(i.first) < echoTime
}

// interruptible returns a context that the next signal ends, instead of the process.
func (i *interrupts) interruptible(ctx context.Context) context.Context {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	ctx, i.cancel = context.WithCancel(ctx)
	return ctx
}

// watchOutput has a file abandoned when the program ends, however it does.
func (i *interrupts) watchOutput(file *outfile.File) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.pending = append(i.pending, file)
}

func (i *interrupts) abandonOutput() {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	for _, file := range i.pending {
		file.Abandon()
	}
}
