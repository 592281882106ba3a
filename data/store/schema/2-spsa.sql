-- The course of tuning by perturbation. The parameters' ranges are in the run's settings.

-- A step compares two perturbed players. Their values follow from the seed and the steps before.
CREATE TABLE spsa_steps (
    run     INTEGER NOT NULL REFERENCES runs,
    step    INTEGER NOT NULL,
    lead    REAL NOT NULL, -- of the first player: wins less losses, or expected score
    seconds REAL NOT NULL, -- of the run, when the step ended
    PRIMARY KEY (run, step)
);

-- Each parameter after each round of steps. Round 0 is the start.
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
