-- A build command may hold a secret, and the sources are the author's. Only a run that may yet resume needs them.
UPDATE runs SET settings = json_remove(settings, '$.build') WHERE kind = 'improve' AND finished IS NOT NULL AND json_valid(settings);
UPDATE runs SET state = json_remove(state, '$.best', '$.last') WHERE kind = 'improve' AND finished IS NOT NULL AND json_valid(state);
