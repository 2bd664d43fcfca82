-- What a refusal shows when static cells and rows meet.
CREATE TABLE t (k int, c int, s int STATIC, z int STATIC, v int, e set<int>, l list<int>, PRIMARY KEY (k, c));
INSERT INTO t (k, c, s, z, v) VALUES (1, 1, 10, 20, 30) IF NOT EXISTS;
> [applied] boolean
> true
INSERT INTO t (k, c, v) VALUES (1, 1, 0) IF NOT EXISTS;
> [applied] boolean | k int | c int | s int | z int | e set<int> | l list<int> | v int
> false | 1 | 1 | null | null | null | null | 30
INSERT INTO t (k, c, s) VALUES (1, 1, 0) IF NOT EXISTS;
> [applied] boolean | k int | c int | s int | z int | e set<int> | l list<int> | v int
> false | 1 | 1 | 10 | 20 | null | null | 30
INSERT INTO t (k, s) VALUES (1, 0) IF NOT EXISTS;
> [applied] boolean | k int | c int | s int | z int | e set<int> | l list<int> | v int
> false | 1 | 1 | 10 | 20 | null | null | null
UPDATE t SET v = 0 WHERE k = 1 AND c = 2 IF EXISTS;
> [applied] boolean
> false
UPDATE t SET v = 0, s = 0 WHERE k = 1 AND c = 2 IF EXISTS;
> [applied] boolean | k int | c int | s int | z int | e set<int> | l list<int> | v int
> false | 1 | null | 10 | 20 | null | null | null
UPDATE t SET v = 0 WHERE k = 1 AND c = 2 IF v = 1;
> [applied] boolean
> false
UPDATE t SET v = 0 WHERE k = 1 AND c = 2 IF v = 1 AND s = 10;
> [applied] boolean | v int | s int
> false | null | 10
BEGIN BATCH UPDATE t SET v = 0 WHERE k = 1 AND c = 2 IF s = 0; APPLY BATCH;
> [applied] boolean | k int | c int | s int
> false | 1 | 1 | 10
-- Partition 2 has a row that only its cell keeps alive, and no static cell.
UPDATE t SET v = 1 WHERE k = 2 AND c = 5 IF v = null;
> [applied] boolean
> true
UPDATE t SET s = 1 WHERE k = 2 IF EXISTS;
> [applied] boolean
> false
UPDATE t SET s = 1 WHERE k = 2 IF s = 1;
> [applied] boolean
> false
UPDATE t SET v = 1 WHERE k = 2 AND c = 6 IF s = 1;
> [applied] boolean | s int
> false | null
UPDATE t SET v = 1 WHERE k = 3 AND c = 6 IF s = 1;
> [applied] boolean
> false
-- The static cells count as a row of their own when conditions are mixed.
BEGIN BATCH INSERT INTO t (k, c) VALUES (2, 7) IF NOT EXISTS; UPDATE t SET v = 7 WHERE k = 2 AND c = 7 IF s = null; APPLY BATCH;
> [applied] boolean
> true
BEGIN BATCH INSERT INTO t (k, s) VALUES (2, 7) IF NOT EXISTS; UPDATE t SET v = 7 WHERE k = 2 AND c = 7 IF s = null; APPLY BATCH;
> error InvalidQueryException
BEGIN BATCH INSERT INTO t (k, c) VALUES (2, 8) IF NOT EXISTS; UPDATE t SET v = 7 WHERE k = 2 AND c IN (1, 2); APPLY BATCH;
> error InvalidQueryException
-- An empty collection is null, and has no order.
UPDATE t SET v = 2 WHERE k = 2 AND c = 5 IF e = {};
> [applied] boolean
> true
UPDATE t SET v = 3 WHERE k = 2 AND c = 5 IF e <= {};
> error InvalidQueryException
UPDATE t SET v = 3 WHERE k = 2 AND c = 5 IF l >= [];
> error InvalidQueryException
UPDATE t SET v = 3 WHERE k = 2 AND c = 5 IF l < [1];
> [applied] boolean | l list<int>
> false | null
-- A conditional batch can clear a range or a partition and fill it again; a deleted row stays so.
BEGIN BATCH DELETE FROM t WHERE k = 2 AND c > 0; INSERT INTO t (k, c, v) VALUES (2, 9, 9) IF NOT EXISTS; APPLY BATCH;
> [applied] boolean
> true
SELECT k, c, v FROM t WHERE k = 2;
> k int | c int | v int
> 2 | 9 | 9
BEGIN BATCH DELETE FROM t WHERE k = 1; UPDATE t SET v = 4 WHERE k = 1 AND c = 4 IF s = 10; DELETE FROM t WHERE k = 1 AND c = 3; INSERT INTO t (k, c) VALUES (1, 3); APPLY BATCH;
> [applied] boolean
> true
SELECT k, c, s, v FROM t WHERE k = 1;
> k int | c int | s int | v int
> 1 | 4 | null | 4
-- Only a statement with conditions makes a refusal show the static cells.
INSERT INTO t (k, c, s) VALUES (4, 1, 1) IF NOT EXISTS;
> [applied] boolean
> true
BEGIN BATCH UPDATE t SET s = 2 WHERE k = 4; INSERT INTO t (k, c) VALUES (4, 1) IF NOT EXISTS; APPLY BATCH;
> [applied] boolean | k int | c int | s int | z int | e set<int> | l list<int> | v int
> false | 4 | 1 | null | null | null | null | null
