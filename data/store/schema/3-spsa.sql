-- A step between two builds of a source plays several pairs of games, and lead is their sum.
ALTER TABLE spsa_steps ADD COLUMN pairs INTEGER NOT NULL DEFAULT 1;
