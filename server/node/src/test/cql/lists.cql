-- A change of a list sees the earlier ones of its statement, and not those of its batch.
CREATE TABLE t (k int PRIMARY KEY, l list<int>);
UPDATE t SET l = [1] + l, l = l - [1] WHERE k = 1;
UPDATE t SET l = l + [1, 2, 3], l[1] = 5, l = l - [1] WHERE k = 2;
INSERT INTO t (k, l) VALUES (3, [1, 2, 3, 4]);
DELETE l[0], l[0] FROM t WHERE k = 3;
INSERT INTO t (k, l) VALUES (4, [1, 2, 3, 4]);
BEGIN BATCH DELETE l[0] FROM t WHERE k = 4; DELETE l[0] FROM t WHERE k = 4; APPLY BATCH;
UPDATE t SET l = l - [2, 3, 4], l[0] = 1 WHERE k = 4;
> error InvalidQueryException
INSERT INTO t (k, l) VALUES (5, [1, 2]) USING TIMESTAMP 10;
UPDATE t USING TIMESTAMP 5 SET l = l - [1], l[1] = 7 WHERE k = 5;
SELECT * FROM t WHERE k IN (1, 2, 3, 4, 5);
> k int | l list<int>
> 2 | [5,3]
> 3 | [3,4]
> 4 | [2,3,4]
> 5 | [1,2]
-- Values that are equal in order and differ in bytes, and the least timestamps.
CREATE TABLE d (k decimal, c decimal, s set<decimal>, m map<decimal, int>, PRIMARY KEY (k, c));
INSERT INTO d (k, c, s, m) VALUES (1.0, 2.00, {1.50}, {1.50: 1});
SELECT * FROM d WHERE k = 1.0 AND c = 2;
> k decimal | c decimal | m map<decimal, int> | s set<decimal>
> 1.0 | 2.00 | {1.50:1} | {1.50}
SELECT * FROM d WHERE k = 1.00;
> k decimal | c decimal | m map<decimal, int> | s set<decimal>
SELECT c FROM d WHERE s CONTAINS 1.5 AND m[1.5] = 1 ALLOW FILTERING;
> c decimal
> 2.00
DELETE s[1.5], m[1.500] FROM d WHERE k = 1.0 AND c = 2.00;
SELECT s, m FROM d;
> s set<decimal> | m map<decimal, int>
> null | null
INSERT INTO t (k, l) VALUES (6, [1]) USING TIMESTAMP -9223372036854775807;
SELECT l, maxwritetime(l) FROM t WHERE k = 6;
> l list<int> | maxwritetime(l) bigint
> [1] | -9223372036854775807
INSERT INTO t (k, l) VALUES (6, [2]) USING TIMESTAMP 9223372036854775807;
SELECT l, maxwritetime(l) FROM t WHERE k = 6;
> l list<int> | maxwritetime(l) bigint
> [2] | 9223372036854775807
