export default `
-- The path is within the vault. A file is deus's own while it has either hash: the earlier one covers a crash in a write.
CREATE TABLE generated_files (
  key TEXT PRIMARY KEY,
  path TEXT NOT NULL UNIQUE COLLATE NOCASE,
  hash TEXT,
  earlier_hash TEXT,
  stamp TEXT
) STRICT, WITHOUT ROWID;

-- Articles and digests. The stamp is that of the period which a digest covers.
CREATE TABLE pages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL CHECK (kind IN ('article', 'digest')),
  key TEXT NOT NULL,
  origin INTEGER NOT NULL REFERENCES origins,
  since INTEGER,
  until INTEGER,
  stamp TEXT,
  compiled_at INTEGER NOT NULL,
  content TEXT NOT NULL,
  UNIQUE (kind, key)
) STRICT;
CREATE INDEX pages_by_period ON pages (since) WHERE since IS NOT NULL;

CREATE TABLE page_names (
  key TEXT NOT NULL,
  page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
  PRIMARY KEY (key, page)
) STRICT, WITHOUT ROWID;
CREATE INDEX page_names_by_page ON page_names (page);

-- By public ids, so that a source can be deleted first. The state is the source's when the page was compiled.
CREATE TABLE page_sources (
  page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
  memory TEXT NOT NULL,
  state TEXT NOT NULL,
  PRIMARY KEY (page, memory)
) STRICT, WITHOUT ROWID;
CREATE INDEX page_sources_by_memory ON page_sources (memory);

-- A log's parts are the messages of a thread of its own. It sums up another thread, as far as a message.
CREATE TABLE session_logs (
  thread INTEGER PRIMARY KEY,
  sums_up INTEGER NOT NULL UNIQUE,
  last_message INTEGER NOT NULL,
  origin INTEGER NOT NULL REFERENCES origins,
  path TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;

CREATE TABLE session_sources (
  log INTEGER NOT NULL REFERENCES session_logs ON DELETE CASCADE,
  memory TEXT NOT NULL,
  PRIMARY KEY (log, memory)
) STRICT, WITHOUT ROWID;
CREATE INDEX session_sources_by_memory ON session_sources (memory);

CREATE TABLE session_projects (thread INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE, project TEXT NOT NULL) STRICT;
CREATE INDEX session_projects_by_project ON session_projects (project);

-- The notes that are session logs.
CREATE TABLE session_notes (note INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE, project TEXT, tldr TEXT) STRICT;

-- What the log of one chat's day holds: so many messages, up to this one.
CREATE TABLE chat_logs (
  chat TEXT NOT NULL,
  day TEXT NOT NULL,
  since INTEGER NOT NULL,
  until INTEGER NOT NULL,
  messages INTEGER NOT NULL,
  last_message INTEGER NOT NULL,
  PRIMARY KEY (chat, day)
) STRICT, WITHOUT ROWID;

CREATE INDEX messages_by_origin_and_time ON messages (origin, time, thread);
CREATE INDEX statements_by_said_at ON statements (said_at);

UPDATE notes SET stamp = '';
`;
