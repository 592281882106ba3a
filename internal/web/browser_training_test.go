package web

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/farsight/farsight/data/status"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

func chosenWeightsAreUsed(t tab) {
	t.open("/weights?against=material")
	t.run(`$("[name=weights]").value = "1"; $("[name=weights]").dispatchEvent(new Event("change", {bubbles: true}))`)
	t.wantText("#comparison", "100 → 123")
	var downloaded eval.Weights
	check(t, json.Unmarshal([]byte(t.linked("[href*='target=json']")), &downloaded))
	if stored := t.sql(t, `SELECT hash FROM weights WHERE id = 1`)[0]; downloaded.Hash() != stored {
		t.Errorf("downloaded %s, chose %s", downloaded.Hash(), stored)
	}
	t.until(`$("[href='/play?weights=1']")`)

	// The cell beside the label 7 and above the label b must be b7.
	t.open("/weights")
	const knightOnB7 = 64 + 49
	want := eval.Default().Term("psqt")[knightOnB7].MG
	t.until(fmt.Sprintf(`((map) => {
		const middle = (element) => ((box) => [box.x + box.width / 2, box.y + box.height / 2])(element.getBoundingClientRect());
		const label = (text) => middle([...map.querySelectorAll("i")].find((i) => i.textContent === text));
		const cells = [...map.querySelectorAll(".heat")], largest = Math.max(...cells.map((cell) => Math.abs(cell.textContent)));
		const cell = cells.find((own) => Math.hypot(middle(own)[0] - label("b")[0], middle(own)[1] - label("7")[1]) < 2);
		return cell.textContent === "%d" && cell.title.includes("knight,b7") && map.querySelector(".scale").textContent.endsWith("+" + largest);
	})($("figure:nth-child(3)"))`, want))
}

// aRefitGoesOn leaves the page as soon as the fit has begun.
func aRefitGoesOn(t tab) {
	t.open("/weights?weights=1&group=pins")
	t.wantText("#pin_to_king", "An enemy pinned to its king")
	t.click("#estimate")
	var job any
	for deadline := time.Now().Add(patience); job == nil && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		job, _ = t.server.opened.refits.Load(int64(1))
	}
	t.open("/tree")
	<-job.(*refitJob).done
	t.open("/weights?weights=1")
	t.wantText("main", "one standard error")
	t.wantText("#material td small", fmt.Sprintf("±%.0f", job.(*refitJob).result.errors[0][0]))
}

// trainingIsLive never loads the page again. It ends by deleting the database.
func trainingIsLive(t tab, db *store.DB) {
	ctx := t.Context()
	t.open("/training")
	t.until(`document.querySelectorAll(".chart").length === 3`)
	t.wantText("#state", "running")
	run := testkit.Must(db.AddRun(ctx, store.TrainRun, 2, nil)).ID
	check(t, db.SaveGeneration(ctx, store.Generation{
		Run: run, Number: 1, TrainLoss: 0.012345, HoldoutLoss: 0.02, Elo: 44.5, EloError: 20.5, BlunderRate: new(24.3), BlunderError: new(25.6), Seconds: 0.44,
	}, nil))
	t.until(`$("[name=run]")?.options.length === 2 && $("table").textContent.includes("0.02000")`)
	var terminal strings.Builder
	testkit.Must(status.Read(ctx, db, "")).Print(&terminal)
	cells := strings.Split(t.eval(`[...document.querySelectorAll("td")].slice(3, 8).map((cell) => cell.textContent.trim()).join("|")`), "|")
	if want := strings.Join(cells[:3], " ") + " no 0 " + strings.Join(cells[3:], " "); !strings.HasSuffix(strings.Join(strings.Fields(terminal.String()), " "), want) {
		t.Errorf("the page has %q, and the terminal\n%s", cells, &terminal)
	}
	t.until(`![...document.querySelectorAll("[aria-label^=Blunder] text")].some((label) => label.textContent.startsWith("-"))`)
	check(t, db.Close())
	t.wantText("#state", "stopped")
	for _, file := range testkit.Must(filepath.Glob(t.path + "*")) {
		check(t, os.Remove(file))
	}
	t.wantText("main", "Nothing has been trained here yet")
}

func themeIsKept(t tab) {
	t.click("#theme")
	t.do(chromedp.Reload())
	t.until(`getComputedStyle(document.body).backgroundColor === "rgb(22, 21, 18)"`)
}
