// Package export hands weights to other engines: as source code in several
// languages, as JSON or CSV, or patched into the engine's own files.
//
// A [Profile] says which terms an engine has and how it lays them out. [New]
// cuts Farsight's weights down to those, and [Export.RefitWith] fits them again, so
// that they make up for the terms that are missing. [FromModel] exports what
// was fitted to an engine's own trace. [Read] takes the tables out of an engine's
// source, so that a refit can start from them, and [Draft] guesses at their profile.
package export
