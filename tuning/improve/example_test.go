package improve_test

import (
	"context"
	"log"
	"os"
	"time"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/improve"
)

func Example() {
	engine, err := player.Parse("uci:./small")
	if err != nil {
		log.Fatal(err)
	}
	job := improve.Job{
		Folder: "../../examples/small-engine", Patch: []string{"eval.c", "tables.h"}, Build: "make", Engine: engine,
		Time: 2 * time.Minute, DBPath: "farsight.db", DryRun: true,
	}
	report, err := job.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	report.Print(os.Stdout)
}
