PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE players (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);
INSERT INTO players VALUES(1,'Zoë');
INSERT INTO players VALUES(2,'O''Kelly');
INSERT INTO players VALUES(3,'A');
INSERT INTO players VALUES(4,'B');
INSERT INTO players VALUES(5,'material,depth=1');
INSERT INTO players VALUES(6,'zero,depth=1');
CREATE TABLE openings (
    id   INTEGER PRIMARY KEY,
    eco  TEXT NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (eco, name)
);
INSERT INTO openings VALUES(1,'','');
INSERT INTO openings VALUES(2,'A00','Clemenz Opening');
CREATE TABLE games (
    id            INTEGER PRIMARY KEY,
    run           INTEGER NOT NULL REFERENCES runs,
    generation    INTEGER NOT NULL,
    number        INTEGER NOT NULL, -- within the generation, from 0
    white         INTEGER NOT NULL REFERENCES players,
    black         INTEGER NOT NULL REFERENCES players,
    opening       INTEGER NOT NULL REFERENCES openings,
    result        INTEGER NOT NULL, -- 0 unknown, 1 White won, 2 drawn, 3 Black won
    plies         INTEGER NOT NULL,
    opening_plies INTEGER NOT NULL, -- the first plies, which came from a book or from chance
    ending        TEXT,
    weights       INTEGER REFERENCES weights,
    digest        BLOB,             -- of the content, for imported games
    start_fen     TEXT,             -- NULL for the usual start
    final_fen     TEXT NOT NULL,
    tags          TEXT,             -- a JSON object, in the order of the PGN
    moves         BLOB NOT NULL,    -- 16 bits a ply, high byte first
    scores        BLOB,             -- likewise, signed, for White
    san           TEXT NOT NULL     -- the moves, separated by spaces
);
INSERT INTO games VALUES(1,1,0,0,1,2,1,3,4,0,NULL,NULL,X'84c73efc839c058778cdbbf16a17d4cd','6k1/5ppp/8/8/3n4/2p5/5PPP/2R3K1 w - - 0 30','6k1/5ppp/8/8/8/2n5/5PPP/5K2 w - - 0 32','{"Event":"Test"}',X'0482031b0146048c',NULL,'Rxc3 Ne2+ Kf1 Nxc3');
INSERT INTO games VALUES(2,1,0,1,3,4,1,0,2,0,NULL,NULL,X'be41896d2cd1935fea2b39ef4cdb3417','1rk3r1/pppppppp/8/8/8/8/PPPPPPPP/1RK3R1 w GBgb - 0 1','2kr2r1/pppppppp/8/8/8/8/PPPPPPPP/1R3RK1 w - - 2 2','{"Event":"Test 960","Variant":"Chess960"}',X'91829e7a',NULL,'O-O O-O-O');
INSERT INTO games VALUES(3,3,0,0,5,6,2,2,20,8,'adjudication',NULL,NULL,NULL,'1nbq1bnr/2pppkpp/1p6/7P/Q4P2/P1P5/3PPP2/RNB1KBNR w KQ - 0 11','{"Event":"Farsight tournament","Date":"2027.01.02","Round":"1.1","PlyCount":"20","Tournament":"fa2fbf0a29fea7d4 1"}',X'05cf0a30058e0b7507d70c3809df0d7c040808280449062006110630048a096d0603076507560a71',X'800080008000800080008000800080000000000000000000000000000000000001f4000002580000','h3 a6 g3 f6 h4 Ra7 h5 Kf7 a3 a5 b3 a4 bxa4 Rxa4 c3 f5 Qxa4 f4 gxf4 b6');
INSERT INTO games VALUES(4,3,0,1,6,5,2,2,20,8,'adjudication',NULL,NULL,NULL,'rnbq1bnr/2pp1kpp/4pp2/1Q5P/8/P1P3P1/3PPP2/RNB1KBNR w KQ - 1 11','{"Event":"Farsight tournament","Date":"2027.01.02","Round":"1.2","PlyCount":"20","Tournament":"fa2fbf0a29fea7d4 1"}',X'05cf0a30058e0b7507d70c3809df0d7c040808280449062006110630048a087104430b3408510e18',X'80008000800080008000800080008000000000000000000000000000000000000000006400000063','h3 a6 g3 f6 h4 Ra7 h5 Kf7 a3 a5 b3 a4 bxa4 Rxa4 c3 b5 Qb3+ e6 Qxb5 Ra8');
CREATE TABLE game_totals (
    run        INTEGER NOT NULL,
    generation INTEGER NOT NULL,
    result     INTEGER NOT NULL,
    games      INTEGER NOT NULL,
    plies      INTEGER NOT NULL,
    PRIMARY KEY (run, generation, result)
) WITHOUT ROWID;
INSERT INTO game_totals VALUES(1,0,0,1,2);
INSERT INTO game_totals VALUES(1,0,3,1,4);
INSERT INTO game_totals VALUES(3,0,2,2,40);
CREATE TABLE findings (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    game           INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    ply            INTEGER NOT NULL,
    fen            TEXT NOT NULL,
    identity       TEXT NOT NULL UNIQUE, -- of the subject, the position and the move
    phase          INTEGER NOT NULL,     -- from 24 with all pieces to 0 with none
    material       TEXT NOT NULL,        -- such as KRPPvKRP, White first
    subject        TEXT NOT NULL,
    referee        TEXT NOT NULL,
    depth          INTEGER NOT NULL,     -- that the subject reached
    fooled         INTEGER NOT NULL,     -- 0 if it sees the blunder at that depth
    move           TEXT NOT NULL,        -- as in UCI
    better         TEXT NOT NULL,
    expected_line  TEXT NOT NULL,        -- SAN, separated by spaces, from the move on
    played_line    TEXT NOT NULL,
    better_line    TEXT NOT NULL,
    expected_score INTEGER NOT NULL,     -- the subject's; the next two are the referee's
    played_score   INTEGER NOT NULL,
    better_score   INTEGER NOT NULL,
    loss           REAL NOT NULL,
    class          TEXT NOT NULL,
    reveal_depth   INTEGER,
    kind           TEXT NOT NULL,
    reason         TEXT NOT NULL,
    curve          TEXT NOT NULL,        -- JSON: {score, best, best_score} for each depth from 1
    trials         TEXT NOT NULL,        -- JSON: {cure, move, depth, works} for each cure tried
    terms          TEXT NOT NULL         -- JSON: {term, meaning, expected, actual} for each that differs
, motif TEXT NOT NULL DEFAULT '', cause TEXT NOT NULL DEFAULT '', technique TEXT NOT NULL DEFAULT '', player TEXT NOT NULL DEFAULT '', in_game INTEGER NOT NULL DEFAULT 0, stand_in INTEGER NOT NULL DEFAULT 0, engine TEXT NOT NULL DEFAULT '');
INSERT INTO findings VALUES(1,1,0,'6k1/5ppp/8/8/3n4/2p5/5PPP/2R3K1 w - - 0 30','5b0941ca11909ae0',3,'KRPPPvKNPPPP','material,quiescence=false,depth=2','default,nodes=3000',2,1,'c1c3','g1f1','Rxc3 Ne2+ Kf1','Rxc3 Ne2+ Kf1 Nxc3 Ke1 g6 g3 Nd5 Ke2 Kf8','Kf1 c2 f3 g5 Kf2 Kg7',198,-460,136,0.49569113551909527171,'horizon',3,'threat','Rxc3 allows 30... Ne2+, which forks the king on g1 and the rook on c3.','[{"score":200,"best":"Rxc3","best_score":200},{"score":198,"best":"Rxc3","best_score":198},{"score":-300,"best":"Kf1","best_score":167}]','[{"cure":"depth","move":"Kf1","depth":3,"works":true,"player":"material,quiescence=false,hash=2,depth=3"},{"cure":"quiescence","move":"Re1","depth":2,"works":true,"player":"material,hash=2,depth=2"},{"cure":"weights","move":"Rxc3","depth":2,"works":false,"player":"default,quiescence=false,hash=2,depth=2"}]','[{"term":"material","meaning":"Each piece on the board","expected":200,"actual":-300}]','fork','quiescence','','material,quiescence=false,hash=2,depth=2',1,0,'47dd2f0214673e0c');
CREATE TABLE scanned_games (
    scan TEXT NOT NULL,
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    PRIMARY KEY (game, scan)
) WITHOUT ROWID;
INSERT INTO scanned_games VALUES('9e8a4116c6b5ef3a',1);
INSERT INTO scanned_games VALUES('9e8a4116c6b5ef3a',2);
CREATE TABLE search_cache (
    searcher TEXT NOT NULL,
    position TEXT NOT NULL,
    result   TEXT NOT NULL,
    PRIMARY KEY (searcher, position)
) WITHOUT ROWID;
INSERT INTO search_cache VALUES('8bf1f711d5611e5f depth=6,nodes=3000','1rk3r1/1ppppppp/p7/8/8/8/PPPPPPPP/1R3RK1 w gb - 0','6 -3: c3 d6 f3 g6 Rbc1 O-O-O');
INSERT INTO search_cache VALUES('8bf1f711d5611e5f depth=6,nodes=3000','1rk3r1/pppppppp/8/8/8/P7/1PPPPPPP/1RK3R1 b GBgb - 0','6 0: e6 O-O-O b6 d3 g6');
INSERT INTO search_cache VALUES('8bf1f711d5611e5f depth=8,nodes=3000','6k1/5ppp/8/8/3n4/2R5/5PPP/6K1 b - - 0','8 460: Ne2+ Kf1 Nxc3 Ke1 g6 g3 Nd5 Ke2 Kf8');
INSERT INTO search_cache VALUES('8bf1f711d5611e5f depth=8,nodes=3000','6k1/5ppp/8/8/3n4/2p5/5PPP/4R1K1 b - - 1','8 -54: g6 Kf1 c2 Rc1 Kg7 Ke1 Kf6');
INSERT INTO search_cache VALUES('8bf1f711d5611e5f nodes=3000','1rk3r1/pppppppp/8/8/8/8/PPPPPPPP/1R3RK1 b gb - 1','7 4: g6 f3 O-O-O c3 d6 b3 a6');
INSERT INTO search_cache VALUES('8bf1f711d5611e5f nodes=3000','1rk3r1/pppppppp/8/8/8/8/PPPPPPPP/1RK3R1 w GBgb - 0','7 -3: e3 b6 O-O-O e6 g3 g6 d4');
INSERT INTO search_cache VALUES('8bf1f711d5611e5f nodes=3000','6k1/5ppp/8/8/3n4/2R5/5PPP/6K1 b - - 0','8 460: Ne2+ Kf1 Nxc3 Ke1 g6 g3 Nd5 Ke2 Kf8');
INSERT INTO search_cache VALUES('8bf1f711d5611e5f nodes=3000','6k1/5ppp/8/8/3n4/2p5/5PPP/2R3K1 w - - 0','9 136: Kf1 c2 f3 g5 Kf2 Kg7');
INSERT INTO search_cache VALUES('8bf1f711d5611e5f nodes=3000','6k1/5ppp/8/8/8/2R5/4nPPP/5K2 b - - 2','8 451: Nxc3 Ke1 Kf8 Kd2 Nd5 g3');
INSERT INTO search_cache VALUES('8bf1f711d5611e5f nodes=3000','6k1/5ppp/8/8/8/2R5/4nPPP/6K1 w - - 1','8 -460: Kf1 Nxc3 Ke1 Nd5 g3 g6 Ke2 Kf8 Kd3 Ke7');
INSERT INTO search_cache VALUES('8bf1f711d5611e5f nodes=9000','6k1/5ppp/8/8/3n4/2p5/5PPP/2R2K2 b - - 1','10 -63: c2 f3 f5 Kf2 f4 g3 g5 gxf4 gxf4');
INSERT INTO search_cache VALUES('8bf1f711d5611e5f nodes=9000','6k1/5ppp/8/8/3n4/2p5/5PPP/4R1K1 b - - 1','12 12: Kf8 Kf1 c2 Rc1 Ke7 f3 Kd6 Kf2 Kd5 Ke3 Kc4 Kd2 Nb3+ Kxc2 Nxc1 Kxc1');
CREATE TABLE runs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    kind     TEXT NOT NULL, -- selfplay, train, import or match
    seed     TEXT NOT NULL, -- in decimal, since SQLite has no unsigned 64-bit type
    settings TEXT NOT NULL, -- JSON
    state    TEXT,          -- JSON: what the run needs in order to resume
    started  TEXT NOT NULL DEFAULT (datetime()),
    finished TEXT
);
INSERT INTO runs VALUES(1,'import','0','{"files":["g.pgn"]}',NULL,'2027-01-02 07:28:25','2027-01-02 07:28:25');
INSERT INTO runs VALUES(2,'spsa','1','{"player":"weights:41fff91e18583f0d,hash=1,nodes=50","parameters":["razor_per_ply, int, 227, 0, 800, 35, 0.002","futility_base, int, 71, -100, 500, 15, 0.002"],"objective":"games","optimiser":"model","time_ns":0,"games":16}',NULL,'2027-01-02 07:28:26','2027-01-02 07:28:26');
INSERT INTO runs VALUES(3,'tournament','1','{"players":[{"name":"material,depth=1","player":"weights:41fff91e18583f0d,depth=1"},{"name":"zero,depth=1","player":"weights:e3b0c44298fc1c14,depth=1"}],"pairings":[[0,1]],"rules":{"WinScore":1000,"WinPlies":6,"DrawScore":10,"DrawPlies":12,"DrawAfter":80,"MaxPlies":20,"TimeMargin":100000000}}','{"standings":[{"name":"material,depth=1","elo":0,"elo_error":240.7561533454715,"anchor":null,"lead_error":481.512306690943,"points":1,"games":2,"wins":0,"draws":2,"losses":0,"crashes":0,"stalls":0,"illegal_moves":0,"time_forfeits":0},{"name":"zero,depth=1","elo":0,"elo_error":240.7561533454715,"anchor":null,"lead_error":null,"points":1,"games":2,"wins":0,"draws":2,"losses":0,"crashes":0,"stalls":0,"illegal_moves":0,"time_forfeits":0}],"pairings":[{"a":"material,depth=1","b":"zero,depth=1","games":2,"wins":0,"draws":2,"losses":0,"pentanomial":[0,0,1,0,0],"elo":0,"elo_error":338.03921600570277,"llr":null,"sprt":null}],"games":2,"earlier_games":0,"seed":"1","seconds":0.113807898,"complete":true,"warnings":["with fewer than 60 games for a player, its interval is only a rough guide"]}','2027-01-02 07:28:26','2027-01-02 07:28:26');
CREATE TABLE weights (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    hash       TEXT NOT NULL,
    parent     INTEGER REFERENCES weights,
    run        INTEGER REFERENCES runs,
    generation INTEGER NOT NULL,
    created    TEXT NOT NULL DEFAULT (datetime()),
    file       TEXT NOT NULL, -- the text of the weights file
    errors     TEXT           -- JSON: standard errors as [mg, eg] pairs, by term
);
INSERT INTO weights VALUES(1,'material','41fff91e18583f0d',NULL,NULL,0,'2027-01-02 07:28:26',replace('{\n  "format": "farsight-weights",\n  "version": 1,\n  "k": 2.5,\n  "provenance": {\n    "source": "material"\n  },\n  "terms": {\n    "material": {\n      "mg": [ 100, 300, 300, 500, 900],\n      "eg": [ 100, 300, 300, 500, 900]\n    }\n  }\n}\n','\n',char(10)),NULL);
INSERT INTO weights VALUES(2,'zero','e3b0c44298fc1c14',NULL,NULL,0,'2027-01-02 07:28:26',replace('{\n  "format": "farsight-weights",\n  "version": 1,\n  "k": 2.5,\n  "provenance": {\n    "source": "zero"\n  },\n  "terms": {\n  }\n}\n','\n',char(10)),NULL);
CREATE TABLE fits (
    id           INTEGER PRIMARY KEY,
    run          INTEGER REFERENCES runs,
    generation   INTEGER NOT NULL,
    start        INTEGER REFERENCES weights,
    weights      INTEGER REFERENCES weights,
    settings     TEXT NOT NULL, -- JSON
    positions    INTEGER NOT NULL,
    passes       INTEGER NOT NULL,
    train_loss   REAL,
    holdout_loss REAL,
    seconds      REAL NOT NULL,
    created      TEXT NOT NULL DEFAULT (datetime())
);
CREATE TABLE matches (
    id           INTEGER PRIMARY KEY,
    run          INTEGER REFERENCES runs,
    generation   INTEGER NOT NULL,
    a            TEXT NOT NULL,
    b            TEXT NOT NULL,
    a_weights    INTEGER REFERENCES weights,
    b_weights    INTEGER REFERENCES weights,
    search_limit TEXT NOT NULL,
    wins         INTEGER NOT NULL,
    draws        INTEGER NOT NULL,
    losses       INTEGER NOT NULL,
    pairs        TEXT NOT NULL, -- JSON: the game pairs that scored 0, 1/2, 1, 3/2 and 2
    elo          REAL,
    elo_error    REAL,
    created      TEXT NOT NULL DEFAULT (datetime())
);
CREATE TABLE generations (
    run           INTEGER NOT NULL REFERENCES runs,
    generation    INTEGER NOT NULL,
    games         INTEGER NOT NULL,
    positions     INTEGER NOT NULL,
    train_loss    REAL,
    holdout_loss  REAL,
    elo           REAL, -- of the candidate against its parent
    elo_error     REAL,
    promoted      INTEGER NOT NULL,
    weights       INTEGER REFERENCES weights, -- the candidate
    blunder_rate  REAL, -- per 1,000 positions
    blunder_error REAL,
    seconds       REAL NOT NULL,
    PRIMARY KEY (run, generation)
) WITHOUT ROWID;
CREATE TABLE spsa_steps (
    run     INTEGER NOT NULL REFERENCES runs,
    step    INTEGER NOT NULL,
    lead    REAL NOT NULL, -- of the first player: wins less losses, or expected score
    seconds REAL NOT NULL, -- of the run, when the step ended
    PRIMARY KEY (run, step)
);
INSERT INTO spsa_steps VALUES(2,0,-1.0,0.034417252000000002343);
INSERT INTO spsa_steps VALUES(2,1,0.0,0.06481481599999999732);
INSERT INTO spsa_steps VALUES(2,2,0.0,0.070399086999999999081);
INSERT INTO spsa_steps VALUES(2,3,0.0,0.098463284999999997615);
INSERT INTO spsa_steps VALUES(2,4,0.0,0.1249745970000000067);
INSERT INTO spsa_steps VALUES(2,5,0.0,0.12737729300000000254);
INSERT INTO spsa_steps VALUES(2,6,0.0,0.17881293500000000618);
INSERT INTO spsa_steps VALUES(2,7,0.0,0.17986237999999998837);
CREATE TABLE spsa_course (
    run     INTEGER NOT NULL REFERENCES runs,
    round   INTEGER NOT NULL,
    name    TEXT NOT NULL,
    steps   INTEGER NOT NULL,
    seconds REAL NOT NULL,
    value   REAL NOT NULL,
    low     REAL NOT NULL, -- the 95% interval of the best value
    high    REAL NOT NULL,
    state   TEXT NOT NULL, -- open, settled or no effect
    UNIQUE (run, round, name)
);
INSERT INTO spsa_course VALUES(2,0,'razor_per_ply',0,0.0,227.0,0.0,661.92826813093506642,'open');
INSERT INTO spsa_course VALUES(2,0,'futility_base',0,0.0,71.0,-79.376129243256315247,360.74400402124314269,'open');
INSERT INTO spsa_course VALUES(2,1,'razor_per_ply',8,0.18191526099999999477,249.78570414205023553,39.289110762024051838,661.92826813093506642,'open');
INSERT INTO spsa_course VALUES(2,1,'futility_base',8,0.18191526099999999477,87.144957434156822273,-53.192682686452187113,374.8692932435863554,'open');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',3);
INSERT INTO sqlite_sequence VALUES('findings',1);
INSERT INTO sqlite_sequence VALUES('weights',2);
CREATE UNIQUE INDEX games_by_number ON games (run, generation, number);
CREATE UNIQUE INDEX games_by_digest ON games (digest) WHERE digest IS NOT NULL;
CREATE INDEX games_listing ON games (id, result, white, black, opening, generation, run);
CREATE TRIGGER count_added_game AFTER INSERT ON games BEGIN
    INSERT INTO game_totals VALUES (new.run, new.generation, new.result, 1, new.plies)
    ON CONFLICT (run, generation, result) DO UPDATE SET games = games + 1, plies = plies + new.plies;
