package atomicfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Guard refuses a path that no output may take: any SQLite database or its
// journal, and any of the given files, however its path is spelt or linked.
// Stdin counts among those if it is redirected from a file.
func Guard(path string, stdin io.Reader, others ...string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil // a device or a pipe holds nothing to lose
	}
	if file, ok := stdin.(*os.File); ok {
		if redirected, _ := file.Stat(); os.SameFile(info, redirected) {
			return fmt.Errorf("would overwrite %s, which is standard input", path)
		}
	}
	target, _ := resolve(path)
	for _, suffix := range DatabaseFiles("") {
		if name, found := strings.CutSuffix(target, suffix); found && isDatabase(name) {
			return fmt.Errorf("would overwrite the database %s", strings.TrimSuffix(path, suffix))
		}
	}
	for _, other := range others {
		if Same(path, other) {
			return fmt.Errorf("would overwrite %s, which this command uses", other)
		}
	}
	return nil
}

// DatabaseFiles returns the path of an SQLite database, and those of its journals.
func DatabaseFiles(path string) []string {
	return []string{path, path + "-wal", path + "-shm", path + "-journal"}
}

// Same reports whether two paths lead to one file, even one that is yet to be made.
func Same(a, b string) bool {
	place := func(path string) (folder os.FileInfo, name string) {
		path, _ = resolve(path)
		folder, _ = os.Stat(filepath.Dir(path))
		if runtime.GOOS == "windows" {
			path = strings.ToLower(path)
		}
		return folder, filepath.Base(path)
	}
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	if first != nil || second != nil || a == "" || b == "" {
		return os.SameFile(first, second)
	}
	firstFolder, firstName := place(a)
	secondFolder, secondName := place(b)
	return firstName == secondName && os.SameFile(firstFolder, secondFolder)
}

func isDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return string(head) == magic
}
