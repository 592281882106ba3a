PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE players (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);
INSERT INTO players VALUES(1,'Zoë');
INSERT INTO players VALUES(2,'');
INSERT INTO players VALUES(3,'material,depth=1');
INSERT INTO players VALUES(4,'zero,depth=1');
CREATE TABLE openings (
    id   INTEGER PRIMARY KEY,
    eco  TEXT NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (eco, name)
);
INSERT INTO openings VALUES(1,'A00','Barnes Opening: Fool''s Mate');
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
INSERT INTO games VALUES(1,1,0,0,1,2,1,3,4,0,'checkmate',NULL,X'cb55456226dd2d57e7833079d1a8d202',NULL,'rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3',NULL,X'054d0934078e07fb',X'ffceffc483028000','f3 e5 g4 Qh4#');
INSERT INTO games VALUES(2,2,0,0,3,4,2,2,30,8,'adjudication',NULL,NULL,NULL,'1Qbq1bnr/4pkpp/3p4/7P/2P2P2/P1P1P3/5P2/RNB1KBNR w KQ - 0 16','{"Event":"Farsight match","Date":"2027.01.03","Round":"1.1","PlyCount":"30","Tournament":"f819b136f2ccdb9f 1"}',X'05cf0a30058e0b7507d70c3809df0d7c040808280449062006110630048a096d0603076507560a7104cb086908580ab20e6108aa050c06a206930af3',X'800080008000800080008000800080000000000000000000000000000000000001f40000025800000258000002bc000003e8000003e80000044c0000','h3 a6 g3 f6 h4 Ra7 h5 Kf7 a3 a5 b3 a4 bxa4 Rxa4 c3 f5 Qxa4 f4 gxf4 b6 d3 b5 Qxb5 c6 Qxb8 c5 e3 c4 dxc4 d6');
INSERT INTO games VALUES(3,2,0,1,4,3,2,2,30,8,'adjudication',NULL,NULL,NULL,'r1bq1bnr/2pp1kpp/n3pp2/1Q5P/P1P5/3PPPP1/8/RNB1KBNR w KQ - 1 16','{"Event":"Farsight match","Date":"2027.01.03","Round":"1.2","PlyCount":"30","Tournament":"f819b136f2ccdb9f 1"}',X'05cf0a30058e0b7507d70c3809df0d7c040808280449062006110630048a087104430b3408510e1804cb0a39050c08a8054d06220692089806100a22',X'800080008000800080008000800080000000000000000000000000000000000000000064000000630000006300000063000000630000006300000063','h3 a6 g3 f6 h4 Ra7 h5 Kf7 a3 a5 b3 a4 bxa4 Rxa4 c3 b5 Qb3+ e6 Qxb5 Ra8 d3 Na6 e3 Nc5 f3 Na4 c4 Nc5 a4 Na6');
CREATE TABLE game_totals (
    run        INTEGER NOT NULL,
    generation INTEGER NOT NULL,
    result     INTEGER NOT NULL,
    games      INTEGER NOT NULL,
    plies      INTEGER NOT NULL,
    PRIMARY KEY (run, generation, result)
) WITHOUT ROWID;
INSERT INTO game_totals VALUES(1,0,3,1,4);
INSERT INTO game_totals VALUES(2,0,2,2,60);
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
    reason         TEXT NOT NULL,
    curve          TEXT NOT NULL,        -- JSON: {score, best, best_score} for each depth from 1
    trials         TEXT NOT NULL,        -- JSON: {cure, move, depth, works} for each cure tried
    terms          TEXT NOT NULL         -- JSON: {term, meaning, expected, actual} for each that differs
