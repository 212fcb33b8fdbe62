export default `
-- Which turn each message on a platform came from, so that a reaction to it can be credited.
CREATE TABLE sent_replies (
  chat TEXT NOT NULL,
  message TEXT NOT NULL,
  turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
  PRIMARY KEY (chat, message)
) STRICT, WITHOUT ROWID;
CREATE INDEX sent_replies_by_turn ON sent_replies (turn);
`;
