package player

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/internal/sys/process"
)

// shownOutput is how many of a failed build's last bytes an error quotes.
const shownOutput = 2000

// BuildCommand is a line for the shell. It may hold a password, so it is printed and
// stored only as a digest, which still tells it from other lines.
type BuildCommand string

// String returns the digest, or "" for no command.
func (c BuildCommand) String() string {
	if c == "" {
		return ""
	}
	return "sha256:" + digestOf(string(c))
}

// digestOf returns 16 digits that stand for a text.
func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%.8x", sum[:])
}

// MarshalText returns the digest.
func (c BuildCommand) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// BuildError is a build that failed, hung or made no engine.
type BuildError struct {
	Err error
	// Output is the end of what the build printed, without secrets.
	Output string
}

func (e *BuildError) Error() string {
	if e.Output == "" {
		return fmt.Sprintf("the build failed: %v", e.Err)
	}
	return fmt.Sprintf("the build failed: %v. It ended with:\n%s", e.Err, e.Output)
}

func (e *BuildError) Unwrap() error { return e.Err }

// errBuildHangs is the cause of a BuildError whose build had to be killed.
var errBuildHangs = errors.New("it did not end")

// run runs the line in a folder within a copy. Its temporary files go to temp, since a
// compiler that is killed leaves them behind.
func (c BuildCommand) run(ctx context.Context, copied, folder, temp string, timeout time.Duration) error {
	timeout = cmp.Or(timeout, defaultBuildTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var output outputTail
	cmd := process.Shell(string(c))
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Join(copied, folder), &output, &output
	cmd.Env = append(withoutRepository(cmd.Environ()), "TMPDIR="+temp, "TMP="+temp,
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(copied), // a repository around the copy is not the engine's
		"PYTHONDONTWRITEBYTECODE=1")                     // which passes for current if the size and the second are the same
	err := process.Run(limited, cmd)
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if limited.Err() != nil {
		err = fmt.Errorf("%w within %v", errBuildHangs, timeout)
	}
	text := c.hideSecrets(string(output))
	text = text[max(0, len(text)-shownOutput):]
	return &BuildError{err, strings.TrimSpace(strings.ToValidUTF8(text, ""))}
}

// withoutRepository drops the variables by which git, in one of its hooks, would lead
// a command back to the author's repository and index.
func withoutRepository(environment []string) []string {
	return slices.DeleteFunc(environment, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
}

const (
	secretName = `(?i:token|secret|pass|key|auth|cred|bearer)`
	shellWord  = `("[^"]*"|'[^']*'|[^\s"';&|]+)`
)

var (
	secretVariable = regexp.MustCompile(`^[^=]*` + secretName + `[^=]*=(.{6,})`)
	// secretForms match a secret in a command line, as their first group.
	secretForms = []*regexp.Regexp{
		regexp.MustCompile(secretName + `[\w-]*(?:=|: *)` + shellWord),
		regexp.MustCompile(`(?:-[\w-]*` + secretName + `[\w-]*|Bearer|Basic|-u|--user) +` + shellWord),
		regexp.MustCompile(`://([^\s/]+)@`),
		regexp.MustCompile(`([\w-]*[A-Za-z0-9]{20}[\w-]*)`),
	}
)

// hideSecrets blanks in a build's output, which often echoes its commands, whatever looks
// like a secret in the line or in the environment.
func (c BuildCommand) hideSecrets(output string) string {
	const shortest = 3
	var secrets []string
	for _, form := range secretForms {
		for _, match := range form.FindAllStringSubmatch(string(c), -1) {
			secrets = append(secrets, strings.Trim(match[1], `"'`))
		}
	}
	for _, variable := range os.Environ() {
		if match := secretVariable.FindStringSubmatch(variable); match != nil {
			secrets = append(secrets, match[1])
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		if len(secret) >= shortest {
			output = strings.ReplaceAll(output, secret, "***")
		}
	}
	return output
}

// outputTail keeps the last bytes written to it: more than are shown, so that a secret
// which begins before those is still known.
type outputTail []byte

func (t *outputTail) Write(text []byte) (int, error) {
	const kept = 8 * shownOutput
	all := append(*t, text...)
	*t = append(all[:0], all[max(0, len(all)-kept):]...)
	return len(text), nil
}
