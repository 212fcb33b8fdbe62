export default `
-- The public ids of what has been erased, so that work which was under way cannot bring it back.
CREATE TABLE forgotten (memory TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TRIGGER forgotten_states_nothing BEFORE INSERT ON statements
WHEN new.source IN (SELECT memory FROM forgotten)
BEGIN SELECT raise(ABORT, 'its source has been forgotten'); END;

-- Enough to recognise a forgotten message when it is imported again. The speaker is a hash too.
CREATE TABLE tombstones (
  fingerprint BLOB PRIMARY KEY,
  id INTEGER NOT NULL,
  thread INTEGER NOT NULL,
  speaker BLOB NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX tombstones_by_thread ON tombstones (thread, id);

-- A note that stays out of the index: all of it, or the sentences whose hashes are in this JSON list. A row outlives
-- its note, and is taken up by any file with the same content.
CREATE TABLE barred_notes (note INTEGER PRIMARY KEY, hash TEXT NOT NULL, sentences TEXT) STRICT;
CREATE INDEX barred_notes_by_hash ON barred_notes (hash);

CREATE TRIGGER bar_same_note AFTER INSERT ON notes
BEGIN INSERT INTO barred_notes SELECT new.id, hash, sentences FROM barred_notes WHERE hash = new.hash LIMIT 1; END;

CREATE TRIGGER follow_barred_note AFTER UPDATE OF hash ON notes
BEGIN UPDATE barred_notes SET hash = new.hash WHERE note = new.id; END;

-- Hashes of forgotten sentences that were like no other. They stay out whichever note they turn up in.
CREATE TABLE barred_sentences (hash TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Names and links are read from the whole file, so a barred note keeps only those that its passages still hold.
CREATE TRIGGER bar_note_names BEFORE INSERT ON note_names
WHEN new.note IN (SELECT note FROM barred_notes)
  AND NOT EXISTS (SELECT 1 FROM passages JOIN excerpts ON passage = id WHERE note = new.note)
BEGIN
  -- Its place in the tree was stored just before its names.
  DELETE FROM tree_notes WHERE note = new.note;
  SELECT raise(IGNORE);
END;

CREATE TRIGGER bar_note_links BEFORE INSERT ON note_links
WHEN new.note IN (SELECT note FROM barred_notes)
  AND NOT EXISTS (SELECT 1 FROM passages JOIN excerpts ON passage = id WHERE note = new.note AND instr(text, new.name))
BEGIN SELECT raise(IGNORE); END;

CREATE TRIGGER bar_session_note BEFORE INSERT ON session_notes
WHEN new.note IN (SELECT note FROM barred_notes)
BEGIN SELECT raise(IGNORE); END;

-- What is left to do outside the database, once the rows are gone. Both are JSON lists.
CREATE TABLE unfinished_forgettings (id INTEGER PRIMARY KEY, memories TEXT NOT NULL, files TEXT NOT NULL) STRICT;

-- Rises when forgetting changes a conversation's history.
ALTER TABLE conversations ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
`;
