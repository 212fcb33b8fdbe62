export default `
-- The messages and notes whose facts are yet to be extracted. A note that changes gets a new id here.
CREATE TABLE extraction_queue (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  message INTEGER UNIQUE REFERENCES messages ON DELETE CASCADE,
  note INTEGER UNIQUE REFERENCES notes ON DELETE CASCADE,
  thread INTEGER,
  -- How much has been read: a message's characters, or a note's passages up to this id.
  done INTEGER NOT NULL DEFAULT 0,
  -- The hosted model that may read it: '*' for any, and '' for none.
  allowed TEXT NOT NULL DEFAULT '',
  -- Set once a larger batch has failed.
  batch_limit INTEGER,
  queued_at INTEGER NOT NULL,
  CHECK ((message IS NULL) <> (note IS NULL))
) STRICT;
CREATE INDEX extraction_queue_by_thread ON extraction_queue (thread);
CREATE INDEX extraction_queue_by_allowed ON extraction_queue (allowed);

-- Passages that the model could make nothing of, even one at a time.
CREATE TABLE extraction_set_aside (
  message INTEGER REFERENCES messages ON DELETE CASCADE,
  note INTEGER REFERENCES notes ON DELETE CASCADE,
  thread INTEGER,
  done INTEGER NOT NULL,
  allowed TEXT NOT NULL
) STRICT;
CREATE INDEX extraction_set_aside_by_message ON extraction_set_aside (message);
CREATE INDEX extraction_set_aside_by_note ON extraction_set_aside (note);

-- What was said in a chat or added by a command needs no leave to go to a hosted model, and an import does.
CREATE VIEW messages_to_extract AS
  SELECT m.id, thread, iif(o.chat <> '' OR t.source = 'added', '*', '') AS allowed, stored_at
  FROM messages m JOIN origins o ON o.id = origin JOIN threads t ON t.id = thread WHERE role <> 'assistant';

INSERT INTO extraction_queue (message, thread, allowed, queued_at) SELECT * FROM messages_to_extract ORDER BY id;
INSERT INTO extraction_queue (note, queued_at) SELECT id, 0 FROM notes;

CREATE TRIGGER queue_message AFTER INSERT ON messages BEGIN
  INSERT INTO extraction_queue (message, thread, allowed, queued_at) SELECT * FROM messages_to_extract WHERE id = new.id;
END;

CREATE TRIGGER queue_note AFTER INSERT ON notes BEGIN
  INSERT INTO extraction_queue (note, queued_at) VALUES (new.id, unixepoch() * 1000);
END;

-- A note's row is updated before its passages are, and those that change get higher ids than any it has now.
CREATE TRIGGER queue_changed_note AFTER UPDATE OF hash ON notes WHEN new.hash <> old.hash BEGIN
  REPLACE INTO extraction_queue (note, done, queued_at) VALUES (
    new.id,
    coalesce((SELECT done FROM extraction_queue WHERE note = new.id), (SELECT max(id) FROM passages WHERE note = new.id), 0),
    unixepoch() * 1000
  );
END;
`;
