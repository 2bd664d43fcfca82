-- Clustering restrictions in both directions, over mixed clustering order.
CREATE TABLE t (k int, a int, b text, c int, v int, PRIMARY KEY (k, a, b, c)) WITH CLUSTERING ORDER BY (a DESC, b ASC, c DESC);
BEGIN BATCH INSERT INTO t (k, a, b, c, v) VALUES (1, 1, 'x', 1, 1); INSERT INTO t (k, a, b, c, v) VALUES (1, 1, 'x', 2, 2); INSERT INTO t (k, a, b, c, v) VALUES (1, 1, 'y', 1, 3); INSERT INTO t (k, a, b, c, v) VALUES (1, 2, '', 1, 4); INSERT INTO t (k, a, b, c, v) VALUES (1, 2, 'x', 5, 5); INSERT INTO t (k, a, b, c, v) VALUES (1, 3, 'z', -1, 6); INSERT INTO t (k, a, b, c, v) VALUES (2, 2, 'a', 0, 7); APPLY BATCH;
SELECT * FROM t;
> k int | a int | b text | c int | v int
> 1 | 3 | 'z' | -1 | 6
> 1 | 2 | '' | 1 | 4
> 1 | 2 | 'x' | 5 | 5
> 1 | 1 | 'x' | 2 | 2
> 1 | 1 | 'x' | 1 | 1
> 1 | 1 | 'y' | 1 | 3
> 2 | 2 | 'a' | 0 | 7
SELECT v FROM t WHERE k = 1 ORDER BY a ASC;
> v int
> 3
> 1
> 2
> 5
> 4
> 6
SELECT v FROM t WHERE k = 1 AND a >= 2;
> v int
> 6
> 4
> 5
SELECT v FROM t WHERE k = 1 AND a > 1 AND a < 3 ORDER BY a ASC, b DESC;
> v int
> 5
> 4
SELECT v FROM t WHERE k = 1 AND a > 2 AND a < 2;
> v int
SELECT v FROM t WHERE k = 1 AND a = 1 AND b <= 'x' LIMIT 1;
> v int
> 2
SELECT v FROM t WHERE k = 1 AND a IN (3, 1, 1) AND b > 'x';
> v int
> 6
> 3
SELECT v FROM t WHERE k = 1 AND (a, b, c) > (1, 'x', 1);
> v int
> 6
> 4
> 5
> 2
> 3
SELECT v FROM t WHERE k = 1 AND (a, b, c) >= (1, 'x', 2) AND (a, b) < (2, 'x');
> v int
> 4
> 2
> 3
SELECT v FROM t WHERE k = 1 AND (a, b) IN ((2, 'x'), (1, 'x'));
> v int
> 5
> 2
> 1
SELECT v FROM t WHERE k IN (2, 1) AND a = 2;
> v int
> 4
> 5
> 7
SELECT v FROM t WHERE k IN (2, 1) ORDER BY a ASC LIMIT 4;
> v int
> 3
> 1
> 2
> 5
SELECT v FROM t WHERE k IN ();
> v int
SELECT v FROM t PER PARTITION LIMIT 2;
> v int
> 6
> 4
> 7
SELECT DISTINCT k FROM t;
> k int
> 1
> 2
SELECT v FROM t WHERE token(k) > -4069959284402364209;
> v int
> 7
SELECT v FROM t WHERE c = 1 AND v > 1 ALLOW FILTERING;
> v int
> 4
> 3

-- What keys cannot serve is refused.
SELECT v FROM t WHERE k = 1 AND b = 'x';
> error InvalidQueryException
SELECT v FROM t WHERE a = 1;
> error InvalidQueryException
SELECT v FROM t WHERE k = 1 AND a > 1 AND a > 2;
> error InvalidQueryException
SELECT v FROM t WHERE k = null;
> error InvalidQueryException
SELECT v FROM t WHERE k = 1 ORDER BY a ASC, b ASC;
> error InvalidQueryException
SELECT v FROM t LIMIT 0;
> error InvalidQueryException
SELECT nothing FROM t;
> error InvalidQueryException
SELECT FROM t;
> error SyntaxError

-- Deletions of a cell, a row, a range and a partition.
DELETE v FROM t WHERE k = 1 AND a = 3 AND b = 'z' AND c = -1;
DELETE FROM t WHERE k = 1 AND a = 2 AND b = '' AND c = 1;
DELETE FROM t WHERE k = 1 AND (a, b, c) <= (1, 'x', 1);
DELETE FROM t WHERE k = 2;
SELECT * FROM t;
> k int | a int | b text | c int | v int
> 1 | 3 | 'z' | -1 | null
> 1 | 2 | 'x' | 5 | 5
> 1 | 1 | 'x' | 2 | 2
> 1 | 1 | 'y' | 1 | 3
DELETE FROM t WHERE k = 1 AND a IN (1, 2) AND b >= 'x';
SELECT * FROM t WHERE k = 1 ORDER BY a ASC;
> k int | a int | b text | c int | v int
> 1 | 3 | 'z' | -1 | null
