export default `
INSERT INTO state (key, value)
VALUES ('installed at', coalesce((SELECT stored_at FROM messages ORDER BY id LIMIT 1), unixepoch() * 1000));

-- "filed" is the belief's line as the file last had it, by which the owner's edits are told from deus's own changes.
CREATE TABLE beliefs (
  id TEXT PRIMARY KEY COLLATE NOCASE,
  content TEXT NOT NULL,
  class TEXT NOT NULL,
  status TEXT NOT NULL,
  confidence REAL NOT NULL,
  privacy TEXT NOT NULL,
  chat TEXT,
  trusted INTEGER NOT NULL,
  details TEXT NOT NULL,
  filed TEXT
) STRICT;

-- The id of a forgotten belief, so that it is not given out again and a stale line cannot bring the belief back.
CREATE TABLE forgotten_beliefs (id TEXT PRIMARY KEY COLLATE NOCASE, filed INTEGER NOT NULL) STRICT;

CREATE TABLE belief_candidates (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  content TEXT NOT NULL,
  terms TEXT NOT NULL,
  class TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('pending', 'rejected', 'promoted')),
  privacy TEXT NOT NULL,
  chat TEXT,
  trusted INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  seen_at INTEGER NOT NULL,
  deferred_until INTEGER,
  asked_at INTEGER,
  belief TEXT COLLATE NOCASE REFERENCES beliefs ON UPDATE CASCADE ON DELETE CASCADE,
  imported TEXT,
  notes TEXT NOT NULL DEFAULT '',
  filed TEXT
) STRICT;

CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  time INTEGER NOT NULL,
  day TEXT NOT NULL,
  type TEXT NOT NULL,
  description TEXT NOT NULL,
  context TEXT NOT NULL,
  salient INTEGER NOT NULL,
  privacy TEXT NOT NULL,
  chat TEXT,
  trusted INTEGER NOT NULL,
  occasion TEXT NOT NULL,
  confidence REAL,
  candidate INTEGER REFERENCES belief_candidates ON DELETE SET NULL,
  belief TEXT COLLATE NOCASE REFERENCES beliefs ON UPDATE CASCADE ON DELETE SET NULL,
  contradicts INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX events_by_day ON events (day, salient, time);
CREATE INDEX events_by_candidate ON events (candidate) WHERE candidate IS NOT NULL;
CREATE INDEX events_by_belief ON events (belief) WHERE belief IS NOT NULL;

CREATE TABLE event_sources (
  event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
  memory TEXT NOT NULL,
  PRIMARY KEY (event, memory)
) STRICT, WITHOUT ROWID;
CREATE INDEX event_sources_by_memory ON event_sources (memory);

-- The days whose files lag behind their events.
CREATE TABLE unwritten_days (day TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
`;
