package player

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/farsight/farsight/internal/sys/process"
)

// Build is a digest of another engine's settings, with the content of each file that they
// name in place of its path: its program, a script or a network. So a rebuilt engine is
// another, and one that has only moved is the same. It is "" for Farsight's own search.
func (p Player) Build() string {
	if !p.IsUCI() {
		return ""
	}
	content := func(word string) string {
		path := word
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.Engine.Dir, path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			if file, err := os.Open(path); err == nil {
				defer file.Close()
				sum := sha256.New()
				io.Copy(sum, file) // what cannot be read cannot be run either
				return fmt.Sprintf("%x", sum.Sum(nil))
			}
		}
		return word
	}
	words := slices.Clone(p.Engine.Command)
	if path, err := process.FindProgram(words[0]); err == nil {
		words[0] = path
	}
	for _, option := range p.Engine.Options {
		words = append(words, option.Name+"=", option.Value)
	}
	for i := range words {
		words[i] = content(words[i])
	}
	if p.Revision != nil { // a script's modules are named nowhere
		words = append(words, p.Revision.content)
	}
	sum := sha256.Sum256(fmt.Appendln(nil, words, p.HashMB, p.Threads))
	return fmt.Sprintf("%.8x", sum[:])
}
