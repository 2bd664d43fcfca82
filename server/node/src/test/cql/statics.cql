-- Static cells beside IN, ORDER BY, DISTINCT and the token.
CREATE TABLE t (k text, c int, s list<int> STATIC, v int, l list<int>, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
UPDATE t SET s = s + [1, 2], v = 0 WHERE k = 'a' AND c IN (1, 2);
UPDATE t SET s = [3] WHERE k = 'b';
SELECT * FROM t WHERE k IN ('a', 'b') ORDER BY c ASC;
SELECT * FROM t WHERE k IN ('a', 'b') ORDER BY c DESC;
SELECT k, s FROM t WHERE k = 'a' AND c = 1;
SELECT DISTINCT k, s FROM t WHERE k IN ('a', 'b') ORDER BY c ASC;
SELECT cast(c AS int), cast(v AS int) FROM t WHERE k = 'a';
-- A scan never wraps around the ring; a test of given keys does.
SELECT DISTINCT k, token(k) FROM t WHERE token(k) > token('');
SELECT DISTINCT k FROM t WHERE token(k) >= token('b') AND token(k) <= token('a');
SELECT DISTINCT k FROM t WHERE token(k) >= token('b') AND token(k) <= token('a') AND k IN ('a', 'b');
SELECT DISTINCT k FROM t WHERE token(k) > 9223372036854775807 AND token(k) < 0 AND k IN ('a', 'b');
SELECT DISTINCT k FROM t WHERE token(k) <= -9223372036854775808;
SELECT DISTINCT k FROM t WHERE token(k) <= -9223372036854775808 AND k = 'a';
SELECT DISTINCT k FROM t WHERE token(k) = -9223372036854775808 AND k = 'a';
-- A bad list index in one partition stops the writes to the others.
BEGIN UNLOGGED BATCH UPDATE t SET v = 1 WHERE k = 'c' AND c = 1; UPDATE t SET l[2] = 0 WHERE k = 'a' AND c = 1; APPLY BATCH;
UPDATE t SET s[3] = 9 WHERE k IN ('a', 'b');
SELECT * FROM t;
CREATE TABLE n (k int, c int, s counter STATIC, v counter, PRIMARY KEY (k, c));
UPDATE n SET s = s + 1, v = v + 1, v = v + 10 WHERE k = 1 AND c IN (1, 2, 3);
SELECT * FROM n;
CREATE TYPE pair (a int, b int);
CREATE TABLE p (k int PRIMARY KEY, u pair);
UPDATE p SET u.a = 1, u.b = 2, u.a = 3 WHERE k = 1;
