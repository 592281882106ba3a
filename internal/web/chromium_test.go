package web

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/farsight/farsight/internal/testkit"
)

// startBrowser starts the Chromium on PATH, or skips the test.
func startBrowser(t *testing.T) context.Context {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
			chromedp.WSURLReadTimeout(patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		// A killed Chromium leaves the folder of its socket behind.
		options = append(options, chromedp.Env("TMPDIR="+t.TempDir()))
		for _, flag := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "force-prefers-reduced-motion"} {
			options = append(options, chromedp.Flag(flag, true))
		}
		allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
		t.Cleanup(stop)
		browser, stop := chromedp.NewContext(allocator)
		t.Cleanup(stop)
		check(t, chromedp.Do(browser))
		// Asked to close, it ends its helpers, which would go on writing to a profile that is being removed.
		t.Cleanup(func() {
			ctx, cancel := context.WithTimeout(browser, patience)
			defer cancel()
			_ = chromedp.Cancel(ctx) // if not, it is killed
		})
		return browser
	}
	t.Skip("Chromium is not on PATH")
	return nil
}

// patience is long, for a busy machine. Only a failing test waits it out.
const patience = 60 * time.Second

// tab drives the browser as a reader would, with the mouse and the keyboard.
type tab struct {
	*testing.T
	browser context.Context
	*site
}

// watchConsole fails the test for whatever its pages write to the console.
// The browser also logs each refused request there, which only some tests expect.
func (t tab) watchConsole(expectsRefusals bool) {
	const sentinel = "end of test"
	ctx, cancel := context.WithCancel(t.browser)
	messages := chromedp.Console(ctx)
	t.Cleanup(func() {
		defer cancel()
		t.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf("console.log(%q)", sentinel)))
		for message, err := range messages {
			check(t, err)
			if message.Text == sentinel {
				return
			}
			if !expectsRefusals || !strings.Contains(message.Text, "the server responded with a status of 4") {
				t.Errorf("console: %v", message)
			}
		}
	})
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.browser, patience)
	defer cancel()
	check(t, chromedp.Do(ctx, steps...))
}

func (t tab) open(address string) {
	t.Helper()
	t.do(chromedp.Navigate(t.URL + address))
}

// until waits for an expression to hold, even across the loading of a page. In it, $ finds an element.
func (t tab) until(expression string) {
	t.Helper()
	script := "(($) => document.readyState === 'complete' && Boolean(" + expression + "))((s) => document.querySelector(s))"
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if holds, _ := chromedp.Run(t.browser, chromedp.Evaluate[bool](script)); holds {
			return
		}
	}
	text, _ := chromedp.Run(t.browser, chromedp.Evaluate[string]("location + document.body.innerText.replaceAll(/\\s+/g, ' ')"))
	t.Fatalf("never true: %s\n%s", expression, text)
}

func (t tab) wantText(selector, part string) {
	t.Helper()
	t.until(fmt.Sprintf("$(%q).textContent.includes(%q)", selector, part))
}

// wantTexts waits for the elements to have just these texts.
func (t tab) wantTexts(selector string, want []string) {
	t.Helper()
	if len(want) == 0 {
		t.Fatalf("nothing to compare %s with", selector)
	}
	t.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent.trim()).join("|") === %s`, selector, testkit.Must(json.Marshal(strings.Join(want, "|")))))
}

// run runs a script, in which $ finds an element.
func (t tab) run(script string) {
	t.Helper()
	t.do(chromedp.Evaluate[chromedp.Void]("(($) => {" + script + "})((s) => document.querySelector(s))"))
}

// eval returns the value of such an expression as text.
func (t tab) eval(expression string) string {
	t.Helper()
	return testkit.Must(chromedp.Run(t.browser, chromedp.Evaluate[string]("(($) => String("+expression+"))((s) => document.querySelector(s))")))
}

// linked returns what a link leads to.
func (t tab) linked(selector string) string {
	t.Helper()
	return t.want(t, t.eval(fmt.Sprintf(`$(%q).getAttribute("href")`, selector)), 200)
}

// put puts a text in a field at once, as pasting does.
func (t tab) put(selector, text string) {
	t.Helper()
	t.until(fmt.Sprintf("$(%q).offsetParent", selector))
	t.run(fmt.Sprintf(`$(%q).focus(); $(%[1]q).select(); document.execCommand("insertText", false, %s)`, selector, testkit.Must(json.Marshal(text))))
}

func (t tab) enter(selector, text string) {
	t.Helper()
	t.put(selector, text)
	t.press(kb.Enter)
}

func (t tab) typeMove(move string) {
	t.Helper()
	t.enter("#move", move)
}

func (t tab) paste(text string) {
	t.Helper()
	t.put("#pgn", text)
	t.click("#paste button")
}

func (t tab) wantAddress(part string) {
	t.Helper()
	t.until(fmt.Sprintf("location.href.includes(%q)", part))
}

// wantBoard looks at the pieces themselves: those on the squares must be the ones with these letters, or "." for none.
func (t tab) wantBoard(board string, squaresAndLetters ...string) {
	t.Helper()
	for i := 0; i < len(squaresAndLetters); i += 2 {
		t.until(fmt.Sprintf(`([...$(%[1]q).querySelectorAll(".piece")].find((piece) => {
			const [a, b] = [piece, $(%[1]q + " [data-square=%s]")].map((element) => element.getBoundingClientRect());
			return Math.hypot(a.x - b.x, a.y - b.y) < 2 && piece.naturalWidth > 0;
		})?.dataset.letter ?? ".") === %q`, board, squaresAndLetters[i], squaresAndLetters[i+1]))
	}
}

func (t tab) click(selector string) {
	t.Helper()
	t.until(fmt.Sprintf("$(%q)", selector))
	t.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf("document.querySelector(%q).scrollIntoView({block: 'nearest'})", selector)))
	t.do(chromedp.MouseClickXY(t.middle(selector)))
}

func (t tab) middle(selector string) (x, y float64) {
	script := fmt.Sprintf("((r) => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector(%q).getBoundingClientRect())", selector)
	at := testkit.Must(chromedp.Run(t.browser, chromedp.Evaluate[[2]float64](script)))
	return at[0], at[1]
}

func (t tab) press(keys string) {
	t.Helper()
	t.do(chromedp.KeyEvent(keys))
}

func square(name string) string { return "[data-square=" + name + "]" }

// move makes moves by two clicks each.
func (t tab) move(moves ...string) {
	t.Helper()
	for _, move := range moves {
		t.click(".movable" + square(move[:2]))
		t.click(".target" + square(move[2:]))
	}
}

func (t tab) drag(move string) {
	t.Helper()
	t.until(fmt.Sprintf("$(%q)", ".movable"+square(move[:2])))
	fromX, fromY := t.middle(square(move[:2]))
	toX, toY := t.middle(square(move[2:]))
	t.do(chromedp.DragAndDropXY(fromX, fromY, toX, toY, 2))
}
