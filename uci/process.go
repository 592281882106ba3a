package uci

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/farsight/farsight/internal/sys/process"
)

const (
	// exitGrace is how long a process that is on its way out may take.
	exitGrace = 500 * time.Millisecond
	// stderrTail is how many of an engine's last bytes are kept, and stderrQuote how many an error quotes.
	stderrTail, stderrQuote = 8 << 10, 200
	// lineBuffer lets an engine print in bursts without waiting for us.
	lineBuffer = 64
)

// engineProcess is a running engine and its pipes.
type engineProcess struct {
	cmd           *exec.Cmd
	kill          func() // ends it, with anything that it started
	ended         func() // is called when it has ended
	stdin, stdout *os.File
	log           *Log
	lines         chan string   // closed at the end of the output
	exited        chan struct{} // closed when the process has been waited for
	stderr        tail          // to be read only after exited
}

func startProcess(command []string, dir string, log *Log) (*engineProcess, error) {
	program := command[0]
	if dir != "" && !filepath.IsAbs(program) && filepath.Base(program) != program {
		program, _ = filepath.Abs(filepath.Join(dir, program))
	}
	path, err := process.FindProgram(program)
	if err != nil {
		return nil, err
	}
	p := &engineProcess{
		cmd:    exec.Command(path, command[1:]...),
		log:    log,
		lines:  make(chan string, lineBuffer),
		exited: make(chan struct{}),
	}
	// Pipes of our own, unlike exec's, outlive Wait and take deadlines.
	var theirStdin, theirStdout *os.File
	if theirStdin, p.stdin, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer theirStdin.Close()
	if p.stdout, theirStdout, err = os.Pipe(); err != nil {
		p.stdin.Close()
		return nil, err
	}
	defer theirStdout.Close()
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = theirStdin, theirStdout, &p.stderr
	p.cmd.Dir, p.cmd.WaitDelay = dir, exitGrace

	started := make(chan error)
	go p.run(started)
	if err := <-started; err != nil {
		p.stdin.Close()
		p.stdout.Close()
		return nil, err
	}
	go p.read()
	return p, nil
}

// run starts the process and sees it out, with anything that it started.
func (p *engineProcess) run(started chan<- error) {
	// Linux ties a child's life to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var err error
	p.kill, err = process.Start(p.cmd)
	started <- err
	if err == nil {
		p.cmd.Wait() // the status is kept in ProcessState
		p.kill()
		close(p.exited)
	}
}

func (p *engineProcess) read() {
	defer close(p.lines)
	reader := bufio.NewReader(p.stdout)
	for {
		line, err := readLine(reader)
		if err != nil && err != errLongLine {
			return
		}
		p.log.write("<", line)
		p.lines <- line
	}
}

// send writes a line. The timeout covers an engine that has ceased to read.
func (p *engineProcess) send(line string, timeout time.Duration) error {
	p.log.write(">", line)
	if p.stdin.SetWriteDeadline(time.Now().Add(timeout)) != nil { // the pipes of Windows take none
		defer time.AfterFunc(timeout, p.kill).Stop()
	}
	_, err := io.WriteString(p.stdin, line+"\n")
	return err
}

// end gives the process some time to exit, then kills it and frees its pipes.
func (p *engineProcess) end(grace time.Duration) {
	p.stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(grace):
		p.kill()
		<-p.exited
	}
	p.ended()
	p.stdout.Close()
	for range p.lines {
	}
}

// causePattern finds the line on which a program says why it ends. Rust needs two.
var causePattern = regexp.MustCompile(`(?m)^.*(panicked at.*:\n|panic: |panicked at|Assertion|Exception|Error: |fatal error).*$`)

// lastWords describes how an ended process went.
func (p *engineProcess) lastWords() string {
	words := p.cmd.ProcessState.String()
	text := strings.TrimSpace(string(p.stderr))
	if cause := causePattern.FindString(text); cause != "" { // it stands before any stack trace
		text = cause[:min(len(cause), stderrQuote)]
	}
	if text != "" {
		words += fmt.Sprintf(", after printing %q", text[max(0, len(text)-stderrQuote):])
	}
	return words
}

// tail keeps the last bytes written to it.
type tail []byte

func (t *tail) Write(text []byte) (int, error) {
	all := append(*t, text...)
	*t = append(all[:0], all[max(0, len(all)-stderrTail):]...)
	return len(text), nil
}
