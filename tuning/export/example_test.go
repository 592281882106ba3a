package export_test

import (
	"fmt"
	"log"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/export"
)

// The engine's pawn is worth 80, and stays so. Its king is left alone.
func ExampleExport_Patch() {
	profile, err := export.ParseProfile("mine.toml", `array = [{name = "worth", holds = ["material", 0]}]`)
	if err != nil {
		log.Fatal(err)
	}
	e, err := export.New(eval.Material(), profile)
	if err != nil {
		log.Fatal(err)
	}
	patched, err := e.Patch(export.File{Path: "eval.c", Content: []byte("int worth[] = {80, 250, 260, 410, 800, 9999};\n")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(patched.Diff)
	// Output:
	// --- eval.c
	// +++ eval.c
	// @@ -1 +1 @@
	// -int worth[] = {80, 250, 260, 410, 800, 9999};
	// +int worth[] = {80, 240, 240, 400, 720, 9999};
}
