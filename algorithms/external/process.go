package external

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	// mostNoise is how much a program may print between two messages, on either stream.
	mostNoise   = 16 << 20
	longestLine = 256 << 20
	// grace is how long a program has to exit, or to make its first offer after the time limit.
	grace        = 2 * time.Second
	pollInterval = 2 * time.Millisecond
)

// errStopped ends a program through no fault of its own.
var errStopped = errors.New("stopped")

var errFlood = fmt.Errorf("the program printed over %d MiB without a message", mostNoise>>20)

// process is a running program. One goroutine talks to it, and no call outlasts a kill.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	lines         *bufio.Scanner
	line          int // the number of the last one read
	outbox        chan []byte
	killed        chan struct{}
	exited        chan struct{}
	exit          error // set before exited is closed
	helpers       sync.WaitGroup
	stderr        io.Writer

	mutex    sync.Mutex
	cause    error     // of the kill
	progress time.Time // when it last made any
	noise    int
	lastSaid []byte // the end of its standard error
}

// start runs a command. It is killed as soon as watch, which is told how long it has made no progress, gives a cause.
func start(c Command, watch func(idle time.Duration) error) (*process, error) {
	cmd, err := c.prepare()
	if err != nil {
		return nil, err
	}
	p := &process{
		cmd: cmd, stderr: cmp.Or(c.Stderr, io.Discard), progress: time.Now(),
		outbox: make(chan []byte, 1), killed: make(chan struct{}), exited: make(chan struct{}),
	}
	// The pipes of exec.Cmd would be closed at the exit, with lines unread.
	input, stdin, inputErr := os.Pipe()
	stdout, output, outputErr := os.Pipe()
	defer input.Close()
	defer output.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = input, output, p, 100*time.Millisecond
	isolate(cmd)
	err = cmp.Or(inputErr, outputErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		stdin.Close()
		stdout.Close()
		return nil, err
	}
	p.stdin, p.stdout, p.lines = stdin, stdout, bufio.NewScanner(stdout)
	p.lines.Buffer(make([]byte, 1<<16), longestLine)
	p.helpers.Go(p.wait)
	p.helpers.Go(p.deliver)
	p.helpers.Go(func() { p.guard(watch) })
	return p, nil
}

func (p *process) wait() {
	err := p.cmd.Wait()
	if !errors.Is(err, exec.ErrWaitDelay) {
		p.exit = err
	}
	killTree(p.cmd.Process) // its children would keep its output open
	close(p.exited)
}

// deliver writes apart from the reading, since a program need not read its input. For that reason errors do not count.
func (p *process) deliver() {
	defer p.stdin.Close()
	for text := range p.outbox {
		_, _ = p.stdin.Write(text)
	}
}

func (p *process) guard(watch func(idle time.Duration) error) {
	for ticks := time.Tick(pollInterval); ; {
		select {
		case <-p.killed:
			return
		case <-ticks:
		}
		p.mutex.Lock()
		idle, noise := time.Since(p.progress), p.noise
		p.mutex.Unlock()
		cause := watch(idle)
		if noise > mostNoise {
			cause = errFlood
		}
		if cause != nil {
			p.kill(cause)
		}
	}
}

// kill ends the program and its children. The first cause counts.
func (p *process) kill(cause error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.cause != nil {
		return
	}
	p.cause = cause
	close(p.killed)
	select {
	case <-p.exited:
	default:
		killTree(p.cmd.Process)
	}
	p.stdin.Close()
	p.stdout.Close()
}

// Write takes the program's standard error.
func (p *process) Write(text []byte) (int, error) {
	const kept = 2000
	_, _ = p.stderr.Write(text) // it is only for the user's eyes
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.noise += len(text)
	p.lastSaid = append(p.lastSaid, text...)
	p.lastSaid = p.lastSaid[max(0, len(p.lastSaid)-kept):]
	return len(text), nil
}

func (p *process) progressed() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.progress = time.Now()
}

func (p *process) send(message any) {
	text, err := json.Marshal(message, json.Deterministic(true))
	if err != nil {
		p.kill(err)
		return
	}
	select {
	case p.outbox <- append(text, '\n'):
	case <-p.killed:
	}
}

// receive returns the next line that is a message, or false if there is none. Other lines are the program's own business.
func receive[M interface{ isMessage() bool }](p *process) (message M, ok bool) {
	for p.lines.Scan() {
		p.line++
		text := bytes.TrimSpace(bytes.TrimPrefix(p.lines.Bytes(), []byte("\ufeff")))
		var m M
		var err error
		if bytes.HasPrefix(text, []byte("{")) {
			err = json.Unmarshal(text, &m)
		}
		if err != nil && m.isMessage() {
			p.reject(err)
			return message, false
		}
		p.mutex.Lock()
		p.noise += len(p.lines.Bytes()) + 1
		if m.isMessage() {
			p.noise = 0
		}
		p.mutex.Unlock()
		if m.isMessage() {
			return m, true
		}
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		p.kill(fmt.Errorf("the program printed a line of over %d MiB", longestLine>>20))
	}
	return message, false
}

// reject kills the program for the line that was read last.
func (p *process) reject(fault error) {
	p.kill(fmt.Errorf("line %d of the program's output: %w", p.line, fault))
}

// end closes the program's input, gives it a moment to exit, and returns what went wrong. Nothing of it is left.
func (p *process) end() error {
	close(p.outbox)
	select {
	case <-p.exited:
		if p.exit != nil {
			p.kill(fmt.Errorf("the program ended with %w", p.exit))
		}
	case <-p.killed:
	case <-time.After(grace):
	}
	p.kill(errStopped)
	p.helpers.Wait()
	if errors.Is(p.cause, errStopped) {
		return nil
	}
	return p.explain(p.cause)
}

// explain adds the last line of the standard error of a program that has ended.
func (p *process) explain(fault error) error {
	said := bytes.TrimSpace(p.lastSaid)
	if len(said) == 0 {
		return fault
	}
	return fmt.Errorf("%w; it last said %.300q", fault, said[bytes.LastIndexByte(said, '\n')+1:])
}