, motif TEXT NOT NULL DEFAULT '', cause TEXT NOT NULL DEFAULT '', technique TEXT NOT NULL DEFAULT '', player TEXT NOT NULL DEFAULT '', in_game INTEGER NOT NULL DEFAULT 0, stand_in INTEGER NOT NULL DEFAULT 0, engine TEXT NOT NULL DEFAULT '', partial INTEGER NOT NULL DEFAULT 0, node_cost REAL NOT NULL DEFAULT 0, switches TEXT NOT NULL DEFAULT '[]', motif_rules INTEGER NOT NULL DEFAULT 0);
INSERT INTO findings VALUES(1,2,15,'1nbq1bnr/1ppppkpp/5p2/7P/r7/P1P3P1/3PPP2/RNBQKBNR b KQ - 0 8','926b9a9447c0f96f',24,'KQRRBBNNPPPPPPPvKQRRBBNNPPPPPPP','default,depth=1','default,nodes=25000',1,0,'f6f5','a4a7','f5 Qxa4','f5 Qxa4 e6 Nf3 Be7 d4 d6 h6 g6 Qb3 Bf6 Nbd2','Ra7 d4 e6 Nd2 d5 Ngf3 c5 Bb2 Nc6 Bg2 Nh6 c4 cxd4 cxd5 exd5 Nxd4 Nxd4 Bxd4 Rxa3',452,452,4,0.35512006773757309741,'',1,'f5 allows 9. Qxa4, which takes the rook on a4, left hanging.','[{"score":452,"best":"b5","best_score":19}]','[]','[]','hanging-piece','','','default,hash=2,depth=1',1,1,'47dd2f0214673e0c',0,0.0,'[]',1);
INSERT INTO findings VALUES(2,3,24,'r1bq1bnr/2pp1kpp/4pp2/1Qn4P/8/P1PPP1P1/5P2/RNB1KBNR w KQ - 1 13','f745921f33008dee',24,'KQRRBBNNPPPPPPPvKQRRBBNNPPPPPP','default,depth=1','default,nodes=25000',1,0,'f2f3','b1d2','f3','f3 Ba6 Qb2 Bxd3 Nd2 Bd6 Ne2 Ne7 Kf2 Nd5 a4 Rb8 Qa2 Bxe2 Bxe2 Nxc3','Nd2 Bb7 Rh4 Be7 d4 Bc6 Qe2 Na4 c4 f5 Rh3 Nh6 Ngf3 Bf6 Rh1',-21,-223,-11,0.19830450418504047549,'',1,'f3 allows 13... Ba6, which skewers the queen on b5 and the pawn on d3.','[{"score":-21,"best":"Bg2","best_score":53}]','[]','[]','skewer','','','default,hash=2,depth=1',1,1,'47dd2f0214673e0c',0,0.0,'[]',1);
INSERT INTO findings VALUES(3,3,24,'r1bq1bnr/2pp1kpp/4pp2/1Qn4P/8/P1PPP1P1/5P2/RNB1KBNR w KQ - 1 13','f62966d9a10ca7bd',24,'KQRRBBNNPPPPPPPvKQRRBBNNPPPPPP','default,depth=1','default,nodes=25000',1,1,'f1g2','b1d2','Bg2','Bg2 Ba6 Qa5 Nxd3+ Kd2 Bb7 Bxb7 Rxa5 Kxd3 Qb8 Bf3 Qb5+ Kc2 Nh6 Kd2 Qb6','Nd2 Bb7 e4 Bc6 Qb1 d5 Be2 Rb8 Qc2 Ba4 Qa2',53,-520,-3,0.38594406928807412082,'horizon',5,'Bg2 allows 13... Ba6 and later 15... Bb7, which uncovers an attack on the queen on a5.','[{"score":53,"best":"Bg2","best_score":53},{"score":54,"best":"Bg2","best_score":54},{"score":5,"best":"Bg2","best_score":5},{"score":-40,"best":"h6","best_score":-17},{"score":-280,"best":"Nd2","best_score":-30}]','[{"cure":"depth","move":"Nd2","depth":5,"works":true,"player":"default,hash=2,depth=5"}]','[{"term":"material","meaning":"Each piece on the board","expected":98,"actual":-190},{"term":"endgame_scale","meaning":"How much easier or harder than usual this ending is to win","expected":0,"actual":-132},{"term":"with_enemy_pawns","meaning":"Each piece, times the enemy''s pawns less five","expected":-88,"actual":-8},{"term":"with_own_pawns","meaning":"Each piece, times its side''s pawns less five","expected":49,"actual":-2},{"term":"attack","meaning":"Each kind of piece that attacks an enemy, the cheapest or not","expected":15,"actual":-21},{"term":"king_danger","meaning":"White''s attack on the king less Black''s","expected":0,"actual":-31},{"term":"pawn_pair","meaning":"Two pawns near each other: the rank of the one behind, and the files and ranks between them","expected":-4,"actual":-30},{"term":"queen_mobility","meaning":"A queen''s moves to squares that no enemy pawn guards; the last entry stands for 20 or more","expected":19,"actual":-6},{"term":"tempo","meaning":"Having the move","expected":-14,"actual":11},{"term":"bishop_pair","meaning":"Two bishops or more","expected":0,"actual":23},{"term":"extra_piece","meaning":"More pieces than the enemy, but paid for: under two pawns ahead by 1/3/3/5/9","expected":0,"actual":22},{"term":"queen_against","meaning":"With the only queen, each piece that the enemy has more","expected":0,"actual":-22},{"term":"threat","meaning":"An attacked enemy, by its cheapest attacker","expected":28,"actual":6},{"term":"bishop_mobility","meaning":"A bishop''s moves to squares that no enemy pawn guards, looking through queens","expected":10,"actual":-9},{"term":"castling_right","meaning":"The right to castle","expected":19,"actual":0},{"term":"from_own_king","meaning":"A piece by the ranks that it stands ahead of its king, and the files between them; the outer entries stand for more too","expected":10,"actual":-7},{"term":"bishop_pawns","meaning":"Each own pawn on a bishop''s colour","expected":-5,"actual":-20},{"term":"forward_moves","meaning":"Each square in the enemy''s half that a kind of piece reaches and no enemy pawn guards","expected":-15,"actual":-1},{"term":"knight_mobility","meaning":"A knight''s moves to squares that no enemy pawn guards, pinned or not","expected":-7,"actual":-21},{"term":"safe_rook_moves","meaning":"Each square that a rook attacks, also through queens and its twin, where it would not hang or face a cheaper enemy","expected":3,"actual":-11},{"term":"threat_on_loose","meaning":"An attacked enemy that nothing defends, by its cheapest attacker","expected":-14,"actual":0},{"term":"hanging","meaning":"An attacked enemy that nothing defends","expected":13,"actual":0},{"term":"pawn_count","meaning":"The number of a side''s pawns, beyond what each one counts","expected":13,"actual":0},{"term":"flank_control","meaning":"In an attack on the king, each attack on its wing, up to two a square","expected":-2,"actual":10},{"term":"open_king","meaning":"Each square on an open line to the king, if the enemy has a queen","expected":0,"actual":-10},{"term":"queen_hunt","meaning":"Each safe square from which a piece would attack the queen","expected":-9,"actual":0},{"term":"rook_mobility","meaning":"A rook''s moves to squares that no enemy pawn guards, looking through queens and its twin","expected":5,"actual":-4},{"term":"shelter","meaning":"The nearest own pawn on each of the three files at the king","expected":-7,"actual":-16},{"term":"advances","meaning":"A piece''s moves up the board to squares that no enemy pawn guards; the last entry stands for more too","expected":1,"actual":-7},{"term":"enemy_king_distance","meaning":"A piece''s distance from the enemy king, less five","expected":-8,"actual":0},{"term":"bishop_enemy_pawns","meaning":"Each enemy pawn on a bishop''s colour","expected":4,"actual":-3},{"term":"phalanx","meaning":"A pawn with another beside it","expected":-20,"actual":-13},{"term":"psqt","meaning":"A piece on a square, seen from its own side","expected":-19,"actual":-25},{"term":"king_place_against","meaning":"Where the king stands, by the enemy''s strongest piece; the last rank stands for more too","expected":0,"actual":5},{"term":"push_threat","meaning":"An enemy piece that a safe pawn advance would attack","expected":-5,"actual":0},{"term":"queen_tied","meaning":"An attacked enemy that only its queen defends","expected":-5,"actual":0},{"term":"restricted","meaning":"Each square that both sides attack and the enemy does not hold firmly","expected":-3,"actual":2},{"term":"check_in_hand","meaning":"In an attack on the king, a kind of piece has a safe check","expected":0,"actual":-4},{"term":"king_file","meaning":"A king on a file without pawns, with only the enemy''s, with only its own, or with both","expected":-5,"actual":-9},{"term":"king_target_distance","meaning":"The king''s distance from the nearest enemy pawn that no pawn defends, less two","expected":4,"actual":0},{"term":"loose_piece","meaning":"An enemy knight or bishop that nothing defends","expected":-4,"actual":0},{"term":"rook_file","meaning":"A rook on a file without pawns, without its own, or with its own blocked","expected":-16,"actual":-12},{"term":"space","meaning":"Each safe square behind a pawn on the four middle files","expected":2,"actual":-2},{"term":"bishop_guarding_pawns","meaning":"Each own pawn that a bishop defends and no pawn does","expected":-1,"actual":2},{"term":"own_king_distance","meaning":"A piece''s distance from its king, less three","expected":-1,"actual":2},{"term":"passed_file","meaning":"The file of a passed pawn","expected":14,"actual":17},{"term":"pawn_mobility","meaning":"Each pawn that can safely advance","expected":1,"actual":-2},{"term":"slider_hunt","meaning":"Each enemy that nothing defends, and the king, that a kind of piece would attack from a safe square that it sees, as for mobility; for the side to move only","expected":-3,"actual":0},{"term":"threat_on_held","meaning":"An attacked enemy that is defended twice","expected":2,"actual":5},{"term":"weak_pawn_against","meaning":"A doubled pawn, or one that no pawn can come to defend, by the enemy''s strongest piece","expected":4,"actual":7},{"term":"isolated","meaning":"A pawn with none of its side on the next files","expected":6,"actual":8},{"term":"isolated_rank","meaning":"The rank of an isolated pawn","expected":-2,"actual":-4},{"term":"passed_own_king","meaning":"Its king''s distance from the square ahead, less three","expected":2,"actual":0},{"term":"pawn_backed","meaning":"A knight or bishop that a pawn defends","expected":0,"actual":-2},{"term":"pawn_by_king_wing","meaning":"A pawn on a square, with the board mirrored if its king is on the queenside","expected":-5,"actual":-7},{"term":"shelter_ahead","meaning":"The nearest own pawn on the king''s file itself","expected":0,"actual":-2},{"term":"storm","meaning":"The nearest enemy pawn on each of the three files at the king, if it is not blocked","expected":-5,"actual":-3},{"term":"behind_pawn","meaning":"A piece right behind a pawn","expected":-2,"actual":-3},{"term":"bishop_facing_pawns","meaning":"Each enemy pawn on a bishop''s diagonals, whatever stands between","expected":3,"actual":2},{"term":"connected_unopposed","meaning":"A pawn with another beside or defending it, and no enemy pawn ahead on the file","expected":0,"actual":-1},{"term":"fixed_target","meaning":"An attacked enemy pawn that is blocked and that no pawn defends","expected":0,"actual":-1},{"term":"from_enemy_king","meaning":"A piece by the ranks that it stands beyond the enemy king, and the files between them; the outer entries stand for more too","expected":12,"actual":11},{"term":"king_mobility","meaning":"The king''s moves to squares that no enemy attacks","expected":-2,"actual":-1},{"term":"king_pawn_distance","meaning":"The king''s distance from the nearest pawn, less two","expected":0,"actual":-1},{"term":"passed_against","meaning":"A passed pawn, by the enemy''s strongest piece","expected":-4,"actual":-5},{"term":"passed_enemy_king","meaning":"The enemy king''s distance from the square ahead, less three","expected":2,"actual":3}]','discovered-attack','depth','','default,hash=2,depth=1',0,1,'47dd2f0214673e0c',0,0.0,'[]',1);
CREATE TABLE scanned_games (
    scan TEXT NOT NULL,
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    PRIMARY KEY (game, scan)
) WITHOUT ROWID;
INSERT INTO scanned_games VALUES('701bddbd37da5e94',1);
INSERT INTO scanned_games VALUES('701bddbd37da5e94',2);
INSERT INTO scanned_games VALUES('701bddbd37da5e94',3);
CREATE TABLE search_cache (
    searcher TEXT NOT NULL,
    position TEXT NOT NULL,
    result   TEXT NOT NULL,
    PRIMARY KEY (searcher, position)
) WITHOUT ROWID;
CREATE TABLE runs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    kind     TEXT NOT NULL, -- selfplay, train, import or match
    seed     TEXT NOT NULL, -- in decimal, since SQLite has no unsigned 64-bit type
    settings TEXT NOT NULL, -- JSON
    state    TEXT,          -- JSON: what the run needs in order to resume
    started  TEXT NOT NULL DEFAULT (datetime()),
    finished TEXT
);
INSERT INTO runs VALUES(1,'import','0','{"files":["games.pgn"]}',NULL,'2027-01-03 02:41:00','2027-01-03 02:41:00');
INSERT INTO runs VALUES(2,'match','1','{"players":[{"name":"material,depth=1","player":"weights:41fff91e18583f0d,depth=1"},{"name":"zero,depth=1","player":"weights:e3b0c44298fc1c14,depth=1"}],"pairings":null,"rules":{"WinScore":1000,"WinPlies":6,"DrawScore":10,"DrawPlies":12,"DrawAfter":80,"MaxPlies":30,"TimeMargin":100000000}}','{"a":{"name":"material,depth=1","nodes":687,"seconds":0.018116678,"crashes":0,"stalls":0,"illegal_moves":0,"time_forfeits":0},"b":{"name":"zero,depth=1","nodes":574,"seconds":0.001609942,"crashes":0,"stalls":0,"illegal_moves":0,"time_forfeits":0},"games":2,"wins":0,"draws":2,"losses":0,"pentanomial":[0,0,1,0,0],"elo":0,"elo_error":338.03921600570277,"elo_low":-338.03921600570277,"elo_high":338.0392160057027,"llr":null,"sprt":null,"earlier_games":0,"seed":"1","seconds":0.315032704,"complete":true}','2027-01-03 02:41:00','2027-01-03 02:41:00');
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
INSERT INTO weights VALUES(1,'material','41fff91e18583f0d',NULL,NULL,0,'2027-01-03 02:41:00',replace('{\n  "format": "farsight-weights",\n  "version": 1,\n  "k": 2.5,\n  "provenance": {\n    "source": "material"\n  },\n  "terms": {\n    "material": {\n      "mg": [ 100, 300, 300, 500, 900],\n      "eg": [ 100, 300, 300, 500, 900]\n    }\n  }\n}\n','\n',char(10)),NULL);
INSERT INTO weights VALUES(2,'zero','e3b0c44298fc1c14',NULL,NULL,0,'2027-01-03 02:41:00',replace('{\n  "format": "farsight-weights",\n  "version": 1,\n  "k": 2.5,\n  "provenance": {\n    "source": "zero"\n  },\n  "terms": {\n  }\n}\n','\n',char(10)),NULL);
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
, purpose TEXT NOT NULL DEFAULT 'match');
INSERT INTO matches VALUES(1,2,0,'material,depth=1','zero,depth=1',1,2,'depth=1',0,2,0,'[0,0,1,0,0]',0.0,338.0392160057027695,'2027-01-03 02:41:00','match');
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
    seconds REAL NOT NULL, pairs INTEGER NOT NULL DEFAULT 1, -- of the run, when the step ended
    PRIMARY KEY (run, step)
);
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
CREATE TABLE game_weights (
    game  INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    white INTEGER REFERENCES weights,
    black INTEGER REFERENCES weights
);
INSERT INTO game_weights VALUES(2,1,2);
INSERT INTO game_weights VALUES(3,2,1);
CREATE TABLE game_annotation (
    game      INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    annotated INTEGER NOT NULL
);
INSERT INTO game_annotation VALUES(1,1);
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
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',2);
INSERT INTO sqlite_sequence VALUES('weights',2);
INSERT INTO sqlite_sequence VALUES('findings',5);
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
CREATE VIEW finding_cure_view AS
SELECT f.id AS finding, t.value ->> 'cure' AS cure, t.value ->> 'move' AS move, t.value ->> 'works' AS works
FROM findings f, json_each(f.trials) t WHERE f.fooled;
CREATE INDEX games_by_opening ON games (coalesce(substr(moves, 1, 2 * opening_plies), x''), start_fen) WHERE digest IS NULL;
CREATE INDEX games_by_last_moves ON games (coalesce(substr(moves, -8), x''), plies) WHERE digest IS NULL;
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
CREATE VIEW rate_view AS
SELECT r.id AS rate, r.created, r.referee, r.seed, r.unseen, w.subject, w.series, nullif(r.sweep, '') AS sweep, iif(r.sweep = '', NULL, w.x) AS x,
       w.breakdown, w.label, w.blunders, r.positions, r.games, w.per_1000, w.low, w.high, w.mean_loss, w.mean_loss_error
FROM rates r JOIN rate_rows w ON w.rate = r.id;
COMMIT;
PRAGMA application_id = 1180791411; PRAGMA user_version = 3;