END;
CREATE TRIGGER count_deleted_game AFTER DELETE ON games BEGIN
    UPDATE game_totals SET games = games - 1, plies = plies - old.plies
    WHERE (run, generation, result) = (old.run, old.generation, old.result);
END;
CREATE TRIGGER count_changed_game AFTER UPDATE OF run, generation, result, plies ON games BEGIN
    UPDATE game_totals SET games = games - 1, plies = plies - old.plies
    WHERE (run, generation, result) = (old.run, old.generation, old.result);
    INSERT INTO game_totals VALUES (new.run, new.generation, new.result, 1, new.plies)
    ON CONFLICT (run, generation, result) DO UPDATE SET games = games + 1, plies = plies + new.plies;
END;
CREATE INDEX findings_by_game ON findings (game, ply);
CREATE VIEW finding_depth_view AS
WITH steps AS (
    SELECT f.id AS finding, s.key + 1 AS depth, s.value ->> 'score' AS own, s.value ->> 'best' AS best, s.value ->> 'best_score' AS top
    FROM findings f, json_each(f.curve) s
)
SELECT finding, depth,
       iif(abs(own) <= 30000, own, NULL) AS score,
       iif(abs(own) > 30000, sign(own) * ((32001 - abs(own)) / 2), NULL) AS mate,
       best,
       iif(abs(top) <= 30000, top, NULL) AS best_score,
       iif(abs(top) > 30000, sign(top) * ((32001 - abs(top)) / 2), NULL) AS best_mate
