package process

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
)

// gamesFolder is where Debian puts chess engines. It is often not on PATH.
const gamesFolder = "/usr/games"

// FindProgram returns the path of a program.
func FindProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err == nil {
		return path, nil
	}
	if filepath.Base(name) != name {
		return "", errors.Unwrap(err)
	}
	if runtime.GOOS == "windows" {
		return "", fmt.Errorf(`no such program on PATH; for a file in this folder write .\%s`, name)
	}
	if path, err := exec.LookPath(filepath.Join(gamesFolder, name)); err == nil {
		return path, nil
	}
	return "", fmt.Errorf("no such program on PATH or in %s; for a file in this folder write ./%s", gamesFolder, name)
}
