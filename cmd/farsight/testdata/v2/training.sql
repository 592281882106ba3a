PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE players (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);
INSERT INTO players VALUES(1,'material');
INSERT INTO players VALUES(2,'material,depth=1');
INSERT INTO players VALUES(3,'zero,depth=1');
CREATE TABLE openings (
    id   INTEGER PRIMARY KEY,
    eco  TEXT NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (eco, name)
);
INSERT INTO openings VALUES(1,'A00','Anderssen''s Opening');
INSERT INTO openings VALUES(2,'A00','Van Geet Opening');
INSERT INTO openings VALUES(3,'A00','Saragossa Opening');
INSERT INTO openings VALUES(4,'A00','Gedult''s Opening');
INSERT INTO openings VALUES(5,'A00','Clemenz Opening');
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
INSERT INTO games VALUES(1,1,1,0,1,1,1,1,55,8,'adjudication',1,NULL,NULL,'r7/2pQp3/np1k2p1/p2PNp1p/P1P2P1P/4P1P1/n7/2B1KBR1 b - - 0 28',NULL,X'04080b7e05460ab907cf08ed03d50bf7044909ef048a076306cb0b1d054f0a3003d50828054d0a7106100af3058e08eb050c0b75069206a30691096d07550bb608db0dbd0200066a02c808ac054f0a1901870722020b04b60481049c06c302120fdb0cfc09150af30eff0cfa0cfb',X'800080008000800080008000800080000000000000000000012c0006000500000004000600040006000400060004000600040006000400040004000600040006000400060000000000000000000000000000000000000000000000000000000000007cf87cf97cfa7cfb7cfc7cfd','a3 Nf6 Nf3 Nc6 h4 Nd5 Nh2 h6 b3 h5 c3 Nf4 d4 Ne6 Nf3 a6 Nh2 a5 f3 b6 a4 d6 g3 d5 e3 f6 c4 dxc4 bxc4 f5 f4 g6 d5 Bg7 Ra2 Nb4 Rd2 Nc5 Nf3 Nba6 Rg1 Ne4 Ra2 Bc3+ Nxc3 Nxc3 Qd4 Nxa2 Qxh8+ Kd7 Ne5+ Kd6 Qxd8+ Bd7 Qxd7+');
INSERT INTO games VALUES(2,1,1,1,1,1,2,3,146,9,'checkmate',1,NULL,NULL,'5knQ/8/8/8/7p/2P4P/4n1PK/6q1 w - - 25 74',NULL,X'04810ab205cf09b6070c0a30091c0871074d07660306066100520af30ae40afb018c082803060620018c04180409092b0306002406500040074c0238048a0b34031d08aa089908bd058c092c03160724058c0b7509c30efc08e70cf903160bf706a3096d08da076506a3051c050b051d07da0b73059f03080304008109160a3a054c016808a40305031501c206e20cbb089b0c7206620a310419086802500a21050c09ef04090a6802500aa902c907e7020b09ed06880c6a0d5a0a7104750c2904110c7006500e3106190c7806580e3106190e7806580eb907990e7a065e0eb907990cba069e0ef206da0d3b091b0f740fe40187055400c603550283054d00ca03550283054d04ca03550593018d051603c6075401cf05a703c7031601cf015d03c70185',X'800080008000800080008000800080008000ff9cff9dff9cff9dff9cff9cff9cff9dff9cff9dff9cff9dff9cff9cfe0cfe0cfe0cfd44fd44fd44fd44fd44fd44fd47fd44fd44fd44fd47fd44fd47fd44fd47fd44fd4afd53fd53fc80fd52fd44fd47fd44fd47fd44fd47fd44fd44fd44fd4afd44fd4dfce0fce0fce0fce4fce0fce0fce0fce0fc1cfc1cfc1cfc20fc28fc28fc30fc30fc38fc39fc7cfc7cfc7cfc7cfc7cfc85fc8bfc8bfc7cfc8efc7cfc80fc84fc8bfc9efca2fca8fca9fcb0fcb0fcb7fcb7fcc3fcc3fcd0fcd0fcd2fcd3fcdffce3fce5fce7fcf9fcfafd01fd01fd1cfd1cfe70fe70fe6ffe6ffe6afe6afe0efe74fe74fe77fe77fe7afe7afe80fe7efe72fe7efe80fe80fe70fe85fe88fe88fe8bfe8dfe70fe8e8304fe0283028301','Nc3 c6 h3 g5 e4 a6 e5 b5 f4 gxf4 Nge2 b4 Nb1 d6 exd6 Qxd6 Ng1 a5 Ne2 a4 Ng1 a3 bxa3 Qe5+ Ne2 Qxa1 axb4 Qxb1 Nxf4 Rxa2 c3 e6 Ne2 c5 bxc5 Bxc5 Ng3 e5 Ne2 e4 Ng3 f6 Qh5+ Kd8 Qd5+ Nd7 Ne2 h6 Qc4 f5 Qd5 f4 Qc4 e3 dxe3 fxe3 Qh4+ Ndf6 Qg3 Rxe2+ Kxe2 Qxc1 Qe5 Ba6+ Kf3 Bxf1 Qxc5 Be2+ Kxe2 Qxh1 Qd4+ Kc7 Qc5+ Kb7 Qb4+ Ka6 Qa3+ Kb5 Qb2+ Ka6 Kxe3 h5 Qa3+ Kb6 Qb2+ Kc6 Qd2 h4 Qa2 Nh5 Qc4+ Kb7 Qf7+ Kb6 Qb3+ Ka7 Qa3+ Kb7 Qb4+ Ka8 Qa4+ Kb7 Qb4+ Ka8 Qa4+ Kb8 Qb4+ Kc8 Qg4+ Kb8 Qb4+ Kc8 Qg4+ Kc7 Qc4+ Kd8 Qd4+ Ke7 Qe5+ Kf8 Qxh8 Qg1+ Kf3 Qd1+ Kf2 Qc2+ Kf3 Qd1+ Kf2 Qc2+ Kf3 Qd3+ Kf2 Qg3+ Kg1 Qe3+ Kh2 Qf4+ Kh1 Ng3+ Kh2 Ne2+ Kh1 Qf1+ Kh2 Qg1#');
INSERT INTO games VALUES(3,1,1,2,1,1,3,3,48,8,'checkmate',1,NULL,NULL,'r1b1kb1r/7p/1p5B/p4p2/P1P1P3/3n1P2/5q2/RN1Q1KNR w kq - 1 25',NULL,X'048a0af305460bfe07cf0b75050c093406030ab2040808eb00d80724019508aa06030ab900d806a209c30bb600e7096d054d055c054e09ae099f09bb04cb04da04c505a601440a300449082806100a71069206a30691066a071404d90bc20356',X'800080008000800080008000800080000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000ffff0000ffff0000ffffffffffff00000000000000008301','c3 d6 Nf3 Nh6 h4 f6 e3 e5 Qa4+ c6 a3 d5 Qd1 e4 Ng1 c5 Qa4+ Nc6 Qd1 c4 Qh5+ g6 Qd1 f5 f3 exf3 gxf3 g5 hxg5 Qxg5 d3 cxd3 Bxd3 Qg3+ Kf1 a6 b3 a5 a4 b6 c4 dxc4 bxc4 Nb4 e4 Nxd3 Bxh6 Qf2#');
INSERT INTO games VALUES(4,1,1,3,1,1,4,2,115,9,'repetition',1,NULL,NULL,'8/3k4/8/2Kb4/8/5q2/2p5/2B5 b - - 9 58',NULL,X'054d0a71048a0ab907550b7505460a300692082804080620044904580443096d04cb0af3050c0b34058e08eb08da08ec05cf06e306d406ea06d506fb08510cfa0921091b091d086906d30ab207d70bb609df09ee09c70661024204190401043d04090bf703050d3e00cc08f4028307650756076301e7039d00c4050e0083029402820973008a09ef02500038000907a5024007e7010705df0b2403d701c40b1e004207ac01070efc01c4095e0081072508db01dc0fc908c70b7f0cfb00c271cf028308aa09ad06a2048a054706d2049a089b029200a60ef302420cfb00890ef30a620cfb08a9',X'800080008000800080008000800080008000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000ff9cff9dff9dff9cff9eff9eff9eff9ffe0cff46ff38ff38ff38ff3afc1cfc1cfc1cfc1cfc20fc18fc23fc18fc1dfc1efc1cfc18fc20fc18fc20fc09fc28fc14fc1ffc20fc2ffc260000','f3 b6 c3 Nc6 f4 f6 Nf3 a6 c4 a5 a3 a4 b3 axb3 Qxb3 f5 d3 d6 e3 e6 g3 d5 cxd5 exd5 h3 d4 exd4 Nxd4 Nxd4 Qxd4 Qb5+ Bd7 Qe5+ Qxe5+ fxe5 b5 d4 c6 h4 g6 h5 gxh5 Rxh5 b4 Bb2 bxa3 Nxa3 Bxa3 Bxa3 h6 Be2 Ne7 Bd1 Nd5 Bc2 f4 gxf4 Nxf4 Rh1 Ng2+ Kd1 Ne3+ Kc1 Nxc2 Kxc2 Bf5+ Kc1 h5 Bb2 Rxa1+ Bxa1 Bg4 Bb2 h4 Re1 h3 e6 h2 Rh1 Bxe6 Kb1 Bg4 Re1+ Kd8 Rh1 Bf5+ Kc1 Be4 d5 Bxh1 Bxh8 Bxd5 Bf6+ Kd7 Kd1 h1=Q+ Kc2 c5 Bg5 c4 Kc3 Qf3+ Kd4 c3 Kc5 c2 Bc1 Kd8 Bb2 Kd7 Bc1 Kd8 Kb6 Kd7 Kc5');
INSERT INTO games VALUES(5,2,0,0,2,3,5,1,51,8,'checkmate',NULL,NULL,NULL,'4k2R/3qb3/4Q1p1/1B2P3/P7/2P1PP2/8/RNB1K1N1 b Q - 0 26','{"Event":"Farsight match","Date":"2027.01.03","Round":"1.1","PlyCount":"51"}',X'05cf0a30058e0b7507d70c3809df0d7c040808280449062006110630048a096d0603076507560a7104cb086908580ab20e6108aa050c06a206930af3054d08eb08da08fb0eb90b340610092c097a0b7e091d0bb60ba70bb70b650f3508450ce30b2d0d3d0fc7',X'800080008000800080008000800080000000000000000000000000000000000001f40000025800000258000002bc000003e8000003e80000044c0000044c000004b00000057800000578000005dc000005dc000008fc000008fc00000b5400007cfd7cfe7cff','h3 a6 g3 f6 h4 Ra7 h5 Kf7 a3 a5 b3 a4 bxa4 Rxa4 c3 f5 Qxa4 f4 gxf4 b6 d3 b5 Qxb5 c6 Qxb8 c5 e3 c4 dxc4 d6 f3 d5 cxd5 Qxd5 Qxc8 e6 a4 e5 Qf5+ Nf6 fxe5 g6 hxg6+ hxg6 Qxf6+ Ke8 Bb5+ Qd7 Qe6+ Be7 Rxh8#');
INSERT INTO games VALUES(6,2,0,1,3,2,5,3,74,8,'checkmate',NULL,NULL,NULL,'2b4r/5k1p/7p/5p2/2p2Pn1/8/3B1q2/2NQK2R w K - 2 38','{"Event":"Farsight match","Date":"2027.01.03","Round":"1.2","PlyCount":"74"}',X'05cf0a30058e0b7507d70c3809df0d7c040808280449062006110630048a087104430b3408510e1804cb0a39050c08a8054d06220692089806100a2206d3067d02c10bfe07140faf07550bfe079602d902c207af08180ab2062108aa089b08a800d8096d095c096c0a200a22089a0d3b030608b4044308f30be70bf6008c0ca80e000e3202020a78008806a9068506a300d10362',X'80008000800080008000800080008000000000000000000000000000000000000000006400000063000000630000006300000063000000630000006300000063000000620000006300000063000000000000000000000000000000000000000000000000000000000000ff9c0000ff9c0000ff380000ff380000fed40000fed70000fed40000fed70000fed90000fed400008301','h3 a6 g3 f6 h4 Ra7 h5 Kf7 a3 a5 b3 a4 bxa4 Rxa4 c3 b5 Qb3+ e6 Qxb5 Ra8 d3 Na6 e3 Nc5 f3 Na4 c4 Nc5 a4 Na6 d4 Bb4+ Nd2 Nh6 e4 Ng8 f4 Nh6 g4 Bxd2+ Bxd2 Nxg4 a5 c6 Qa4 c5 dxc5 Nxc5 Qd1 f5 exf5 exf5 a6 Nxa6 c5 Qe7+ Ne2 Qxc5 Qb3+ d5 h6 gxh6 Nc1 Nc7 Rxa8 Nxa8 Na2 Nb6 Nc1 Nc4 Bxc4 dxc4 Qd1 Qf2#');
CREATE TABLE game_totals (
    run        INTEGER NOT NULL,
    generation INTEGER NOT NULL,
    result     INTEGER NOT NULL,
    games      INTEGER NOT NULL,
    plies      INTEGER NOT NULL,
    PRIMARY KEY (run, generation, result)
) WITHOUT ROWID;
INSERT INTO game_totals VALUES(1,1,1,1,55);
INSERT INTO game_totals VALUES(1,1,2,1,115);
INSERT INTO game_totals VALUES(1,1,3,2,194);
INSERT INTO game_totals VALUES(2,0,1,1,51);
INSERT INTO game_totals VALUES(2,0,3,1,74);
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
INSERT INTO findings VALUES(1,6,61,'r1b4r/5kpp/n6P/2qp1p2/5Pn1/1Q6/3BN3/R3KB1R b KQ - 0 31','bb233c83b2b2dda4',22,'KQRRBBNPPvKQRRBNNPPPP','default,depth=1','default,nodes=25000',1,0,'g7h6','c5f2','gxh6','gxh6 Qf3 Be6 Rc1 Qa7 Bh3 Nc5 Bxg4 fxg4 Qc3 Rhc8 Rxh6 Kg8 Nd4 Ne4','Qf2+ Kd1 Nc5 Qc3 Rxa1+ Qxa1 Rg8 Qa3 Bd7 hxg7 Ba4+ Kc1 Nb3+ Kd1 Qf3 Qxa4 Nf2+ Ke1 Nd3+ Kd1 Qxh1',-102,-133,-363,0.18035658581490154883,'',1,'other','gxh6 leads to a worse position than Qf2+ does, and no single tactic accounts for it.','[{"score":-102,"best":"Re8","best_score":-261}]','[]','[]','other','','','default,hash=2,depth=1',1,1,'47dd2f0214673e0c');
INSERT INTO findings VALUES(2,6,62,'r1b4r/5k1p/n6p/2qp1p2/5Pn1/1Q6/3BN3/R3KB1R w KQ - 0 32','3158587846032eaa',22,'KQRRBBNPvKQRRBNNPPPP','default,depth=1','default,nodes=25000',1,0,'e2c1','b3f3','Nc1','Nc1 Nb4 Rxa8 Nc2+ Qxc2 Re8+ Be2 Qxc2 Ra7+ Kg6 Nd3 d4 Ne5+ Nxe5 Bh5+ Kf6 Bxe8','Qf3 Bd7 Rc1 Qd6 Bg2 Nc7 Qh3 Rhe8 Bf3 Kg8 Qg3 Nb5 Qg2 Ra3 Bxd5+ Kf8',-434,-550,-197,0.21284778032146567383,'',1,'threat','Nc1 allows 32... Nb4, after which the queen on b3 falls.','[{"score":-434,"best":"Qf3","best_score":-124}]','[]','[]','threat','','','default,hash=2,depth=1',1,1,'47dd2f0214673e0c');
INSERT INTO findings VALUES(3,6,66,'n1b4r/5k1p/7p/2qp1p2/5Pn1/1Q6/3B4/2N1KB1R w K - 0 34','c7a941fc427ab9d0',18,'KQRBBNPvKQRBNNPPPP','default,depth=1','default,nodes=25000',1,0,'c1a2','c1d3','Na2','Na2 Re8+ Be2 Qf2+ Kd1 Rxe2 Qxd5+ Be6 Qb7+ Kg6 Bc3 Ne3+ Kc1 Rc2+ Kb1 Bxa2+ Ka1 Rxc3 Qa6+ Kf7 Qxa2+ Qxa2+ Kxa2 Rc4 Rxh6 Rxf4 Rxh7+ Kf6','Nd3 Qd4 Kd1 Re8 Bc3 Qe4 Rh3 Ba6 Kc1 Nc7 Qb6 Re7 Qd4 Qxd4 Bxd4',-390,-1120,-227,0.27620286707066266096,'',1,'threat','Na2 allows 34... Re8+, which pins the bishop that steps between.','[{"score":-390,"best":"Nd3","best_score":-163}]','[]','[]','pin','','','default,hash=2,depth=1',1,1,'47dd2f0214673e0c');
CREATE TABLE scanned_games (
    scan TEXT NOT NULL,
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    PRIMARY KEY (game, scan)
) WITHOUT ROWID;
INSERT INTO scanned_games VALUES('701bddbd37da5e94',6);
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
INSERT INTO runs VALUES(1,'train','1','{"from":"41fff91e18583f0d","time_ns":0,"generations":1,"games":4,"nodes":20,"window":100000,"method":"horizon","blend":1}','{"generations":1,"games":4,"best":1,"closing":true,"elapsed_ns":834352537,"per_game_ns":32316171,"fitting_ns":79573722}','2027-01-03 02:16:40','2027-01-03 02:16:40');
INSERT INTO runs VALUES(2,'match','1','{"a":"material,depth=1","b":"zero,depth=1","games":2,"openings":"","rules":{"WinScore":1000,"WinPlies":6,"DrawScore":10,"DrawPlies":12,"DrawAfter":80,"MaxPlies":600,"TimeMargin":100000000},"sprt":null}',NULL,'2027-01-03 02:16:41','2027-01-03 02:16:41');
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
INSERT INTO weights VALUES(1,'material','41fff91e18583f0d',NULL,1,0,'2027-01-03 02:16:40',replace('{\n  "format": "farsight-weights",\n  "version": 1,\n  "k": 2.5,\n  "provenance": {\n    "source": "material"\n  },\n  "terms": {\n    "material": {\n      "mg": [ 100, 300, 300, 500, 900],\n      "eg": [ 100, 300, 300, 500, 900]\n    }\n  }\n}\n','\n',char(10)),NULL);
INSERT INTO weights VALUES(2,'run 1 generation 1','074699bde9e6d6e2',1,1,1,'2027-01-03 02:16:40',replace('{\n  "format": "farsight-weights",\n  "version": 1,\n  "k": 2.5,\n  "provenance": {\n    "source": "farsight train --from material --nodes 20 --method horizon",\n    "parent": "41fff91e18583f0d",\n    "seed": "1",\n    "generation": 1,\n    "games": 4,\n    "positions": 208,\n    "created": "2027-01-03T02:16:40Z"\n  },\n  "terms": {\n    "material": {\n      "mg": [ 100, 297, 303, 500, 898],\n      "eg": [ 101, 298, 302, 500, 899]\n    },\n    "with_own_pawns": {\n      "mg": [  -1,   2,   1,   2],\n      "eg": [  -1,   2,   1,   1]\n    },\n    "with_enemy_pawns": {\n      "mg": [  -1,   0,   0,   1],\n      "eg": [  -1,   0,   0,   1]\n    },\n    "knight_pair": {\n      "mg": -1,\n      "eg": -1\n    },\n    "forward_moves": {\n      "mg": [   0,   0,   0,  -3],\n      "eg": [   0,   1,   0,  -2]\n    },\n    "safe_rook_moves": {\n      "mg": 1,\n      "eg": 1\n    },\n    "pawn_mobility": {\n      "mg": 1,\n      "eg": 1\n    },\n    "space": {\n      "mg": -1,\n      "eg": -1\n    },\n    "backward": {\n      "mg": -1,\n      "eg": -1\n    },\n    "exposed_pawn": {\n      "mg": -2,\n      "eg": -1\n    },\n    "phalanx": {\n      "mg": [   1,   1,   1,   1,   0,   0],\n      "eg": [   1,   1,   1,   1,   0,   0]\n    },\n    "lever": {\n      "mg": [   1,   0],\n      "eg": [   1,   0]\n    },\n    "passed_file": {\n      "mg": [   1,   0,   0,   0],\n      "eg": [   1,   0,   0,   0]\n    },\n    "passed_enemy_king": {\n      "mg": [   0,   0,   0,   0,   0,   0],\n      "eg": [   0,   0,   0,   1,   1,   1]\n    },\n    "bishop_pair": {\n      "mg": 1,\n      "eg": 1\n    },\n    "outpost_in_reach": {\n      "mg": 1,\n      "eg": 1\n    },\n    "outpost_in_two": {\n      "mg": 1,\n      "eg": 1\n    },\n    "behind_pawn": {\n      "mg": [   0,  -1],\n      "eg": [   0,  -1]\n    },\n    "own_king_distance": {\n      "mg": [  -1,   2,  -1,   2],\n      "eg": [  -1,   2,   0,   2]\n    },\n    "enemy_king_distance": {\n      "mg": [   0,   0,   1,  -1],\n      "eg": [   0,   0,   1,  -1]\n    },\n    "bishop_pawns": {\n      "mg": [   2,   0],\n      "eg": [   2,   0]\n    },\n    "bishop_enemy_pawns": {\n      "mg": 1,\n      "eg": 1\n    },\n    "rook_file": {\n      "mg": [   0,   0,  -1],\n      "eg": [   0,   0,  -1]\n    },\n    "connected_rooks": {\n      "mg": -1,\n      "eg": -1\n    },\n    "trapped_rook": {\n      "mg": 1,\n      "eg": 1\n    },\n    "threat": {\n      "mg": [\n        [\n          [   0,  -1,   0,   0,   0],\n          [   0,   0,   0,   0,   0],\n          [   0,   0,   0,   0,   0],\n          [   0,   0,   0,   0,   0],\n          [   1,   0,   0,   0,   0],\n          [   0,   0,   0,   0,   0]\n        ],\n        [\n          [   0,  -1,   0,   0,   0],\n          [  -1,   0,   0,   0,   0],\n          [   0,   0,   0,   0,   0],\n          [   0,   1,   0,   0,   0],\n          [   0,   0,   0,   0,   0],\n          [   0,   0,   0,   0,   0]\n        ]\n      ],\n      "eg": [\n        [\n          [   0,  -1,   0,   0,   0],\n          [   0,   0,   0,   0,   0],\n          [   0,   0,   0,   0,   0],\n          [   0,   0,   0,   0,   0],\n          [   1,   0,   0,   0,   0],\n          [   0,   0,   0,   0,   0]\n        ],\n        [\n          [   0,  -1,   0,   0,   0],\n          [  -1,   0,   0,   0,   0],\n          [   0,   0,   0,   0,   0],\n          [   0,   1,   0,   0,   0],\n          [   0,   0,   0,   0,   0],\n          [   0,   0,   0,   0,   0]\n        ]\n      ]\n    },\n    "hanging": {\n      "mg": [\n        [   0,   0,   0,   0,   0],\n        [   0,  -1,   0,   0,   0]\n      ],\n      "eg": [\n        [   0,   0,   0,   0,   0],\n        [   0,  -1,   0,   0,   0]\n      ]\n    },\n    "double_threat": {\n      "mg": [   0,  -1],\n      "eg": [   0,  -1]\n    },\n    "push_threat": {\n      "mg": [   0,   1],\n      "eg": [   0,   1]\n    },\n    "knight_hunt": {\n      "mg": [\n        [   1,   0,   0],\n        [   0,   0,   0]\n      ],\n      "eg": [\n        [   1,   0,   0],\n        [   0,   0,   0]\n      ]\n    },\n    "slider_hunt": {\n      "mg": [\n        [\n          [   0,   0,   0,   0,   0,   0],\n          [   0,   1,  -1,   0,   0,   0],\n          [   1,   1,   0,   1,   0,   0]\n        ]\n      ],\n      "eg": [\n        [\n          [   0,   0,   0,   0,   0,   0],\n          [   0,   1,  -1,   0,   0,   0],\n          [   1,   1,   0,   1,   0,   0]\n        ]\n      ]\n    },\n    "loose_piece": {\n      "mg": -2,\n      "eg": -1\n    },\n    "loose_pawn": {\n      "mg": -1,\n      "eg": -1\n    },\n    "fixed_target": {\n      "mg": -1,\n      "eg": -1\n    },\n    "shelter_ahead": {\n      "mg": [  -1,   0,   0,   0,   0,   0,   0],\n      "eg": [  -1,   0,   0,   0,   0,   0,   0]\n    },\n    "king_pawn_distance": {\n      "mg": [  -1,  -1],\n      "eg": [  -1,  -1]\n    },\n    "castling_right": {\n      "mg": [   0,  -1],\n      "eg": [   0,  -1]\n    },\n    "open_king": {\n      "mg": 3,\n      "eg": 2\n    },\n    "flank_control": {\n      "mg": -1,\n      "eg": -1\n    },\n    "danger_base": {\n      "mg": [   0,   2],\n      "eg": [   0,   1]\n    },\n    "no_attack": {\n      "mg": 2,\n      "eg": 1\n    },\n    "danger_force": {\n      "mg": [   3,   3],\n      "eg": [   1,   1]\n    },\n    "danger_enemy_rooks": {\n      "mg": 3,\n      "eg": 1\n    },\n    "ring_attacker": {\n      "mg": [  -2,  -1,   1,   4],\n      "eg": [   1,   1,   1,   1]\n    },\n    "danger_distance": {\n      "mg": [   1,   4,   0,   2],\n      "eg": [   1,   1,   1,   1]\n    },\n    "ring_attack": {\n      "mg": [   1,  -2,  -2,   1,   1],\n      "eg": [   1,   1,   1,   1,   2]\n    },\n    "weak_ring": {\n      "mg": 1,\n      "eg": 2\n    },\n    "ring_twice": {\n      "mg": 2,\n      "eg": 1\n    },\n    "safe_check": {\n      "mg": [\n        [   4,  -1,   0,   3],\n        [   1,   1,   0,   0]\n      ],\n      "eg": [\n        [   1,   1,   0,   1],\n        [   1,   1,   0,   1]\n      ]\n    },\n    "any_safe_check": {\n      "mg": [\n        [   4,  -1,   0,   1],\n        [   1,   1,   0,   2]\n      ],\n      "eg": [\n        [   1,   1,   0,   1],\n        [   1,   1,   0,   1]\n      ]\n    },\n    "unsafe_check": {\n      "mg": [   2,   1,   1,   2],\n      "eg": [   1,   1,   1,   1]\n    },\n    "queen_check": {\n      "mg": 2,\n      "eg": 1\n    },\n    "contact_check": {\n      "mg": [   2,   2],\n      "eg": [   1,   1]\n    },\n    "danger_shelter": {\n      "mg": [   3,   1,   3],\n      "eg": [   1,   1,   1]\n    },\n    "danger_storm": {\n      "mg": 7,\n      "eg": 1\n    },\n    "danger_shields": {\n      "mg": 1,\n      "eg": 1\n    },\n    "danger_flank": {\n      "mg": [   2,   1],\n      "eg": [   2,   1]\n    },\n    "danger_defenders": {\n      "mg": [   1,  -1],\n      "eg": [   1,   1]\n    },\n    "danger_flights": {\n      "mg": [   0,   2,   2,   2],\n      "eg": [   1,   1,   1,   1]\n    },\n    "mating_edge": {\n      "mg": -1,\n      "eg": -1\n    },\n    "mating_kings": {\n      "mg": -2,\n      "eg": -1\n    },\n    "scale_pawns": {\n      "eg": [  -1,  -1,   0,   0,   0,   0,   0,   0,   0]\n    },\n    "scale_enemy_pawns": {\n      "eg": [  -2,  -1,   0,   0,   0,   0,   0,   0,   0]\n    },\n    "scale_pawn_lead": {\n      "eg": [\n        [   0,   0,   0,   0,   0,   0,   0],\n        [   0,   0,   0,   0,  -1,   0,   0]\n      ]\n    },\n    "scale_kinds": {\n      "eg": [\n        [   0,  -3,   0,  -4],\n        [   0,  -3,   1,   0]\n      ]\n    },\n    "scale_piece_up": {\n      "eg": -4\n    },\n    "scale_opposite_bishops": {\n      "eg": [   1,  -3]\n    },\n    "scale_ending": {\n      "eg": [   0,   0,   1,   0,   0]\n    },\n    "scale_one_wing": {\n      "eg": -4\n    },\n    "scale_passers": {\n      "eg": -2\n    },\n    "scale_enemy_passers": {\n      "eg": 1\n    },\n    "scale_best_passer": {\n      "eg": [   0,   0,   0,   0,  -1,  -2]\n    },\n    "scale_distant_passers": {\n      "eg": -3\n    },\n    "scale_king_at_pawns": {\n      "eg": -3\n    },\n    "scale_pawn_span": {\n      "eg": 7\n    },\n    "scale_unopposed": {\n      "eg": -2\n    },\n    "scale_outflanking": {\n      "eg": -3\n    },\n    "scale_king_away": {\n      "eg": -1\n    },\n    "scale_move": {\n      "eg": [  -1,  -2]\n    }\n  }\n}\n','\n',char(10)),NULL);
INSERT INTO weights VALUES(3,'material','41fff91e18583f0d',NULL,NULL,0,'2027-01-03 02:16:41',replace('{\n  "format": "farsight-weights",\n  "version": 1,\n  "k": 2.5,\n  "provenance": {\n    "source": "material"\n  },\n  "terms": {\n    "material": {\n      "mg": [ 100, 300, 300, 500, 900],\n      "eg": [ 100, 300, 300, 500, 900]\n    }\n  }\n}\n','\n',char(10)),NULL);
INSERT INTO weights VALUES(4,'zero','e3b0c44298fc1c14',NULL,NULL,0,'2027-01-03 02:16:41',replace('{\n  "format": "farsight-weights",\n  "version": 1,\n  "k": 2.5,\n  "provenance": {\n    "source": "zero"\n  },\n  "terms": {\n  }\n}\n','\n',char(10)),NULL);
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
INSERT INTO fits VALUES(1,1,1,1,2,'{"blend":1,"games":4,"holdout":0.05,"k":2.5,"method":"horizon","ridge":1}',208,33,0.0011841105456599399121,NULL,0.079560881999999999436,'2027-01-03 02:16:40');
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
INSERT INTO matches VALUES(1,1,1,'weights 2','weights 1',2,1,'soft-nodes=20',2,4,14,'[4,4,2,0,0]',-240.82399653118494598,140.37755337189605597,'2027-01-03 02:16:40');
INSERT INTO matches VALUES(2,1,1,'weights 1','weights 1',1,1,'soft-nodes=20',7,6,7,'[0,0,10,0,0]',0.0,107.53812491703199327,'2027-01-03 02:16:40');
INSERT INTO matches VALUES(3,2,0,'material,depth=1','zero,depth=1',3,4,'depth=1',2,0,0,'[0,0,0,0,1]',338.03921600570271267,676.07843201140553901,'2027-01-03 02:16:41');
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
INSERT INTO generations VALUES(1,1,4,208,0.0011841105456599399121,NULL,-240.82399653118494598,140.37755337189605597,0,2,100.0,149.3838260024573401,0.48219620800000001503);
CREATE TABLE spsa_steps (
    run     INTEGER NOT NULL REFERENCES runs,
    step    INTEGER NOT NULL,
    lead    REAL NOT NULL, -- of the first player: wins less losses, or expected score
    seconds REAL NOT NULL, -- of the run, when the step ended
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
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',2);
INSERT INTO sqlite_sequence VALUES('weights',4);
INSERT INTO sqlite_sequence VALUES('findings',19);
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
