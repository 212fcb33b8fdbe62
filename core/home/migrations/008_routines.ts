export default `
INSERT INTO state (key, value) VALUES ('routines since', unixepoch() * 1000);

CREATE TABLE routine_runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  routine TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  finished_at INTEGER
) STRICT;

CREATE TABLE routine_steps (
  run INTEGER NOT NULL REFERENCES routine_runs ON DELETE CASCADE,
  step TEXT NOT NULL,
  outcome TEXT NOT NULL,
  summary TEXT NOT NULL,
  time INTEGER NOT NULL,
  PRIMARY KEY (run, step)
) STRICT;

-- A belief held against another, a fact or a lesson. The digest is of both wordings, so an edit makes a new pair.
CREATE TABLE belief_pairs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  belief TEXT NOT NULL COLLATE NOCASE REFERENCES beliefs ON UPDATE CASCADE ON DELETE CASCADE,
  other TEXT NOT NULL,
  digest TEXT NOT NULL UNIQUE,
  verdict TEXT NOT NULL CHECK (verdict IN ('contradiction', 'suspicion', 'compatible')),
  time INTEGER NOT NULL
) STRICT;

-- A day's last introspection, as ids and numbers. Its report gets the words from their own tables.
CREATE TABLE introspections (day TEXT PRIMARY KEY, findings TEXT NOT NULL) STRICT, WITHOUT ROWID;
`;
