package web

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"math"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/report"
)

//go:embed templates static
var files embed.FS

// A handler answers a request, or returns why it did not.
type handler func(http.ResponseWriter, *http.Request) error

// pages holds each view's template, joined with the layout and the shared parts.
type pages map[string]*template.Template

// page is what the layout is given.
type page struct {
	Title    string
	Section  string // the entry of the menu that it belongs to
	Template string
	Script   string // the name of its module, if it has one
	View     any    // for the template
	Data     any    // for the script, as JSON
	Status   int    // 0 for 200
	// Fault is what is wrong with a field. It stands above the form, which keeps what was typed.
	Fault error
}

func parsePages() pages {
	shared := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"count": thousands, "plural": plural, "figure": figure, "value": parameterText, "has": slices.Contains[[]string], "lower": strings.ToLower,
		"list": func(items ...string) []string { return items }, "times": func(a, b float64) float64 { return a * b },
	}).ParseFS(files, "templates/layout.html", "templates/parts.html", "templates/formula.html"))
	names, _ := fs.Glob(files, "templates/*.html") // fails only for a bad pattern
	all := pages{}
	for _, name := range names {
		all[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return all
}

func (s *Server) render(w http.ResponseWriter, p page) error {
	if p.Fault != nil {
		p.Status, p.Script = statusOf(p.Fault), ""
	}
	return send(w, "text/html; charset=utf-8", p.Status, func(out io.Writer) error { return s.pages[p.Template].Execute(out, p) })
}

// alwaysFresh makes Back ask for a view again, since a job may have begun or ended meanwhile.
func alwaysFresh(w http.ResponseWriter) { w.Header().Set("Cache-Control", "no-store") }

// send writes nothing unless write succeeds, so that an error can still be shown.
func send(w http.ResponseWriter, contentType string, status int, write func(io.Writer) error) error {
	var body bytes.Buffer
	if err := write(&body); err != nil {
		return err
	}
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(max(status, http.StatusOK))
	body.WriteTo(w) // fails only if the reader has left
	return nil
}

func sendJSON(w http.ResponseWriter, status int, value any) error {
	return send(w, "application/json", status, func(out io.Writer) error { return json.NewEncoder(out).Encode(value) })
}

func download(w http.ResponseWriter, name string, write func(io.Writer) error) error {
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return send(w, "text/plain; charset=utf-8", 0, write)
}

// A refusal is a fault of the request.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

func noSuchPage(_ http.ResponseWriter, r *http.Request) error {
	return refuse(http.StatusNotFound, "There is no page at %.100s.", r.URL.Path)
}

func statusOf(err error) int {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.status
	}
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrNoDatabase) {
		return http.StatusNotFound
	}
	return http.StatusInternalServerError
}

// fail explains an error, as JSON to a script and as a page to a reader.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	w.Header().Del("Content-Disposition")
	status := statusOf(err)
	section, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if section == "api" {
		sendJSON(w, status, map[string]string{"error": err.Error()})
		return
	}
	if s.pages[section] == nil || status == http.StatusNotFound && r.Pattern == "GET /" {
		section = ""
	}
	if s.render(w, page{Title: http.StatusText(status), Section: section, Template: "error", View: err.Error(), Status: status}) != nil {
		http.Error(w, err.Error(), status)
	}
}

// emptyView says which commands fill a view.
type emptyView struct {
	Lack     string
	Commands []string
}

// empty shows a view that has nothing in it yet. It turns into the view by itself.
func (s *Server) empty(w http.ResponseWriter, title, lack string, commands ...string) error {
	for i := range commands {
		commands[i] = "farsight " + commands[i] + s.dbFlag()
	}
	return s.render(w, page{Title: title, Section: strings.ToLower(title), Template: "empty", Script: "live", View: emptyView{lack, commands}})
}

// dbFlag is what a command line needs in order to work on this database.
func (s *Server) dbFlag() string {
	if s.config.Database == "farsight.db" {
		return ""
	}
	return strings.TrimPrefix(report.ShellCommand("--db", s.config.Database), report.ShellCommand())
}

func serveStatic(w http.ResponseWriter, r *http.Request) error {
	types := map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}
	content, err := files.ReadFile(strings.TrimPrefix(r.URL.Path, "/"))
	if err != nil {
		return noSuchPage(w, r)
	}
	return send(w, types[path.Ext(r.URL.Path)], 0, func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
}

// servePiece draws a piece that has a name such as white-knight.svg.
func servePiece(w http.ResponseWriter, r *http.Request) error {
	for _, color := range []board.Color{board.White, board.Black} {
		for kind := board.Pawn; kind <= board.King; kind++ {
			if r.PathValue("name") == fmt.Sprintf("%s-%s.svg", sideName(color), kind) {
				w.Header().Set("Cache-Control", "max-age=86400")
				return send(w, svgType, 0, func(out io.Writer) error { return report.WritePiece(out, board.NewPiece(color, kind)) })
			}
		}
	}
	return noSuchPage(w, r)
}

const svgType = "image/svg+xml"

func sideName(c board.Color) string { return strings.ToLower(c.String()) }

// thousands writes a count with commas.
func thousands(n int) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// figure formats a number, or gives a dash for one that was not measured.
func figure(format string, x float64) string {
	if math.IsNaN(x) {
		return "–"
	}
	return fmt.Sprintf(format, x)
}
