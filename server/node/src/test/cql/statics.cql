-- Static cells beside IN, ORDER BY, DISTINCT and the token.
CREATE TABLE t (k text, c int, s list<int> STATIC, v int, l list<int>, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
UPDATE t SET s = s + [1, 2], v = 0 WHERE k = 'a' AND c IN (1, 2);
UPDATE t SET s = [3] WHERE k = 'b';
SELECT * FROM t WHERE k IN ('a', 'b') ORDER BY c ASC;
> k text | c int | s list<int> | l list<int> | v int
> 'a' | 1 | [1,2,1,2] | null | 0
> 'a' | 2 | [1,2,1,2] | null | 0
> 'b' | null | [3] | null | null
SELECT * FROM t WHERE k IN ('a', 'b') ORDER BY c DESC;
> k text | c int | s list<int> | l list<int> | v int
> 'b' | null | [3] | null | null
> 'a' | 2 | [1,2,1,2] | null | 0
> 'a' | 1 | [1,2,1,2] | null | 0
SELECT k, s FROM t WHERE k = 'a' AND c = 1;
> error InvalidQueryException
SELECT DISTINCT k, s FROM t WHERE k IN ('a', 'b') ORDER BY c ASC;
> error InvalidQueryException
SELECT cast(c AS int), cast(v AS int) FROM t WHERE k = 'a';
> cast(c as int) int | v int
> 2 | 0
> 1 | 0
-- A scan never wraps around the ring; a test of given keys does.
SELECT DISTINCT k, token(k) FROM t WHERE token(k) > token('');
> k text | system.token(k) bigint
> 'a' | -8839064797231613815
> 'b' | 8833996863197925870
SELECT DISTINCT k FROM t WHERE token(k) >= token('b') AND token(k) <= token('a');
> k text
SELECT DISTINCT k FROM t WHERE token(k) >= token('b') AND token(k) <= token('a') AND k IN ('a', 'b');
> k text
> 'a'
> 'b'
SELECT DISTINCT k FROM t WHERE token(k) > 9223372036854775807 AND token(k) < 0 AND k IN ('a', 'b');
> k text
> 'a'
SELECT DISTINCT k FROM t WHERE token(k) <= -9223372036854775808;
> k text
> 'a'
> 'b'
SELECT DISTINCT k FROM t WHERE token(k) <= -9223372036854775808 AND k = 'a';
> k text
SELECT DISTINCT k FROM t WHERE token(k) = -9223372036854775808 AND k = 'a';
> k text
-- A bad list index in one partition stops the writes to the others.
BEGIN UNLOGGED BATCH UPDATE t SET v = 1 WHERE k = 'c' AND c = 1; UPDATE t SET l[2] = 0 WHERE k = 'a' AND c = 1; APPLY BATCH;
> error InvalidQueryException
UPDATE t SET s[3] = 9 WHERE k IN ('a', 'b');
> error InvalidQueryException
SELECT * FROM t;
> k text | c int | s list<int> | l list<int> | v int
> 'a' | 2 | [1,2,1,2] | null | 0
> 'a' | 1 | [1,2,1,2] | null | 0
> 'b' | null | [3] | null | null
CREATE TABLE n (k int, c int, s counter STATIC, v counter, PRIMARY KEY (k, c));
UPDATE n SET s = s + 1, v = v + 1, v = v + 10 WHERE k = 1 AND c IN (1, 2, 3);
SELECT * FROM n;
> k int | c int | s counter | v counter
> 1 | 1 | 3 | 11
> 1 | 2 | 3 | 11
> 1 | 3 | 3 | 11
CREATE TYPE pair (a int, b int);
CREATE TABLE p (k int PRIMARY KEY, u pair);
UPDATE p SET u.a = 1, u.b = 2, u.a = 3 WHERE k = 1;
> error SyntaxError
