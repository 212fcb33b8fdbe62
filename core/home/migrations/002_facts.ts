export default `
-- One proposition. When it was true is worked out from its statements and those of its rivals, and is not stored.
CREATE TABLE facts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  subject TEXT NOT NULL,
  attribute TEXT NOT NULL,
  value TEXT NOT NULL,
  negated INTEGER NOT NULL,
  trusted INTEGER NOT NULL,
  holds TEXT NOT NULL,
  is_relation INTEGER NOT NULL,
  origin INTEGER NOT NULL REFERENCES origins,
  heat REAL NOT NULL,
  used_at INTEGER NOT NULL,
  archived TEXT,
  restored_at INTEGER,
  rejected_at INTEGER,
  UNIQUE (subject, attribute, value, negated, trusted)
) STRICT;
CREATE INDEX facts_by_subject ON facts (subject);
CREATE INDEX facts_by_value ON facts (value, attribute) WHERE is_relation;
CREATE INDEX denials ON facts (attribute, value, is_relation) WHERE negated;

-- One occasion on which a fact was stated. The source is a message's or a note's public id.
CREATE TABLE statements (
  id INTEGER PRIMARY KEY,
  fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
  source TEXT NOT NULL,
  origin INTEGER NOT NULL REFERENCES origins,
  said_at INTEGER NOT NULL,
  since INTEGER,
  until INTEGER,
  learned_at INTEGER NOT NULL,
  quote TEXT NOT NULL,
  claim TEXT NOT NULL,
  UNIQUE (fact, source)
) STRICT;
CREATE INDEX statements_by_source ON statements (source);

-- A model's or the owner's word on whether two facts exclude each other. Each pair is stored both ways round.
CREATE TABLE rivalries (
  fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
  other INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
  rivals INTEGER NOT NULL,
  learned_at INTEGER NOT NULL,
  PRIMARY KEY (fact, other)
) STRICT, WITHOUT ROWID;
CREATE INDEX rivalries_by_other ON rivalries (other);

CREATE VIRTUAL TABLE fact_words USING fts5 (text, content = '', columnsize = 0, tokenize = ascii);
INSERT INTO fact_words (fact_words, rank) VALUES ('secure-delete', 1);

-- Derived from notes: what each is called, and what it links to. A note's own name has rank 0.
CREATE TABLE note_names (
  note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
  rank INTEGER NOT NULL,
  key TEXT NOT NULL,
  name TEXT NOT NULL,
  origin INTEGER NOT NULL REFERENCES origins,
  time INTEGER NOT NULL,
  PRIMARY KEY (note, rank)
) STRICT, WITHOUT ROWID;
CREATE INDEX note_names_by_key ON note_names (key);

CREATE TABLE note_links (
  note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
  key TEXT NOT NULL,
  name TEXT NOT NULL,
  since INTEGER NOT NULL,
  PRIMARY KEY (note, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX note_links_by_key ON note_links (key);

UPDATE notes SET stamp = '';
`;
