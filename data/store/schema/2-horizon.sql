-- What a finding needs in order to be reproduced, and its motif and cause.
ALTER TABLE findings ADD COLUMN motif TEXT NOT NULL DEFAULT '';
ALTER TABLE findings ADD COLUMN cause TEXT NOT NULL DEFAULT '';
ALTER TABLE findings ADD COLUMN technique TEXT NOT NULL DEFAULT ''; -- the pruning at fault
ALTER TABLE findings ADD COLUMN player TEXT NOT NULL DEFAULT '';    -- the subject, as --weights takes it
ALTER TABLE findings ADD COLUMN in_game INTEGER NOT NULL DEFAULT 0; -- 1 if the game went on with this move
ALTER TABLE findings ADD COLUMN stand_in INTEGER NOT NULL DEFAULT 0; -- 1 if the subject stands in for an unknown player
-- A digest of the Farsight that last asked the subject. A scan asks again if its own differs.
ALTER TABLE findings ADD COLUMN engine TEXT NOT NULL DEFAULT '';

UPDATE findings SET (in_game, stand_in) = (
    SELECT ('["' || replace(g.san, ' ', '","') || '"]') ->> ply IS substr(played_line, 1, instr(played_line || ' ', ' ') - 1),
           g.weights IS NULL AND subject = 'default,depth=1'
    FROM games g WHERE g.id = game
) WHERE game IN (SELECT id FROM games);
UPDATE findings SET stand_in = 0 WHERE NOT in_game;

DROP VIEW finding_view;
CREATE VIEW finding_view AS
SELECT f.id, f.game, g.run, g.generation, f.ply, f.fen, iif(instr(f.fen, ' w '), 'white', 'black') AS side,
       f.phase, CASE WHEN f.phase >= 22 THEN 'opening' WHEN f.phase > 8 THEN 'middlegame' ELSE 'endgame' END AS stage,
       f.material, f.subject, f.referee, f.depth, f.fooled,
       substr(f.played_line, 1, instr(f.played_line || ' ', ' ') - 1) AS move, f.move AS move_uci,
       substr(f.better_line, 1, instr(f.better_line || ' ', ' ') - 1) AS better, f.better AS better_uci,
       substr(f.played_line, instr(f.played_line || ' ', ' ') + 1) AS refutation, f.better_line, f.expected_line,
       iif(abs(f.played_score) <= 30000, f.played_score, NULL) AS score,
       iif(abs(f.played_score) > 30000, sign(f.played_score) * ((32001 - abs(f.played_score)) / 2), NULL) AS mate,
       iif(abs(f.better_score) <= 30000, f.better_score, NULL) AS better_score,
       iif(abs(f.better_score) > 30000, sign(f.better_score) * ((32001 - abs(f.better_score)) / 2), NULL) AS better_mate,
       f.loss, iif(f.fooled, f.class, NULL) AS class, f.reveal_depth, f.kind, f.reason,
       coalesce((SELECT group_concat(t.value ->> 'cure', ' ') FROM json_each(f.trials) t WHERE f.fooled AND t.value ->> 'works'), '') AS cures,
       nullif(f.motif, '') AS motif, nullif(f.cause, '') AS cause, nullif(f.technique, '') AS technique, f.in_game, f.stand_in
FROM findings f JOIN games g ON g.id = f.game;

DROP VIEW finding_cure_view;
CREATE VIEW finding_cure_view AS
SELECT f.id AS finding, t.value ->> 'cure' AS cure, t.value ->> 'move' AS move, t.value ->> 'works' AS works
FROM findings f, json_each(f.trials) t WHERE f.fooled;
