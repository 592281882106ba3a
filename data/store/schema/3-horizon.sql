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

-- Another engine's causes were never tested, and its rows were read from the wrong lines. A scan of it asks again.
UPDATE findings SET engine = '', cause = iif(fooled, 'untested', '') WHERE player LIKE 'uci:%';

ALTER TABLE findings ADD COLUMN partial INTEGER NOT NULL DEFAULT 0;     -- 1 if a rate skipped the subject's deeper searches
ALTER TABLE findings ADD COLUMN node_cost REAL NOT NULL DEFAULT 0;      -- of the cause's switch, as a factor
ALTER TABLE findings ADD COLUMN switches TEXT NOT NULL DEFAULT '[]';    -- JSON: another engine's options that did not help
ALTER TABLE findings ADD COLUMN motif_rules INTEGER NOT NULL DEFAULT 0; -- their version; a scan applies newer ones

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
       f.loss, iif(f.fooled, nullif(f.class, ''), NULL) AS class, f.reveal_depth, f.reason,
       coalesce((SELECT group_concat(t.value ->> 'cure', ' ') FROM json_each(f.trials) t WHERE f.fooled AND t.value ->> 'works'), '') AS cures,
       f.motif, nullif(f.cause, '') AS cause, nullif(f.technique, '') AS technique, f.in_game, f.stand_in,
       nullif(f.node_cost, 0) AS node_cost
FROM findings f JOIN games g ON g.id = f.game;

-- Counts of the blunders of some subjects, on the same positions.
CREATE TABLE rates (
    id        INTEGER PRIMARY KEY,
    identity  TEXT NOT NULL UNIQUE, -- of the subjects, the referee and the positions
    created   TEXT NOT NULL DEFAULT (datetime()),
    sweep     TEXT NOT NULL,        -- depth, nodes, generation or empty
    referee   TEXT NOT NULL,
    seed      TEXT NOT NULL,
    positions INTEGER NOT NULL,
    games     INTEGER NOT NULL,
    unseen    INTEGER NOT NULL      -- 1 if no fit can have seen the games
);

CREATE TABLE rate_rows (
    rate            INTEGER NOT NULL REFERENCES rates ON DELETE CASCADE,
    place           INTEGER NOT NULL,
    subject         TEXT NOT NULL,
    series          TEXT NOT NULL,    -- the subject without what is swept
    x               INTEGER NOT NULL, -- the value of that
    breakdown       TEXT NOT NULL,    -- all, class, motif or cause
    label           TEXT NOT NULL,
    blunders        INTEGER NOT NULL,
    per_1000        REAL NOT NULL,
    low             REAL NOT NULL,    -- the 95% interval
    high            REAL NOT NULL,
    mean_loss       REAL NOT NULL,    -- of all the subject's moves
    mean_loss_error REAL NOT NULL,
    PRIMARY KEY (rate, place)
) WITHOUT ROWID;

CREATE TABLE rate_findings (
    rate    INTEGER NOT NULL REFERENCES rates ON DELETE CASCADE,
    finding INTEGER NOT NULL REFERENCES findings ON DELETE CASCADE,
    PRIMARY KEY (finding, rate)
) WITHOUT ROWID;

CREATE VIEW rate_view AS
SELECT r.id AS rate, r.created, r.referee, r.seed, r.unseen, w.subject, w.series, nullif(r.sweep, '') AS sweep, iif(r.sweep = '', NULL, w.x) AS x,
       w.breakdown, w.label, w.blunders, r.positions, r.games, w.per_1000, w.low, w.high, w.mean_loss, w.mean_loss_error
FROM rates r JOIN rate_rows w ON w.rate = r.id;
