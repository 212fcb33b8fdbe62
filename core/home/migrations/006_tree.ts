export default `
-- One row for each note that a tree may hold. The description is a passage, so its words and vector are kept only once.
CREATE TABLE tree_notes (
  note INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE,
  description INTEGER REFERENCES passages ON DELETE SET NULL,
  keys TEXT NOT NULL
) STRICT;
CREATE INDEX tree_notes_by_description ON tree_notes (description);
CREATE INDEX tree_roots ON notes (folder) WHERE path = 'MEMORY_TREE.md' COLLATE NOCASE;

UPDATE notes SET stamp = '';
`;
