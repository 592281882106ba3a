package web

import (
	"bufio"
	"io"
	"mime"
	"net/http"
)

// stream is download for a file of any size. An error after its first part breaks the
// connection, so that no browser takes what came for the whole.
func stream(w http.ResponseWriter, name string, write func(io.Writer) error) error {
	const firstPart = 1 << 20
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	sent := &watchedWriter{Writer: w}
	out := bufio.NewWriterSize(sent, firstPart)
	if err := write(out); err != nil && sent.begun {
		panic(http.ErrAbortHandler)
	} else if err != nil {
		return err
	}
	out.Flush() // fails only if the reader has left
	return nil
}

type watchedWriter struct {
	io.Writer
	begun bool
}

func (w *watchedWriter) Write(text []byte) (int, error) {
	w.begun = true
	return w.Writer.Write(text)
}
