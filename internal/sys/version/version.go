// Package version says which Farsight this is.
package version

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// Number is the release that this source is, or follows. It is a constant so
// that all builds of one source agree on it, however they were made.
const Number = "0.3.0"

// Long returns the number with what the compiler recorded about this build.
func Long() string {
	facts := []string{runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	if build, ok := debug.ReadBuildInfo(); ok {
		if module := build.Main.Version; strings.HasPrefix(module, "v") && module != "v"+Number {
			facts = append([]string{"built from " + module}, facts...)
		}
	}
	return fmt.Sprintf("%s (%s)", Number, strings.Join(facts, ", "))
}
