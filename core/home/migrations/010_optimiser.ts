export default `
-- One search for a better addition, and the trial of its finalist. Only search and finalist hold words, and only while
-- there is no outcome. A trial's number counts through all domains, and fixes its share of the allowed error.
CREATE TABLE prompt_attempts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  domain TEXT NOT NULL,
  origin INTEGER NOT NULL REFERENCES origins,
  newest_turn INTEGER NOT NULL,
  search TEXT,
  finalist TEXT,
  trial INTEGER UNIQUE,
  safety_passed INTEGER NOT NULL DEFAULT 0,
  outcome TEXT,
  started_at INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX open_prompt_attempts ON prompt_attempts (domain) WHERE outcome IS NULL;

-- The conversations that an attempt's words were written from, including those behind the addition that it began with.
CREATE TABLE prompt_sources (
  attempt INTEGER NOT NULL REFERENCES prompt_attempts,
  conversation INTEGER NOT NULL,
  PRIMARY KEY (attempt, conversation)
) STRICT, WITHOUT ROWID;

-- A held-out turn's scores under both additions. A pair that is done and has no scores was dropped.
CREATE TABLE prompt_pairs (
  attempt INTEGER NOT NULL REFERENCES prompt_attempts,
  turn INTEGER NOT NULL,
  conversation INTEGER NOT NULL,
  done INTEGER NOT NULL DEFAULT 0,
  present REAL,
  candidate REAL,
  PRIMARY KEY (attempt, turn)
) STRICT, WITHOUT ROWID;

-- A domain's kept versions are a stack, of which the highest is in use. Version 0 is no addition, and has no row.
CREATE TABLE prompt_versions (
  domain TEXT NOT NULL,
  version INTEGER NOT NULL,
  replaces INTEGER NOT NULL,
  attempt INTEGER NOT NULL REFERENCES prompt_attempts,
  origin INTEGER NOT NULL REFERENCES origins,
  text TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('kept', 'rolled_back', 'forgotten')),
  evidence TEXT NOT NULL,
  adopted_at INTEGER NOT NULL,
  PRIMARY KEY (domain, version)
) STRICT;
`;
