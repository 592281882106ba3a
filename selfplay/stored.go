package selfplay

import (
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
)

// TrainingSettings is the part of a training run's stored settings that says how its games are played.
type TrainingSettings struct {
	Nodes int `json:"nodes"` // a move, as a soft limit
}

// PlayerOf returns the switches and the limit with which a stored run of self-play or training
// played its games. Each game names its own weights. It reports false for any other run, and
// for one whose player cannot be made again.
func PlayerOf(stored store.Run) (p player.Player, known bool) {
	switch stored.Kind {
	case store.TrainRun:
		settings, err := run.SettingsOf[TrainingSettings](stored)
		return player.ForTraining(nil, settings.Nodes), err == nil && settings.Nodes > 0
	case store.SelfplayRun:
		settings, err := run.SettingsOf[selfplaySettings](stored)
		if err == nil {
			p, err = player.ParseID(settings.Player)
		}
		return p, err == nil && p.HasLimit()
	}
	return p, false
}

// EngineOf returns the ID and the build of the other engine that played a stored run of self-play.
// Both are empty for any other run, and the build is if the run does not say.
func EngineOf(stored store.Run) (id, build string) {
	settings, err := run.SettingsOf[selfplaySettings](stored)
	if err != nil || stored.Kind != store.SelfplayRun || !strings.HasPrefix(settings.Player, "uci:") {
		return "", ""
	}
	return settings.Player, settings.Build
}
