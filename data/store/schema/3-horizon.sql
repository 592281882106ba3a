-- A finding's kind mixed its motif with its cause. Those of version 1 have nothing else, apart
-- from the sentence that names a device.
UPDATE findings SET cause = 'pruning' WHERE kind = 'pruning' AND cause = '' AND fooled;
UPDATE findings SET motif = CASE
    WHEN kind NOT IN ('pruning', 'threat') THEN kind
    WHEN reason LIKE '% forks %' THEN 'fork'
    WHEN reason LIKE '% skewers %' THEN 'skewer'
    WHEN reason LIKE '% pins %' OR reason LIKE '% pinned to %' THEN 'pin'
    WHEN reason LIKE '% uncovers %' THEN 'discovered-attack'
    WHEN reason LIKE '% traps %' THEN 'trap'
    WHEN kind = 'threat' OR reason LIKE '% falls.%' THEN 'threat'
    WHEN reason LIKE '% only puts off %' THEN 'delay'
    WHEN reason LIKE '% too soon%' THEN 'haste'
    WHEN reason LIKE '% mate %' OR reason LIKE '% mating %' OR reason LIKE '% attack on the king%' THEN 'king'
    WHEN reason LIKE '% promotion%' OR reason LIKE '% seventh rank %' THEN 'promotion'
    WHEN reason LIKE '% the capture %' THEN 'exchange'
    ELSE 'other'
END WHERE motif = '';

-- Version 1 also gave a class and cures to moves that the subject does not play.
UPDATE findings SET class = '', trials = '[]' WHERE NOT fooled;

DROP VIEW finding_view;
DROP INDEX findings_listing;
ALTER TABLE findings DROP COLUMN kind;
CREATE INDEX findings_listing ON findings (game, ply, in_game, fooled, motif, cause, class, phase, loss, reveal_depth, material, fen);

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
       f.loss, iif(f.fooled, f.class, NULL) AS class, f.reveal_depth, f.reason,
       coalesce((SELECT group_concat(t.value ->> 'cure', ' ') FROM json_each(f.trials) t WHERE f.fooled AND t.value ->> 'works'), '') AS cures,
       f.motif, nullif(f.cause, '') AS cause, nullif(f.technique, '') AS technique, f.in_game, f.stand_in
FROM findings f JOIN games g ON g.id = f.game;
