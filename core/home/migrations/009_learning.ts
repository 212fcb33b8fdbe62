export default `
-- A turn, as learning sees it. It holds no words. A reaction and a remark are the owner's: 1, -1 or null.
CREATE TABLE interactions (
  turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
  domain TEXT NOT NULL,
  owner_only INTEGER NOT NULL,
  addition INTEGER,
  principle INTEGER,
  time INTEGER NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('open', 'waiting', 'judged', 'skipped', 'failed')),
  attempts INTEGER NOT NULL DEFAULT 0,
  not_before INTEGER NOT NULL DEFAULT 0,
  judged REAL,
  reaction INTEGER,
  remark INTEGER,
  score REAL,
  scored_at INTEGER
) STRICT;
CREATE INDEX interactions_by_domain ON interactions (domain, time);
CREATE INDEX interactions_waiting ON interactions (time) WHERE state = 'waiting';

CREATE TABLE lessons (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL CHECK (kind IN ('preference', 'corrective', 'pattern', 'starter')),
  domain TEXT NOT NULL,
  text TEXT NOT NULL,
  origin INTEGER NOT NULL REFERENCES origins,
  state TEXT NOT NULL CHECK (state IN ('active', 'waiting', 'retired', 'replaced', 'archived')),
  reason TEXT,
  -- What the owner said, once a model has reworded it.
  said TEXT,
  to_reword INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  active_since INTEGER NOT NULL,
  used_at INTEGER
) STRICT;
CREATE INDEX lessons_to_reword ON lessons (id) WHERE to_reword;

-- The stems that call a lesson up. A lesson about manner has only the empty one.
CREATE TABLE lesson_topics (
  stem TEXT NOT NULL,
  lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
  PRIMARY KEY (stem, lesson)
) STRICT, WITHOUT ROWID;
CREATE INDEX lesson_topics_by_lesson ON lesson_topics (lesson);

-- The memories that a lesson's words may have come from.
CREATE TABLE lesson_sources (
  lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
  memory TEXT NOT NULL,
  PRIMARY KEY (lesson, memory)
) STRICT, WITHOUT ROWID;

-- Each time that a lesson was taught: by the judge from a turn, or else by the owner, in a message or a command.
CREATE TABLE lesson_occasions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
  turn INTEGER REFERENCES turns ON DELETE CASCADE,
  message INTEGER REFERENCES messages ON DELETE CASCADE,
  time INTEGER NOT NULL
) STRICT;
CREATE INDEX lesson_occasions_by_lesson ON lesson_occasions (lesson);
CREATE INDEX lesson_occasions_by_turn ON lesson_occasions (turn) WHERE turn IS NOT NULL;
CREATE INDEX lesson_occasions_by_message ON lesson_occasions (message) WHERE message IS NOT NULL;

CREATE TABLE lesson_uses (
  turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
  lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
  PRIMARY KEY (turn, lesson)
) STRICT, WITHOUT ROWID;
CREATE INDEX lesson_uses_by_lesson ON lesson_uses (lesson);

-- Only a domain's latest principle counts.
CREATE TABLE principles (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  domain TEXT NOT NULL,
  text TEXT NOT NULL,
  origin INTEGER NOT NULL REFERENCES origins,
  state TEXT NOT NULL CHECK (state IN ('active', 'replaced', 'removed')),
  time INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX active_principles ON principles (domain) WHERE state = 'active';

CREATE TABLE principle_lessons (
  principle INTEGER NOT NULL REFERENCES principles ON DELETE CASCADE,
  lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
  PRIMARY KEY (principle, lesson)
) STRICT, WITHOUT ROWID;
CREATE INDEX principle_lessons_by_lesson ON principle_lessons (lesson);
`;