FROM steps;
CREATE INDEX weights_by_hash ON weights (hash);
CREATE VIEW game_view AS
SELECT g.id, g.run, r.kind, g.generation, g.number, w.name AS white, b.name AS black,
       CASE g.result WHEN 1 THEN '1-0' WHEN 2 THEN '1/2-1/2' WHEN 3 THEN '0-1' ELSE '*' END AS result,
       CASE g.result WHEN 1 THEN 1.0 WHEN 2 THEN 0.5 WHEN 3 THEN 0.0 END AS points,
       g.ending, g.plies, g.opening_plies, nullif(o.eco, '') AS eco, nullif(o.name, '') AS opening, g.weights,
       json_extract(g.tags, '$.Event') AS event,
       json_extract(g.tags, '$.Site') AS site,
       json_extract(g.tags, '$.Date') AS date,
       json_extract(g.tags, '$.Round') AS round,
       nullif(CAST(json_extract(g.tags, '$.WhiteElo') AS INTEGER), 0) AS white_elo,
       nullif(CAST(json_extract(g.tags, '$.BlackElo') AS INTEGER), 0) AS black_elo,
       json_extract(g.tags, '$.TimeControl') AS time_control,
       coalesce(g.start_fen, 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1') AS start_fen,
       g.final_fen, g.san, g.tags
FROM games g
LEFT JOIN runs r ON r.id = g.run
LEFT JOIN players w ON w.id = g.white
LEFT JOIN players b ON b.id = g.black
LEFT JOIN openings o ON o.id = g.opening;
CREATE VIEW ply_view AS
WITH digits AS (
    SELECT g.id AS game, p.key AS ply, p.value AS san, p.key < g.opening_plies AS in_opening,
           p.key + coalesce(instr(g.start_fen, ' b ') > 0, 0) AS half_moves,
           coalesce(CAST(substr(g.start_fen, length(rtrim(g.start_fen, '0123456789'))) AS INTEGER), 1) AS first_move,
           hex(substr(g.moves, 2 * p.key + 1, 2)) AS m,
           nullif(nullif(hex(substr(g.scores, 2 * p.key + 1, 2)), ''), '8000') AS s
    FROM games g, json_each('["' || replace(g.san, ' ', '","') || '"]') p
    WHERE g.plies > 0
), numbers AS (
    SELECT *, instr('123456789ABCDEF', substr(m, 1, 1)) AS flag,
           instr('123456789ABCDEF', substr(m, 2, 1)) * 256 + instr('123456789ABCDEF', substr(m, 3, 1)) * 16
               + instr('123456789ABCDEF', substr(m, 4, 1)) AS squares,
           (instr('9ABCDEF01234567', substr(s, 1, 1)) - 8) * 4096 + instr('123456789ABCDEF', substr(s, 2, 1)) * 256
               + instr('123456789ABCDEF', substr(s, 3, 1)) * 16 + instr('123456789ABCDEF', substr(s, 4, 1)) AS value
    FROM digits
)
SELECT game, ply, first_move + half_moves / 2 AS move_number,
       iif(half_moves % 2, 'black', 'white') AS side, san,
       char(97 + squares % 8, 49 + squares / 8 % 8, 97 + squares / 64 % 8, 49 + squares / 512)
           || iif(flag >= 4, substr('nbrq', flag - 3, 1), '') AS uci,
       iif(abs(value) <= 30000, value, NULL) AS score,
       CASE WHEN value > 30000 THEN (32001 - value) / 2 WHEN value < -30000 THEN -((32001 + value) / 2) END AS mate,
       in_opening
FROM numbers;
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
CREATE VIEW finding_cure_view AS
SELECT f.id AS finding, t.value ->> 'cure' AS cure, t.value ->> 'move' AS move, t.value ->> 'works' AS works
FROM findings f, json_each(f.trials) t WHERE f.fooled;
CREATE INDEX findings_listing ON findings (game, ply, in_game, fooled, motif, cause, kind, class, phase, loss, reveal_depth, material, fen);
COMMIT;
PRAGMA application_id = 1180791411; PRAGMA user_version = 2;
