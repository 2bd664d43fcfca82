-- Timestamps, row markers, static cells and composite keys.
CREATE TABLE t (k int, j text, c int, s int STATIC, v text, PRIMARY KEY ((k, j), c));
INSERT INTO t (k, j, c, v) VALUES (1, '', 1, 'new') USING TIMESTAMP 20;
INSERT INTO t (k, j, c, v) VALUES (1, '', 1, 'old') USING TIMESTAMP 10;
UPDATE t USING TIMESTAMP 20 SET v = 'tie' WHERE k = 1 AND j = '' AND c IN (1, 2);
UPDATE t SET s = 7 WHERE k IN (1, 2) AND j = '';
SELECT * FROM t;
> k int | j text | c int | s int | v text
> 1 | '' | 1 | 7 | 'tie'
> 1 | '' | 2 | 7 | 'tie'
> 2 | '' | null | 7 | null
DELETE v FROM t USING TIMESTAMP 20 WHERE k = 1 AND j = '' AND c IN (1, 2);
SELECT * FROM t;
> k int | j text | c int | s int | v text
> 1 | '' | 1 | 7 | null
> 2 | '' | null | 7 | null
INSERT INTO t (k, c) VALUES (1, 1);
> error InvalidQueryException
UPDATE t SET v = 'x' WHERE k = 1 AND j = '';
> error InvalidQueryException
UPDATE t SET s = 1 WHERE k = 1 AND j = '' AND c = 1;
> error InvalidQueryException
INSERT INTO t (k, j, c) VALUES (1, '', 1) USING TTL -1;
> error InvalidQueryException
TRUNCATE t;
SELECT * FROM t;
> k int | j text | c int | s int | v text

-- Collections and user types.
CREATE TYPE point (x int, y int);
CREATE TABLE c (k int PRIMARY KEY, l list<int>, s set<decimal>, m map<text, int>, p point, f frozen<set<int>>);
INSERT INTO c (k, l, s, m, p, f) VALUES (1, [3, 1, 3], {2.50, 1}, {'b': 2, 'a': 1}, {y: 2}, {2, 1});
UPDATE c SET l = [8, 9] + l, s = s - {2.5}, m['c'] = 3, m['a'] = null, p.x = 5 WHERE k = 1;
SELECT * FROM c;
> k int | f set<int> | l list<int> | m map<text, int> | p point | s set<decimal>
> 1 | {1,2} | [8,9,3,1,3] | {'b':2,'c':3} | {x:5,y:2} | {1}
UPDATE c SET l = l - [3], s = s + {0.10}, m = m - {'b'} WHERE k = 1;
UPDATE c SET l[1] = 0 WHERE k = 1;
UPDATE c SET l[7] = 0 WHERE k = 1;
> error InvalidQueryException
DELETE l[0], p.y FROM c WHERE k = 1;
SELECT * FROM c WHERE m CONTAINS KEY 'c' AND l CONTAINS 0 ALLOW FILTERING;
> k int | f set<int> | l list<int> | m map<text, int> | p point | s set<decimal>
> 1 | {1,2} | [0,1] | {'c':3} | {x:5,y:NULL} | {0.10,1}

-- Counters.
CREATE TABLE n (k int PRIMARY KEY, a counter, b counter);
UPDATE n SET a = a + 5 WHERE k IN (1, 2);
BEGIN COUNTER BATCH UPDATE n SET a = a - 1 WHERE k = 1; UPDATE n SET a = a - 2, b = b + 1 WHERE k = 1; APPLY BATCH;
DELETE FROM n WHERE k = 2;
SELECT * FROM n;
> k int | a counter | b counter
> 1 | 2 | 1

-- Conditions.
INSERT INTO t (k, j, c, v) VALUES (5, 'j', 1, 'a') IF NOT EXISTS;
> [applied] boolean
> true
INSERT INTO t (k, j, c, v) VALUES (5, 'j', 1, 'b') IF NOT EXISTS;
> [applied] boolean | k int | j text | c int | s int | v text
> false | 5 | 'j' | 1 | null | 'a'
UPDATE t SET v = 'c' WHERE k = 5 AND j = 'j' AND c = 1 IF v = 'b';
> [applied] boolean | v text
> false | 'a'
UPDATE t SET v = 'c' WHERE k = 5 AND j = 'j' AND c = 2 IF v = 'b';
> [applied] boolean
> false
UPDATE t SET s = 1 WHERE k = 5 AND j = 'j' IF s = 2;
> [applied] boolean | s int
> false | null
BEGIN BATCH UPDATE t SET s = 1 WHERE k = 5 AND j = 'j' IF s = null; DELETE FROM t WHERE k = 5 AND j = 'j' AND c = 1 IF v IN ('z', 'a'); APPLY BATCH;
> [applied] boolean
> true
DELETE FROM t WHERE k = 5 AND j = 'j' AND c = 1 IF EXISTS;
> [applied] boolean
> false
SELECT * FROM t;
> k int | j text | c int | s int | v text
> 5 | 'j' | null | 1 | null
