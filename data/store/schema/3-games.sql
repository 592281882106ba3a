-- The stored weights of each side, for a game whose sides did not share those in games.weights.
CREATE TABLE game_weights (
    game  INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    white INTEGER REFERENCES weights,
    black INTEGER REFERENCES weights
);

-- These find the played games that have a given opening, and those that end in given moves.
CREATE INDEX games_by_opening ON games (coalesce(substr(moves, 1, 2 * opening_plies), x''), start_fen) WHERE digest IS NULL;
CREATE INDEX games_by_last_moves ON games (coalesce(substr(moves, -8), x''), plies) WHERE digest IS NULL;

-- Whether an imported game's scores are an annotator's, for a game whose tags suggest otherwise.
CREATE TABLE game_annotation (
    game      INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    annotated INTEGER NOT NULL
);
