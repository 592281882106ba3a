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
INSERT INTO players VALUES(5,'material');
CREATE TABLE openings (
    id   INTEGER PRIMARY KEY,
    eco  TEXT NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (eco, name)
);
INSERT INTO openings VALUES(1,'A00','Barnes Opening: Fool''s Mate');
INSERT INTO openings VALUES(2,'','');
INSERT INTO openings VALUES(3,'A00','Anderssen''s Opening');
INSERT INTO openings VALUES(4,'A00','Van Geet Opening');
INSERT INTO openings VALUES(5,'A00','Saragossa Opening');
INSERT INTO openings VALUES(6,'A00','Polish Opening');
INSERT INTO openings VALUES(7,'A02','Bird Opening');
INSERT INTO openings VALUES(8,'A10','English Opening');
INSERT INTO openings VALUES(9,'A00','Amar Opening');
INSERT INTO openings VALUES(10,'A00','Grob Opening: Double Grob');
INSERT INTO openings VALUES(11,'A00','Polish Opening: Karniewski Variation');
INSERT INTO openings VALUES(12,'A40','Queen''s Pawn Game');
INSERT INTO openings VALUES(13,'A00','Ware Opening');
INSERT INTO openings VALUES(14,'A00','Sodium Attack');
INSERT INTO openings VALUES(15,'B20','Sicilian Defense: Mengarini Variation');
INSERT INTO openings VALUES(16,'A01','Nimzo-Larsen Attack');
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
INSERT INTO games VALUES(1,1,0,0,1,2,1,3,4,0,'checkmate',NULL,X'dacd381ef1b03e40529b5d2a2adfdd95',NULL,'rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3','{"Event":"Test"}',X'054d0934078e07fb',X'ffceffc483028000','f3 e5 g4 Qh4#');
INSERT INTO games VALUES(2,1,0,1,3,4,2,0,5,0,NULL,NULL,X'd28ac699e2a221e50845a143bc4dd95a','4k3/1P6/8/8/3p4/8/4P3/R3K3 w Q - 0 40','1N6/5k2/8/8/8/4p3/8/2KR4 b - - 0 42',NULL,X'070c251b10840d7c4e71',NULL,'e4 dxe3 O-O-O Kf7 b8=N');
INSERT INTO games VALUES(3,2,1,0,5,5,3,1,130,8,'adjudication',1,NULL,NULL,'8/2k1N1p1/8/2p5/8/P7/2Q5/K1B5 w - - 3 66',NULL,X'04080b7e05460ab907cf08ed03d50bf7044909ef048a0a3004cb0828050c0a71054d0869058e06200611062106920a6306d30af307140b34075508eb08da08ec08dc08e903030d23079607a7078f07ba078c06ea02c1029b0304000a095d0ab200cc08aa08450ab4071e0cfc0aa10af30e2a0d3d08dc0cab0d630e3b0d350a72070b08f80303096300cc056502c30440028b01d50af40869049c08210cab0a200af208280cab0a200af20c680ceb0e7107420e3906330c7804580c3108520c700ae10c31086b0c700ae10c3106110e700d6b0eb90ff507c70bbf035f044a054d0251039502980c4e044a03b102910c4e000901f1009d08c70d2e0cfa08f40ab30d230caa',X'80008000800080008000800080008000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000ff9cff9cff9cff9cff9cff9cff9cff9dfda8fda8fda8fda8fda8fdabfda8ff9cff9f00c800c800c800c800c800d0012a012a012a012a012a0128012900c800c800c800c7ff39fed4fed4fed4fed4fed7fed9fed9feecfeecfeecfef8fef0fef0fef0fefefef5fef5fef5006400640063006300630072007400740074007300730072007200710071007301f401f401f401f401f201ee01e201e200c800c801d501d101cd01cd01c901c901c401c3025501d40568056805680579056e05d6','a3 Nf6 Nf3 Nc6 h4 Nd5 Nh2 h6 b3 h5 c3 a6 d3 a5 e3 b6 f3 b5 g3 a4 bxa4 bxa4 c4 Nb6 d4 d6 e4 e6 f4 d5 cxd5 exd5 exd5 Nxd5 Qe2+ Nde7 g4 hxg4 Nxg4 Bxg4 Qxg4 Nxd4 Nd2 Nc2+ Ke2 Nxa1 f5 c6 Kd1 c5 Bb5+ Nc6 Qe4+ Kd7 Bxc6+ Kd6 Bxa8 Be7 Qd5+ Kc7 Qxf7 Qxa8 Qxe7+ Kb6 Ne4 Qd5+ Ke2 Qxf5 Kd1 Qf3+ Kd2 Nb3+ Kc2 Qxh1 Qd6+ Kb5 Nc3+ Ka5 Qc7+ Ka6 Qd6+ Ka5 Qc7+ Ka6 Qd6+ Kb7 Qd7+ Kb8 Bf4+ Ka8 Qxa4+ Kb7 Qxb3+ Ka7 Nb5+ Kb7 Nd6+ Ka7 Nb5+ Kb7 Nd6+ Ka7 Qa4+ Kb8 Nf7+ Kc8 Nxh8 Qxh4 Ng6 Qf2+ Kb3 Qf3+ Kb2 Qg2+ Qc2 Qb7+ Qb3 Qg2+ Qc2 Qb7+ Ka1 Qh1+ Bc1 Qd5 Ne7+ Kd7 Nxd5 Kc6 Ne7+ Kc7');
INSERT INTO games VALUES(4,2,1,1,5,5,4,3,73,9,'adjudication',1,NULL,NULL,'3kr3/3n2Q1/8/2b2n1p/8/2P1pK1P/6P1/2q2b1R b - - 3 37',NULL,X'04810ab205cf09b6070c0a30091c0871074d07660306066100520af30ae40afb018c082803060620018c04180409092b0306002406500040074c0238048a0b34031d08aa089908bd058c092c03160724058c0b7509c30efc08e70cf903160bf706a3096d08da076506a3051c050b051d07da0d3e059f0308030400810d960f3f054c09ef03150a3a054c0168059509740556',X'800080008000800080008000800080008000ff9cff9dff9cff9dff9cff9cff9cff9dff9cff9dff9cff9dff9cff9cfe0cfe0cfe0cfd44fd44fd44fd44fd44fd44fd47fd44fd44fd44fd47fd44fd47fd44fd47fd44fd4afd51fd51fd51fd52fd44fd47fd44fd47fd44fd47fd44fd44fd44fd4afd44fd4dfce0fce0fce0fce4fce7fceafce0fce4fbb4fbb4fbb4fbb7f830f830','Nc3 c6 h3 g5 e4 a6 e5 b5 f4 gxf4 Nge2 b4 Nb1 d6 exd6 Qxd6 Ng1 a5 Ne2 a4 Ng1 a3 bxa3 Qe5+ Ne2 Qxa1 axb4 Qxb1 Nxf4 Rxa2 c3 e6 Ne2 c5 bxc5 Bxc5 Ng3 e5 Ne2 e4 Ng3 f6 Qh5+ Kd8 Qd5+ Nd7 Ne2 h6 Qc4 f5 Qd5 f4 Qc4 e3 dxe3 fxe3 Qh4+ Ne7 Qg3 Rxe2+ Kxe2 Qxc1 Qg7 Re8 Kf3 h5 Ke2 Ba6+ Kf3 Bxf1 Kg3 Nf5+ Kf3');
CREATE TABLE game_totals (
    run        INTEGER NOT NULL,
    generation INTEGER NOT NULL,
    result     INTEGER NOT NULL,
    games      INTEGER NOT NULL,
    plies      INTEGER NOT NULL,
    PRIMARY KEY (run, generation, result)
) WITHOUT ROWID;
INSERT INTO game_totals VALUES(1,0,0,1,5);
INSERT INTO game_totals VALUES(1,0,3,1,4);
INSERT INTO game_totals VALUES(2,1,1,1,130);
INSERT INTO game_totals VALUES(2,1,2,0,0);
INSERT INTO game_totals VALUES(2,1,3,1,73);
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
);
INSERT INTO findings VALUES(1,2,4,'8/1P3k2/8/8/8/4p3/8/2KR4 w - - 2 42','06cfcc7cab3ad646',2,'KRPvKP','default,depth=1','default,nodes=2000',1,0,'b7b8n','d1e1','b8=N','b8=N Ke6 Nc6 Kf5 Rd5+ Ke6 Rd8 e2','Re1 Ke6 Rxe3+ Kd7 b8=Q Kc6 Re6+ Kd7 Qd6+ Kc8',161,186,663,0.23387756155269945335,'horizon',2,'promotion','b8=N allows a passed pawn''s run towards promotion, with 45... e2.','[{"score":161,"best":"Re1","best_score":551},{"score":152,"best":"Re1","best_score":603}]','[{"cure":"depth","move":"Re1","depth":2,"works":true}]','[{"term":"passed_way","meaning":"What lies ahead of a passed pawn","expected":-8,"actual":-44},{"term":"king_danger","meaning":"White''s attack on the king less Black''s","expected":4,"actual":25},{"term":"own_king_distance","meaning":"A piece''s distance from its king, less three","expected":-15,"actual":1},{"term":"endgame_scale","meaning":"How much easier or harder than usual this ending is to win","expected":-179,"actual":-164},{"term":"passed","meaning":"A pawn that no enemy pawn can stop","expected":-29,"actual":-44},{"term":"forward_moves","meaning":"Each such square in the enemy''s half that a kind of piece reaches","expected":9,"actual":21},{"term":"knight_mobility","meaning":"A knight''s moves to squares that no enemy pawn guards","expected":-6,"actual":4},{"term":"passed_own_king","meaning":"Its king''s distance from the square ahead, less three","expected":6,"actual":-4},{"term":"tempo","meaning":"Having the move","expected":-5,"actual":5},{"term":"storm","meaning":"The nearest enemy pawn on each of those files, if it is not blocked","expected":0,"actual":-9},{"term":"passed_enemy_king","meaning":"The enemy king''s distance from the square ahead, less three","expected":14,"actual":22},{"term":"shelter_ahead","meaning":"The nearest own pawn on the king''s file itself","expected":0,"actual":-6},{"term":"space","meaning":"Each safe square behind a pawn on the four middle files","expected":-9,"actual":-5},{"term":"flank_control","meaning":"Each attack on the enemy king''s wing, up to two a square","expected":0,"actual":-3},{"term":"psqt","meaning":"A piece on a square, seen from its own side","expected":-12,"actual":-15},{"term":"push_threat","meaning":"An enemy piece that a safe pawn advance would attack","expected":-7,"actual":-5},{"term":"rook_mobility","meaning":"A rook''s such moves, looking through queens and its twin","expected":3,"actual":5},{"term":"shelter","meaning":"The nearest own pawn on each of the three files at the king","expected":-2,"actual":-3}]');
INSERT INTO findings VALUES(2,1,2,'rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2','fd84a7a932532e60',24,'KQRRBBNNPPPPPPPPvKQRRBBNNPPPPPPPP','default,depth=1','default,nodes=2000',1,1,'g2g4','b1c3','g4','g4 Qh4#','Nc3 Nc6 e3 d5 Bb5 d4 Ne4 dxe3 dxe3 Qxd1+ Kxd1',-58,-31998,-30,0.45698161927569019846,'horizon',2,'king','g4 allows mate by 2... Qh4#.','[{"score":-58,"best":"e3","best_score":-25},{"score":-31998,"best":"e3","best_score":-11}]','[{"cure":"depth","move":"e3","depth":2,"works":true}]','[{"term":"tempo","meaning":"Having the move","expected":-6,"actual":6},{"term":"king_danger","meaning":"White''s attack on the king less Black''s","expected":-7,"actual":-15},{"term":"flank_control","meaning":"Each attack on the enemy king''s wing, up to two a square","expected":3,"actual":9},{"term":"forward_moves","meaning":"Each such square in the enemy''s half that a kind of piece reaches","expected":1,"actual":7},{"term":"queen_mobility","meaning":"A queen''s such moves; the last entry stands for 20 or more","expected":-7,"actual":-13},{"term":"loose_piece","meaning":"An enemy knight or bishop that nothing defends","expected":0,"actual":4},{"term":"restricted","meaning":"Each square that both sides attack and the enemy does not hold firmly","expected":1,"actual":5},{"term":"threat","meaning":"An attacked enemy, by its cheapest attacker","expected":0,"actual":-2},{"term":"psqt","meaning":"A piece on a square, seen from its own side","expected":-12,"actual":-11}]');
CREATE TABLE scanned_games (
    scan TEXT NOT NULL,
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    PRIMARY KEY (game, scan)
) WITHOUT ROWID;
INSERT INTO scanned_games VALUES('400de48617557563',1);
INSERT INTO scanned_games VALUES('400de48617557563',2);
CREATE TABLE search_cache (
    searcher TEXT NOT NULL,
    position TEXT NOT NULL,
    result   TEXT NOT NULL,
    PRIMARY KEY (searcher, position)
) WITHOUT ROWID;
INSERT INTO search_cache VALUES('b666a5a1484d6ece depth=1,nodes=200','4k3/1P6/8/8/8/4p3/8/2KR4 b - - 1','1 -515: Ke7 b8=Q');
INSERT INTO search_cache VALUES('b666a5a1484d6ece depth=2,nodes=200','1N6/5k2/8/8/8/4p3/8/2KR4 b - - 0','2 -156: e2 Rh1');
INSERT INTO search_cache VALUES('b666a5a1484d6ece depth=6,nodes=2000','1N6/5k2/8/8/8/4p3/8/2KR4 b - - 0','5 -178: Ke6 Rd8 Kf7 Nc6 e2');
INSERT INTO search_cache VALUES('b666a5a1484d6ece nodes=200','4k3/1P6/8/8/8/4p3/8/2KR4 b - - 1','3 -495: e2 b8=Q+ Ke7 Re1');
INSERT INTO search_cache VALUES('b666a5a1484d6ece nodes=6000','1N6/5k2/8/8/8/4p3/8/2KR4 b - - 0','6 -186: Ke6 Nc6 Kf5 Rd5+ Ke6 Rd8 e2');
CREATE TABLE runs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    kind     TEXT NOT NULL, -- selfplay, train, import or match
    seed     TEXT NOT NULL, -- in decimal, since SQLite has no unsigned 64-bit type
    settings TEXT NOT NULL, -- JSON
    state    TEXT,          -- JSON: what the run needs in order to resume
    started  TEXT NOT NULL DEFAULT (datetime()),
    finished TEXT
);
INSERT INTO runs VALUES(1,'import','0','{"files":["g.pgn"]}',NULL,'2026-12-25 14:51:15','2026-12-25 14:51:15');
INSERT INTO runs VALUES(2,'train','1','{"from":"41fff91e18583f0d","time_ns":0,"generations":1,"games":22,"nodes":10,"window":100000,"method":"horizon","blend":1}','{"generations":1,"games":22,"best":2,"closing":true,"elapsed_ns":4303531050,"per_game_ns":42625039,"fitting_ns":907945989}','2026-12-25 14:51:15','2026-12-25 14:51:20');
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
INSERT INTO weights VALUES(1,'material','41fff91e18583f0d',NULL,2,0,'2026-12-25 14:51:15','{"format":"farsight-weights","version":1,"k":2.5,"provenance":{"source":"material"},"terms":{"material":{"mg":[100,300,300,500,900],"eg":[100,300,300,500,900]}}}',NULL);
INSERT INTO weights VALUES(2,'run 2 generation 1','5592eb7ed8337900',1,2,1,'2026-12-25 14:51:18','{"format":"farsight-weights","version":1,"k":2.5,"provenance":{"source":"farsight train --from material --nodes 10 --method horizon","parent":"41fff91e18583f0d","seed":"1","generation":1,"games":22,"positions":1172,"created":"2026-12-25T14:51:17Z"},"terms":{"material":{"mg":[100,231,248,483,877],"eg":[100,267,255,494,875]},"psqt":{"mg":[[0,0,0,0,0,0,0,0,4,0,-1,-3,0,1,0,0,2,0,-1,0,1,0,-2,1,-1,-1,-1,1,0,-1,-1,0,-2,0,0,0,0,0,0,0,-2,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],[0,-1,-1,0,0,0,0,0,0,0,0,2,1,0,0,0,2,0,0,0,-1,-3,-1,1,1,0,0,-1,-2,0,0,1,0,0,0,0,0,0,-1,0,0,-1,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,0,0,0,0,0,0,0],[0,0,0,-1,0,1,1,0,0,1,0,-2,0,0,1,0,-3,0,-1,-1,-1,0,0,-3,0,0,-1,-1,0,1,0,0,0,0,0,0,1,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,-1,-1,0,0,0,0,0,-1,0,0,0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0,-1,0,0,0,0,0],[1,1,0,0,-1,0,0,0,0,1,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,-1,0,-1,0,-1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,-1,-1,1,0,0,0,0,0,-1,0,0,-1],[0,0,0,1,0,0,0,1,1,1,1,1,0,1,1,1,1,2,1,0,1,1,1,1,1,1,1,1,1,2,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,2,2,1,1,1,1,0,1,1,1,1,1,1,1,0,1,1,1,1]],"eg":[[0,0,0,0,0,0,0,0,2,0,-1,-2,0,0,0,0,2,0,-1,0,0,0,-1,0,0,-1,-1,1,0,-1,0,0,-1,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],[0,-1,-1,0,0,0,0,0,1,0,0,1,1,0,0,0,1,0,0,0,-1,-2,-1,0,1,0,0,-1,-1,0,0,0,0,0,0,0,0,0,-1,0,0,-1,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,0,0,0,0,0,0,0],[0,0,0,-1,0,0,0,0,0,1,0,-1,0,0,1,0,-3,0,-1,-1,-1,0,0,-2,0,0,0,-1,0,1,0,0,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,-1,-1,-1,0,0,0,0],[1,1,0,0,-1,0,0,0,0,0,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,-1,0,1,0,0,0,0,0,-1,0,0,-1],[-1,-2,-1,0,-1,-1,-1,0,0,0,0,0,-1,0,0,0,0,0,0,-1,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,2,0,0,0,0,-1,-1,0,0,0,0,0,0,-1,0,0,0,0]]},"tempo":{"mg":-2,"eg":-2},"with_own_pawns":{"mg":[6,8,4,0],"eg":[4,8,2,0]},"with_enemy_pawns":{"mg":[4,-2,30,15],"eg":[3,-1,29,15]},"knight_pair":{"mg":-5,"eg":-5},"rook_pair":{"mg":3,"eg":3},"queen_against":{"mg":[0,-1,-3],"eg":[0,-1,-3]},"extra_piece":{"mg":-5,"eg":-4},"knight_mobility":{"mg":[-2,2,1,1,2,-3,-2,-2,3],"eg":[-1,2,1,1,1,-3,-1,-1,3]},"bishop_mobility":{"mg":[0,0,-2,1,-2,-1,1,-1,2,2,2,2,1,1],"eg":[0,-1,-1,1,-2,-1,1,0,2,2,2,2,1,1]},"rook_mobility":{"mg":[1,1,4,1,4,-7,-9,-5,-4,-1,1,0,0,-1,-2],"eg":[2,2,4,3,4,-5,-7,-4,-3,0,2,1,1,0,-1]},"queen_mobility":{"mg":[0,-3,-5,-6,-3,1,4,2,3,2,0,0,-1,-2,-1,0,1,1,2,2,3],"eg":[-1,-4,-6,-6,-4,0,2,1,2,1,-1,-1,-2,-3,-2,-1,0,0,1,1,1]},"forward_moves":{"mg":[4,2,1,-5],"eg":[3,2,3,-7]},"pawn_mobility":{"mg":7,"eg":7},"space":{"mg":-2,"eg":-2},"restricted":{"mg":2,"eg":-1},"doubled":{"mg":[3,3,4,3],"eg":[3,3,4,3]},"isolated":{"mg":[8,3,1,1],"eg":[7,3,1,2]},"backward":{"mg":-5,"eg":-5},"exposed_pawn":{"mg":-8,"eg":-8},"phalanx":{"mg":[1,-3,-2,-1,0,0],"eg":[0,-2,-2,-1,0,0]},"supported":{"mg":[1,3,0,2,0],"eg":[1,2,1,2,0]},"rammed":{"mg":[-13,-10],"eg":[-13,-10]},"passed":{"mg":[-2,-4,-1,1,1,1],"eg":[-2,-4,-1,1,1,1]},"passed_file":{"mg":[-1,-2,-2,1],"eg":[-1,-2,-2,1]},"passed_connected":{"mg":[3,2,3,0,0,0],"eg":[3,2,3,0,0,0]},"candidate":{"mg":[6,6,5,5,3],"eg":[6,6,5,4,3]},"passed_own_king":{"mg":[2,-1,-4,-5,-4,-2],"eg":[2,-1,-4,-4,-4,-2]},"passed_enemy_king":{"mg":[0,0,3,5,4,3],"eg":[-1,0,3,4,4,3]},"passed_way":{"mg":[[0,0,0,0],[2,4,2,1],[-1,-2,-3,0],[1,2,2,2]],"eg":[[0,0,0,0],[2,4,2,1],[-2,-2,-3,0],[2,2,2,2]]},"passed_escorted":{"mg":[2,2,1,0],"eg":[2,2,1,0]},"passed_rook":{"mg":[9,0],"eg":[9,0]},"unstoppable":{"mg":7,"eg":8},"bishop_pair":{"mg":-4,"eg":-4},"outpost":{"mg":[-8,1],"eg":[-8,1]},"outpost_in_reach":{"mg":-8,"eg":-8},"behind_pawn":{"mg":[2,-12],"eg":[2,-11]},"own_king_distance":{"mg":[-8,-10,11,-8],"eg":[-7,-8,12,-8]},"bishop_pawns":{"mg":[-5,4],"eg":[-5,4]},"long_diagonal":{"mg":5,"eg":5},"rook_file":{"mg":[7,-8,8],"eg":[7,-7,7]},"rook_on_seventh":{"mg":4,"eg":4},"connected_rooks":{"mg":8,"eg":8},"trapped_rook":{"mg":-12,"eg":-12},"threat":{"mg":[[[4,1,-1,0,0],[0,1,0,1,0],[0,2,2,2,0],[-6,-1,3,0,0],[2,-1,-4,3,0],[0,7,0,1,0]],[[-3,2,0,-5,0],[1,-1,-7,1,0],[4,-3,-2,2,0],[-8,1,5,0,0],[0,2,-3,1,0],[2,0,0,2,0]]],"eg":[[[3,1,-1,0,0],[1,1,0,1,0],[0,2,2,2,0],[-6,-1,3,0,0],[3,-1,-4,3,0],[0,7,0,2,0]],[[-3,2,0,-5,0],[1,-1,-7,1,0],[3,-3,-2,2,0],[-7,1,5,0,0],[0,2,-2,1,0],[2,0,0,2,0]]]},"hanging":{"mg":[[8,5,3,4,0],[-11,3,0,7,0]],"eg":[[8,5,3,4,0],[-10,3,0,7,0]]},"outnumbered":{"mg":[0,-8],"eg":[0,-8]},"double_threat":{"mg":[0,1],"eg":[0,1]},"push_threat":{"mg":[-2,5],"eg":[-2,5]},"queen_hunt":{"mg":[[1,2,4],[6,8,0]],"eg":[[1,2,4],[5,7,0]]},"loose_piece":{"mg":2,"eg":2},"pin_to_king":{"mg":[[2,-2,-2,0,0],[2,0,-3,0,0]],"eg":[[2,-2,-2,0,0],[2,0,-3,0,0]]},"pin_to_queen":{"mg":[[0,0,0,0],[0,0,1,0]],"eg":[[0,0,0,0],[0,0,1,0]]},"pin_pressed":{"mg":[1,0],"eg":[1,0]},"discovered_check":{"mg":[[0,6],[0,3]],"eg":[[0,6],[0,3]]},"discovered_queen":{"mg":[[0,1],[0,2]],"eg":[[0,1],[0,2]]},"shelter":{"mg":[[-1,1,1,0,0,0,1],[2,1,0,-1,0,0,1],[0,2,0,-1,-2,0,0],[-5,-1,2,1,-1,0,0]],"eg":[[-1,1,0,0,0,1,1],[2,1,0,0,0,0,1],[0,1,0,-1,-1,0,0],[-5,-1,1,1,0,0,0]]},"shelter_ahead":{"mg":[-1,4,0,-1,-1,0,0],"eg":[-1,3,0,-1,-1,0,0]},"storm":{"mg":[[3,0,0,0,0,0,0],[6,0,0,-1,0,0,-1],[6,0,0,-1,0,-1,-2],[0,0,0,1,-2,-3,1]],"eg":[[3,0,0,0,0,0,0],[6,0,0,0,0,0,-1],[5,0,0,-1,0,-1,-2],[0,0,0,0,-2,-3,1]]},"blocked_storm":{"mg":[-1,-2,-1,-1,0],"eg":[-1,-1,-1,-1,0]},"king_pawn_distance":{"mg":[-5,-4],"eg":[-5,-5]},"castling_right":{"mg":[4,5],"eg":[5,5]},"open_king":{"mg":1,"eg":4},"flank_control":{"mg":-5,"eg":-6},"danger_base":{"mg":[6,13],"eg":[5,5]},"ring_attacker":{"mg":[14,-9,4,-6],"eg":[5,5,5,4]},"ring_attack":{"mg":[9,-5,-5,4,5],"eg":[6,5,6,5,4]},"weak_ring":{"mg":-14,"eg":6},"safe_check":{"mg":[[13,2,18,23],[-11,0,12,-1]],"eg":[[5,5,5,5],[4,5,5,4]]},"unsafe_check":{"mg":[5,13,6,-1],"eg":[5,5,5,5]},"danger_shelter":{"mg":[29,2,13],"eg":[5,6,4]},"danger_storm":{"mg":-6,"eg":5},"danger_shields":{"mg":2,"eg":6},"danger_flank":{"mg":[9,5],"eg":[4,4]},"danger_defenders":{"mg":[6,-12],"eg":[5,5]},"danger_flights":{"mg":[10,12,6,1],"eg":[5,5,5,5]},"mating_edge":{"mg":2,"eg":2},"mating_kings":{"mg":-12,"eg":-12},"scale_pawns":{"eg":[3,2,-3,-5,-3,-1,-1,-1,0]},"scale_small_lead":{"eg":[-2,-2]},"scale_ending":{"eg":[17,0,0,-2,0]},"scale_one_wing":{"eg":15},"scale_passers":{"eg":-2}}}',NULL);
INSERT INTO weights VALUES(3,'tuned','b9ad9cf83ab98e94',1,NULL,0,'2026-12-25 14:51:20','{"format":"farsight-weights","version":1,"k":2.5,"provenance":{"source":"farsight tune on stored games, loss 0.116890","parent":"41fff91e18583f0d","games":24,"positions":1176,"created":"2026-12-25T14:51:20Z"},"terms":{"material":{"mg":[64,265,270,446,918],"eg":[70,269,287,415,911]}}}','{"backward":[[null,null]],"behind_pawn":[[null,null],[null,null]],"bishop_mobility":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"bishop_pair":[[null,null]],"bishop_pawns":[[null,null],[null,null]],"blocked_storm":[[null,null],[null,null],[null,null],[null,null],[null,null]],"candidate":[[null,null],[null,null],[null,null],[null,null],[null,null]],"castling_right":[[null,null],[null,null]],"connected_rooks":[[null,null]],"danger_base":[[null,null],[null,null]],"danger_defenders":[[null,null],[null,null]],"danger_flank":[[null,null],[null,null]],"danger_flights":[[null,null],[null,null],[null,null],[null,null]],"danger_shelter":[[null,null],[null,null],[null,null]],"danger_shields":[[null,null]],"danger_storm":[[null,null]],"discovered_check":[[null,null],[null,null],[null,null],[null,null]],"discovered_queen":[[null,null],[null,null],[null,null],[null,null]],"double_threat":[[null,null],[null,null]],"doubled":[[null,null],[null,null],[null,null],[null,null]],"exposed_pawn":[[null,null]],"extra_piece":[[null,null]],"flank_control":[[null,null]],"forward_moves":[[null,null],[null,null],[null,null],[null,null]],"hanging":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"isolated":[[null,null],[null,null],[null,null],[null,null]],"key_square":[[null,null]],"king_pawn_distance":[[null,null],[null,null]],"knight_mobility":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"knight_pair":[[null,null]],"long_diagonal":[[null,null]],"loose_piece":[[null,null]],"material":[[44.5525946274126,61.58260951903001],[62.20392185397508,63.70544633419904],[61.64076692292841,66.27977320169944],[76.48480353810062,92.43350063765189],[79.29889640492436,77.70504738606476]],"mating_edge":[[null,null]],"mating_kings":[[null,null]],"open_king":[[null,null]],"opposition":[[null,null]],"outnumbered":[[null,null],[null,null]],"outpost":[[null,null],[null,null]],"outpost_in_reach":[[null,null]],"own_king_distance":[[null,null],[null,null],[null,null],[null,null]],"passed":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"passed_connected":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"passed_enemy_king":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"passed_escorted":[[null,null],[null,null],[null,null],[null,null]],"passed_file":[[null,null],[null,null],[null,null],[null,null]],"passed_own_king":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"passed_rook":[[null,null],[null,null]],"passed_way":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"pawn_mobility":[[null,null]],"phalanx":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"pin_pressed":[[null,null],[null,null]],"pin_to_king":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"pin_to_queen":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"psqt":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"push_threat":[[null,null],[null,null]],"queen_against":[[null,null],[null,null],[null,null]],"queen_hunt":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"queen_mobility":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"rammed":[[null,null],[null,null]],"restricted":[[null,null]],"ring_attack":[[null,null],[null,null],[null,null],[null,null],[null,null]],"ring_attacker":[[null,null],[null,null],[null,null],[null,null]],"rook_file":[[null,null],[null,null],[null,null]],"rook_mobility":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"rook_on_seventh":[[null,null]],"rook_pair":[[null,null]],"safe_check":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"scale_blockade":[[null,null]],"scale_ending":[[null,null],[null,null],[null,null],[null,null],[null,null]],"scale_fortress":[[null,null]],"scale_no_mate":[[null,null]],"scale_one_wing":[[null,null]],"scale_opposite_bishops":[[null,null],[null,null]],"scale_passers":[[null,null]],"scale_pawns":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"scale_small_lead":[[null,null],[null,null]],"shelter":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"shelter_ahead":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"space":[[null,null]],"storm":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"supported":[[null,null],[null,null],[null,null],[null,null],[null,null]],"tempo":[[null,null]],"threat":[[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null],[null,null]],"trapped_bishop":[[null,null]],"trapped_rook":[[null,null]],"unsafe_check":[[null,null],[null,null],[null,null],[null,null]],"unstoppable":[[null,null]],"weak_ring":[[null,null]],"with_enemy_pawns":[[null,null],[null,null],[null,null],[null,null]],"with_own_pawns":[[null,null],[null,null],[null,null],[null,null]]}');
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
INSERT INTO fits VALUES(1,2,1,1,2,'{"blend":1,"games":22,"holdout":0.05,"k":2.5,"method":"horizon","ridge":1}',1172,20,0.0081205852949532923018,0.054791294953410389634,0.9079371619999999643,'2026-12-25 14:51:18');
INSERT INTO fits VALUES(2,NULL,0,1,3,'{"blend":0,"files":[],"freeze":null,"holdout":0,"k":2.5,"last":0,"ridge":1,"run":0,"stop_at":0,"terms":["material"],"unique":false}',1176,14,0.1168896517131839674,NULL,0.078960151000000006193,'2026-12-25 14:51:20');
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
INSERT INTO matches VALUES(1,2,1,'weights 2','weights 1',2,1,'soft-nodes=10',6,10,4,'[0,4,1,4,1]',34.860070287560112945,122.07226971827331851,'2026-12-25 14:51:18');
INSERT INTO matches VALUES(2,2,1,'weights 2','weights 1',2,1,'soft-nodes=10',10,5,5,'[0,3,2,2,3]',88.739499846542543078,148.34789620985660008,'2026-12-25 14:51:20');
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
INSERT INTO generations VALUES(2,1,22,1172,0.0081205852949532923018,0.054791294953410389634,34.860070287560112945,122.07226971827331851,1,2,0.0,56.756697380726023995,2.5684562949999998338);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',2);
INSERT INTO sqlite_sequence VALUES('findings',2);
INSERT INTO sqlite_sequence VALUES('weights',3);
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
       f.loss, f.class, f.reveal_depth, f.kind, f.reason,
       coalesce((SELECT group_concat(t.value ->> 'cure', ' ') FROM json_each(f.trials) t WHERE t.value ->> 'works'), '') AS cures
FROM findings f JOIN games g ON g.id = f.game;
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
CREATE VIEW finding_cure_view AS
SELECT f.id AS finding, t.value ->> 'cure' AS cure, t.value ->> 'move' AS move, t.value ->> 'works' AS works
FROM findings f, json_each(f.trials) t;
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
COMMIT;
PRAGMA application_id = 1180791411; PRAGMA user_version = 1;
