package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// KeepOld copies a file that is about to be replaced to PATH.old or, if that is
// taken, to PATH.old-2 and so on. The copy is no more readable than the file.
// It returns the copy's name, or "" if there is no regular file to keep.
func KeepOld(path string) (string, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return "", nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	backup := Unused(path+".old", "")
	file, err := os.OpenFile(backup, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return "", failure(backup, err)
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", failure(backup, errors.Join(err, os.Remove(backup)))
	}
	return backup, nil
}

// WriteDraft is WriteBytes for what its user is meant to edit. It replaces no
// file, unless that is empty or holds the same already.
func WriteDraft(path string, content []byte) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if info.Size() == int64(len(content)) {
			if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
				return nil
			}
		}
		return fmt.Errorf("%s exists, and a draft replaces no file; name another, or remove it first", path)
	}
	return WriteBytes(path, content)
}
