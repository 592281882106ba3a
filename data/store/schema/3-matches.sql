-- Why a match was played: match (for its own sake), choice (of a candidate) or proof.
ALTER TABLE matches ADD COLUMN purpose TEXT NOT NULL DEFAULT 'match';

UPDATE matches SET purpose = 'proof' WHERE run IN (SELECT id FROM runs WHERE kind IN ('train', 'spsa', 'improve'));

-- A training run's first match in each generation is its candidate's.
UPDATE matches SET purpose = 'choice' WHERE id IN (
    SELECT min(id) FROM matches WHERE generation > 0 AND run IN (SELECT id FROM runs WHERE kind = 'train') GROUP BY run, generation
);
