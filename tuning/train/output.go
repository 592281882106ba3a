package train

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/atomicfile"
)

// write gives the final weights their file.
func (t *trainer) write(ctx context.Context, summary *Summary) error {
	if t.Out == "" {
		return nil
	}
	path, ending := t.Out, filepath.Ext(t.Out)
	for n := 2; t.OutIsDefault && !t.mayReplace(ctx, path, summary.Weights); n++ {
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(t.Out, ending), n, ending)
	}
	if path != t.Out {
		t.reporter.Warnf("%s is no result that the database holds, so it stays, and the new weights go to %s", t.Out, path)
	}
	if err := atomicfile.Write(path, summary.Weights.Write); err != nil {
		return err
	}
	summary.Out = path
	return nil
}

// writeSoFar gives the best weights of an interrupted run their file, unless that would replace one.
func (t *trainer) writeSoFar(summary *Summary) error {
	if t.Out == "" || summary.WeightsID == t.startID || exists(t.Out) {
		return nil
	}
	if err := atomicfile.Write(t.Out, summary.Weights.Write); err != nil {
		return err
	}
	summary.Out = t.Out
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// mayReplace reports whether it loses nothing to write some weights to a path: it has no file,
// or those weights, or the result of a fit that the database holds. In doubt, it says no.
func (t *trainer) mayReplace(ctx context.Context, path string, with *eval.Weights) bool {
	if !exists(path) {
		return true
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	old, err := eval.Load(path)
	if err != nil {
		return false
	}
	if sameFile(old, with) {
		return true
	}
	list, _ := t.DB.ListWeights(ctx)
	hash := old.Hash()
	for _, info := range list {
		if info.Hash != hash || info.Parent == 0 {
			continue
		}
		if stored, err := t.DB.Weights(ctx, info.ID); err == nil && sameFile(old, stored.Weights) {
			return true
		}
	}
	return false
}

// sameFile compares K and the provenance too, which a hash leaves out.
func sameFile(a, b *eval.Weights) bool {
	var first, second bytes.Buffer
	return a.Write(&first) == nil && b.Write(&second) == nil && bytes.Equal(first.Bytes(), second.Bytes())
}
