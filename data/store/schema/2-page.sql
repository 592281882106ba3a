-- A finding's row is long with lines and JSON. Most filters and counts need only this much of it.
CREATE INDEX findings_listing ON findings (game, ply, in_game, fooled, motif, cause, kind, class, phase, loss, reveal_depth, material, fen);
