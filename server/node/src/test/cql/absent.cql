-- What cannot be created can be dropped if it exists.
CREATE TABLE t (k int PRIMARY KEY)
DROP INDEX IF EXISTS i
DROP MATERIALIZED VIEW IF EXISTS v
DROP FUNCTION IF EXISTS f
DROP FUNCTION IF EXISTS f()
DROP AGGREGATE IF EXISTS a(int, list<text>)
DROP TRIGGER IF EXISTS g ON t
DROP INDEX i
> error InvalidQueryException
DROP FUNCTION IF EXISTS f(
> error SyntaxError
