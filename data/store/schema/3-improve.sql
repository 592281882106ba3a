-- A build command may hold a secret, and the sources are the author's. A run that may yet resume needs only its best ones.
UPDATE runs SET settings = json_remove(settings, '$.build') WHERE kind = 'improve' AND json_valid(settings);
UPDATE runs SET state = json_remove(state, '$.last') WHERE kind = 'improve' AND json_valid(state);
UPDATE runs SET state = json_remove(state, '$.best') WHERE kind = 'improve' AND finished IS NOT NULL AND json_valid(state);
