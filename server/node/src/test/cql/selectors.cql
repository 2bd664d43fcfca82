CREATE TYPE pair (a int, b text)
CREATE TABLE t (k int, c int, ti tinyint, si smallint, i int, bi bigint, f float, d double, vi varint, de decimal, tx text, a ascii, b blob, bo boolean, ts timestamp, da date, tm time, tu timeuuid, u uuid, ip inet, du duration, l list<int>, s set<int>, m map<text, int>, fs frozen<set<int>>, fm frozen<map<text, int>>, p pair, fp frozen<pair>, tp tuple<int, text>, v vector<float, 2>, n int, e int, "Up" int, st int static, PRIMARY KEY (k, c))
INSERT INTO t (k, c, ti, si, i, bi, f, d, vi, de, tx, a, b, bo, ts, da, tm, tu, u, ip, du, l, s, m, fs, fm, p, fp, tp, v, e, "Up", st) VALUES (1, 1, 100, -2, 3, 4, 5.2, -6.5, 7, 8.50, 'héllo', 'abc', 0x00000001, true, '2020-03-31 04:05:06.789Z', '2020-01-31', '01:02:03.4', 6bddc89a-5644-11e4-97fc-56847afe9799, 6bddc89a-5644-41e4-97fc-56847afe9799, '1.2.3.4', 1h, [3, 1, 2], {1, 2, 3}, {'a': 1, 'b': 2}, {1, 2, 3}, {'a': 1, 'b': 2}, {b: 'x'}, {a: 1}, (1, 'x'), [1, 2], blob_as_int(0x), 9, 5) USING TIMESTAMP 10
UPDATE t USING TIMESTAMP 20 SET m['c'] = 3, s = s + {4} WHERE k = 1 AND c = 1
INSERT INTO t (k, c, ti, si, i, bi, f, d, vi, de, tx) VALUES (2, 1, 100, 1, 2147483647, 1, 0.1, 0.1, 1, 1.0, 'b') USING TIMESTAMP 10
INSERT INTO t (k, c, ti, si, i, bi, f, d, vi, de, tx) VALUES (2, 2, 100, 2, 2147483647, 2, 0.2, 0.2, 2, 2.25, 'a') USING TIMESTAMP 11
INSERT INTO t (k, c, ti, si, i, bi, f, d, vi, de, n) VALUES (2, 3, 1, 2, 1, 9223372036854775807, 0.3, 0.3, 2, 2, 4) USING TIMESTAMP 12
SELECT 1 FROM t WHERE k = 1
> error InvalidQueryException
SELECT (int)1 FROM t WHERE k = 1
> (int)1 int
> 1
SELECT (bigint)1 + 1 FROM t WHERE k = 1
> (bigint)1 + 1 bigint
> 2
SELECT 1 + 1 FROM t WHERE k = 1
> 1 + 1 int
> 2
SELECT 1.5 + 1 FROM t WHERE k = 1
> 1.5 + 1 double
> 2.5
SELECT 3000000000 + 1 FROM t WHERE k = 1
> 3000000000 + 1 bigint
> 3000000001
SELECT -1 * ti FROM t WHERE k = 1
> -1 * ti int
> -100
SELECT ti + ti FROM t WHERE k = 1
> ti + ti tinyint
> -56
SELECT -ti FROM t WHERE k = 1
> -ti tinyint
> -100
SELECT -(i + 1) FROM t WHERE k = 1
> -(i + 1) int
> -4
SELECT (i + 1) * 2 FROM t WHERE k = 1
> (i + 1) * 2 int
> 8
SELECT (i, tx) FROM t WHERE k = 1
> (i, tx) frozen<tuple<int, text>>
> (3,'héllo')
SELECT ((i, tx)) FROM t WHERE k = 1
> error InvalidQueryException
SELECT (tuple<int, text>)(1, 'a') FROM t WHERE k = 1
> (tuple<int, text>)(1, 'a') frozen<tuple<int, text>>
> (1,'a')
SELECT (i, (int)1) FROM t WHERE k = 1
> (i, (int)1) frozen<tuple<int, int>>
> (3,1)
SELECT [i, 1] FROM t WHERE k = 1
> [i, 1] list<int>
> [3,1]
SELECT [1, 2] FROM t WHERE k = 1
> error InvalidQueryException
SELECT [] FROM t WHERE k = 1
> error InvalidQueryException
SELECT (list<int>)[] FROM t WHERE k = 1
> (list<int>)[] list<int>
> []
SELECT {i, k} FROM t WHERE k = 1
> {i, k} set<int>
> {1,3}
SELECT {tx: i} FROM t WHERE k = 1
> error InvalidQueryException
SELECT {a: i} FROM t WHERE k = 1
> error InvalidQueryException
SELECT (pair){a: i, b: 'x'} AS x FROM t WHERE k = 1
> x pair
> {a:3,b:'x'}
SELECT (frozen<pair>){a: 1} AS x FROM t WHERE k = 1
> x pair
> {a:1,b:NULL}
SELECT (map<text, int>){'a': i} FROM t WHERE k = 1
> (map<text, int>){'a': i} map<text, int>
> {'a':3}
SELECT (set<int>){} FROM t WHERE k = 1
> (set<int>){} set<int>
> {}
SELECT (vector<float, 2>)[f, 1] FROM t WHERE k = 1
> (vector<float, 2>)[f, 1] vector<float, 2>
> [5.2, 1.0]
SELECT (bigint)i FROM t WHERE k = 1
> error InvalidQueryException
SELECT (blob)i FROM t WHERE k = 1
> (blob)i blob
> 0x00000003
SELECT (text)a FROM t WHERE k = 1
> (text)a text
> 'abc'
SELECT (varint)i FROM t WHERE k = 1
> (varint)i varint
> 3
SELECT (int)null FROM t WHERE k = 1
> (int)NULL int
> null
SELECT null FROM t WHERE k = 1
> error InvalidQueryException
SELECT 'a' FROM t WHERE k = 1
> error InvalidQueryException
SELECT 'a' + 'b' FROM t WHERE k = 1
> 'a' + 'b' ascii
> 'ab'
SELECT tx + 'b' FROM t WHERE k = 1
> tx + 'b' text
> 'héllob'
SELECT a + 'b' FROM t WHERE k = 1
> a + 'b' ascii
> 'abcb'
SELECT a + a FROM t WHERE k = 1
> a + a ascii
> 'abcabc'
SELECT a + 'é' FROM t WHERE k = 1
> a + 'é' text
> 'abcé'
SELECT f + de FROM t WHERE k = 1
> f + de decimal
> 13.699999809265137
SELECT f + vi FROM t WHERE k = 1
> f + vi decimal
> 12.199999809265137
SELECT i + de FROM t WHERE k = 1
> i + de decimal
> 11.50
SELECT bi + f FROM t WHERE k = 1
> bi + f double
> 9.199999809265137
SELECT i + e FROM t WHERE k = 1
> i + e int
> null
SELECT i + null FROM t WHERE k = 1
> error InvalidQueryException
SELECT de / 3 FROM t WHERE k = 1
> de / 3 decimal
> 2.83333333333333333333333333333333
SELECT de % 3 FROM t WHERE k = 1
> de % 3 decimal
> 2.50
SELECT de / 0 FROM t WHERE k = 1
> error FunctionFailureException
SELECT de % 0 FROM t WHERE k = 1
> error FunctionFailureException
SELECT de * 1.5 FROM t WHERE k = 1
> de * 1.5 decimal
> 12.750
SELECT (decimal)1e-1000 / de FROM t WHERE k = 1
> (decimal)1e-1000 / de decimal
> 0
SELECT ts + 1mo FROM t WHERE k = 1
> ts + 1mo timestamp
> '2020-04-30T04:05:06.789Z'
SELECT ts - 1mo1d1h FROM t WHERE k = 1
> ts - 1mo1d1h timestamp
> '2020-02-28T03:05:06.789Z'
SELECT ts + 1us FROM t WHERE k = 1
> error FunctionFailureException
SELECT da + 1mo FROM t WHERE k = 1
> da + 1mo date
> '2020-02-29'
SELECT da - 1d FROM t WHERE k = 1
> da - 1d date
> '2020-01-30'
SELECT da + 1h FROM t WHERE k = 1
> error FunctionFailureException
SELECT da + 24h FROM t WHERE k = 1
> error FunctionFailureException
SELECT ts + du FROM t WHERE k = 1
> ts + du timestamp
> '2020-03-31T05:05:06.789Z'
SELECT ts + 1 FROM t WHERE k = 1
> error InvalidQueryException
SELECT ts - ts FROM t WHERE k = 1
> error InvalidQueryException
SELECT 1h + ts FROM t WHERE k = 1
> error InvalidQueryException
SELECT '2020-01-01' + 1d FROM t WHERE k = 1
> error InvalidQueryException
SELECT tm + 1h FROM t WHERE k = 1
> error InvalidQueryException
SELECT cast(i as int) FROM t WHERE k = 1
> i int
> 3
SELECT cast(i as text) FROM t WHERE k = 1
> cast(i as text) text
> '3'
SELECT cast(f as double) FROM t WHERE k = 1
> cast(f as double) double
> 5.199999809265137
SELECT cast(f as decimal) FROM t WHERE k = 1
> cast(f as decimal) decimal
> 5.2
SELECT cast(d as decimal) FROM t WHERE k = 1
> cast(d as decimal) decimal
> -6.5
SELECT cast(i as decimal) FROM t WHERE k = 1
> cast(i as decimal) decimal
> 3
SELECT cast(d as int) FROM t WHERE k = 1
> cast(d as int) int
> -6
SELECT cast(d as varint) FROM t WHERE k = 1
> cast(d as varint) varint
> -6
SELECT cast(de as varint) FROM t WHERE k = 1
> cast(de as varint) varint
> 8
SELECT cast(de as tinyint) FROM t WHERE k = 1
> cast(de as tinyint) tinyint
> 8
SELECT cast((double)1e30 as smallint) FROM t WHERE k = 1
> cast((double)1e30 as smallint) smallint
> -1
SELECT cast((double)1e30 as int) FROM t WHERE k = 1
> cast((double)1e30 as int) int
> 2147483647
SELECT cast((double)NaN as varint) FROM t WHERE k = 1
> cast((double)NaN as varint) varint
> 0
SELECT cast((decimal)1e30 as int) FROM t WHERE k = 1
> cast((decimal)1e30 as int) int
> 1073741824
SELECT cast(de as text) FROM t WHERE k = 1
> cast(de as text) text
> '8.50'
SELECT cast(f as ascii) FROM t WHERE k = 1
> cast(f as ascii) ascii
> '5.2'
SELECT cast(ts as text) FROM t WHERE k = 1
> cast(ts as text) text
> '2020-03-31T04:05:06.789Z'
SELECT cast(ts as date) FROM t WHERE k = 1
> cast(ts as date) date
> '2020-03-31'
SELECT cast(ts as bigint) FROM t WHERE k = 1
> cast(ts as bigint) bigint
> 1585627506789
SELECT cast(da as timestamp) FROM t WHERE k = 1
> cast(da as timestamp) timestamp
> '2020-01-31T00:00:00.000Z'
SELECT cast(da as text) FROM t WHERE k = 1
> cast(da as text) text
> '2020-01-31'
SELECT cast(tm as text) FROM t WHERE k = 1
> cast(tm as text) text
> '01:02:03.400000000'
SELECT cast(tu as text) FROM t WHERE k = 1
> cast(tu as text) text
> '6bddc89a-5644-11e4-97fc-56847afe9799'
SELECT cast(tu as date) FROM t WHERE k = 1
> cast(tu as date) date
> '2014-10-17'
SELECT cast(tu as timestamp) FROM t WHERE k = 1
> cast(tu as timestamp) timestamp
> '2014-10-17T21:27:39.541Z'
SELECT cast(tu as uuid) FROM t WHERE k = 1
> error InvalidQueryException
SELECT cast(u as ascii) FROM t WHERE k = 1
> cast(u as ascii) ascii
> '6bddc89a-5644-41e4-97fc-56847afe9799'
SELECT cast(ip as text) FROM t WHERE k = 1
> cast(ip as text) text
> '1.2.3.4'
SELECT cast(bo as text) FROM t WHERE k = 1
> cast(bo as text) text
> 'true'
SELECT cast(du as text) FROM t WHERE k = 1
> error InvalidQueryException
SELECT cast(b as text) FROM t WHERE k = 1
> error InvalidQueryException
SELECT cast(a as text) FROM t WHERE k = 1
> cast(a as text) text
> 'abc'
SELECT cast(tx as ascii) FROM t WHERE k = 1
> error InvalidQueryException
SELECT cast(tx as varchar) FROM t WHERE k = 1
> tx text
> 'héllo'
SELECT cast(tx as int) FROM t WHERE k = 1
> error InvalidQueryException
SELECT cast(l as text) FROM t WHERE k = 1
> error InvalidQueryException
SELECT cast(n as text) FROM t WHERE k = 1
> cast(n as text) text
> null
SELECT cast(e as text) FROM t WHERE k = 1
> cast(e as text) text
> null
SELECT cast(e as bigint) FROM t WHERE k = 1
> cast(e as bigint) bigint
> null
SELECT to_date(ts) FROM t WHERE k = 1
> system.to_date(ts) date
> '2020-03-31'
SELECT todate(tu) FROM t WHERE k = 1
> system.todate(tu) date
> '2014-10-17'
SELECT to_timestamp(da) FROM t WHERE k = 1
> system.to_timestamp(da) timestamp
> '2020-01-31T00:00:00.000Z'
SELECT to_timestamp(tu) FROM t WHERE k = 1
> system.to_timestamp(tu) timestamp
> '2014-10-17T21:27:39.541Z'
SELECT to_timestamp(ts) FROM t WHERE k = 1
> error InvalidQueryException
SELECT to_timestamp(bi) FROM t WHERE k = 1
> error InvalidQueryException
SELECT to_date(da) FROM t WHERE k = 1
> error InvalidQueryException
SELECT to_date(123) FROM t WHERE k = 1
> system.to_date(123) date
> '1970-01-01'
SELECT to_unix_timestamp(ts) FROM t WHERE k = 1
> system.to_unix_timestamp(ts) bigint
> 1585627506789
SELECT tounixtimestamp(da) FROM t WHERE k = 1
> system.tounixtimestamp(da) bigint
> 1580428800000
SELECT to_unix_timestamp(tu) FROM t WHERE k = 1
> system.to_unix_timestamp(tu) bigint
> 1413581259541
SELECT to_unix_timestamp(bi) FROM t WHERE k = 1
> system.to_unix_timestamp(bi) bigint
> 4
SELECT to_unix_timestamp(u) FROM t WHERE k = 1
> error InvalidQueryException
SELECT min_timeuuid(ts) FROM t WHERE k = 1
> system.min_timeuuid(ts) timeuuid
> ce632950-7304-11ea-8080-808080808080
SELECT maxtimeuuid(ts) FROM t WHERE k = 1
> system.maxtimeuuid(ts) timeuuid
> ce63505f-7304-11ea-7f7f-7f7f7f7f7f7f
SELECT max_timeuuid(0) FROM t WHERE k = 1
> system.max_timeuuid(0) timeuuid
> 1381670f-1dd2-11b2-7f7f-7f7f7f7f7f7f
SELECT min_timeuuid('2020-01-01') FROM t WHERE k = 1
> system.min_timeuuid('2020-01-01') timeuuid
> a747c000-2c29-11ea-8080-808080808080
SELECT min_timeuuid(tu) FROM t WHERE k = 1
> error InvalidQueryException
SELECT min_timeuuid(da) FROM t WHERE k = 1
> error InvalidQueryException
SELECT min_timeuuid(null) FROM t WHERE k = 1
> system.min_timeuuid(NULL) timeuuid
> null
SELECT dateof(tu) FROM t WHERE k = 1
> error InvalidQueryException
SELECT unixtimestampof(tu) FROM t WHERE k = 1
> error InvalidQueryException
SELECT floor(ts, 1h) FROM t WHERE k = 1
> system.floor(ts, 1h) timestamp
> '2020-03-31T04:00:00.000Z'
SELECT floor(ts, 2mo) FROM t WHERE k = 1
> system.floor(ts, 2mo) timestamp
> '2020-03-01T00:00:00.000Z'
SELECT floor(ts, 7d) FROM t WHERE k = 1
> system.floor(ts, 7d) timestamp
> '2020-03-26T00:00:00.000Z'
SELECT floor(ts, 1mo1d) FROM t WHERE k = 1
> system.floor(ts, 1mo1d) timestamp
> '2020-03-06T00:00:00.000Z'
SELECT floor(ts, 5h, '2020-03-01 01:00Z') FROM t WHERE k = 1
> system.floor(ts, 5h, '2020-03-01 01:00Z') timestamp
> '2020-03-31T01:00:00.000Z'
SELECT floor(ts, 1h, '2021-01-01') FROM t WHERE k = 1
> error InvalidQueryException
SELECT floor(ts, -1h) FROM t WHERE k = 1
> error InvalidQueryException
SELECT floor(ts, 0s) FROM t WHERE k = 1
> system.floor(ts, 0s) timestamp
> '2020-03-31T04:05:06.789Z'
SELECT floor(ts, 1us) FROM t WHERE k = 1
> error InvalidQueryException
SELECT floor(tu, 1d) FROM t WHERE k = 1
> system.floor(tu, 1d) timestamp
> '2014-10-17T00:00:00.000Z'
SELECT floor(da, 1y) FROM t WHERE k = 1
> system.floor(da, 1y) date
> '2020-01-01'
SELECT floor(da, 1h) FROM t WHERE k = 1
> error InvalidQueryException
SELECT floor(da, 3d, '2020-01-01') FROM t WHERE k = 1
> system.floor(da, 3d, '2020-01-01') date
> '2020-01-31'
SELECT floor(tm, 1m) FROM t WHERE k = 1
> system.floor(tm, 1m) time
> '01:02:00.000000000'
SELECT floor(tm, 1d) FROM t WHERE k = 1
> error InvalidQueryException
SELECT int_as_blob(i) FROM t WHERE k = 1
> system.int_as_blob(i) blob
> 0x00000003
SELECT intasblob(e) FROM t WHERE k = 1
> system.intasblob(e) blob
> 0x
SELECT blob_as_int(b) FROM t WHERE k = 1
> system.blob_as_int(b) int
> 1
SELECT blob_as_bigint(b) FROM t WHERE k = 1
> error InvalidQueryException
SELECT blob_as_text(0xff) FROM t WHERE k = 1
> error InvalidQueryException
SELECT blob_as_varchar(0x61) FROM t WHERE k = 1
> system.blob_as_varchar(0x61) text
> 'a'
SELECT varchar_as_blob(tx) FROM t WHERE k = 1
> system.varchar_as_blob(tx) blob
> 0x68c3a96c6c6f
SELECT text_as_blob(a) FROM t WHERE k = 1
> system.text_as_blob(a) blob
> 0x616263
SELECT counter_as_blob(bi) FROM t WHERE k = 1
> error InvalidQueryException
SELECT bigint_as_blob(1) FROM t WHERE k = 1
> system.bigint_as_blob(1) blob
> 0x0000000000000001
SELECT blob_as_blob(b) FROM t WHERE k = 1
> error InvalidQueryException
SELECT duration_as_blob(du) FROM t WHERE k = 1
> system.duration_as_blob(du) blob
> 0x0000fc068c61714000
SELECT blob_as_int(0x) FROM t WHERE k = 1
> system.blob_as_int(0x) int
> NULL
SELECT system.int_as_blob(1) FROM t WHERE k = 1
> system.int_as_blob(1) blob
> 0x00000001
SELECT wire.int_as_blob(1) FROM t WHERE k = 1
> error InvalidQueryException
SELECT nothing(1) FROM t WHERE k = 1
> error InvalidQueryException
SELECT int_as_blob(1, 2) FROM t WHERE k = 1
> error InvalidQueryException
SELECT int_as_blob('a') FROM t WHERE k = 1
> error InvalidQueryException
SELECT token(k) FROM t WHERE k = 1
> system.token(k) bigint
> -4069959284402364209
SELECT token(i) FROM t WHERE k = 1
> system.token(i) bigint
> 9010454139840013625
SELECT token(1) FROM t WHERE k = 1
> system.token(1) bigint
> -4069959284402364209
SELECT token(n) FROM t WHERE k = 1
> system.token(n) bigint
> null
SELECT token(e) FROM t WHERE k = 1
> system.token(e) bigint
> -9223372036854775808
SELECT token(tx) FROM t WHERE k = 1
> error InvalidQueryException
SELECT abs(si) FROM t WHERE k = 1
> system.abs(si) smallint
> 2
SELECT abs(d) FROM t WHERE k = 1
> system.abs(d) double
> 6.5
SELECT abs(de) FROM t WHERE k = 1
> system.abs(de) decimal
> 8.50
SELECT abs(-1) FROM t WHERE k = 1
> system.abs(-1) int
> 1
SELECT abs(vi) FROM t WHERE k = 1
> system.abs(vi) varint
> 7
SELECT exp(i) FROM t WHERE k = 1
> system.exp(i) int
> 20
SELECT exp(f) FROM t WHERE k = 1
> system.exp(f) float
> 181.2722
SELECT exp(d) FROM t WHERE k = 1
> system.exp(d) double
> 0.0015034391929775724
SELECT exp(de) FROM t WHERE k = 1
> system.exp(de) decimal
> 4914.7688402991343754313736763478
SELECT exp(vi) FROM t WHERE k = 1
> system.exp(vi) varint
> 1096
SELECT exp(ti) FROM t WHERE k = 1
> system.exp(ti) tinyint
> -1
SELECT log(i) FROM t WHERE k = 1
> system.log(i) int
> 1
SELECT log(de) FROM t WHERE k = 1
> system.log(de) decimal
> 2.1400661634962707708323024964149
SELECT log(vi) FROM t WHERE k = 1
> system.log(vi) varint
> 1
SELECT log(d) FROM t WHERE k = 1
> system.log(d) double
> NaN
SELECT log(si) FROM t WHERE k = 1
> system.log(si) smallint
> 0
SELECT log10(ti) FROM t WHERE k = 1
> system.log10(ti) tinyint
> 2
SELECT log10(de) FROM t WHERE k = 1
> system.log10(de) decimal
> 0.92941892571429273332643099960384
SELECT log10(f) FROM t WHERE k = 1
> system.log10(f) float
> 0.7160033
SELECT round(d) FROM t WHERE k = 1
> system.round(d) double
> -6.0
SELECT round(f) FROM t WHERE k = 1
> system.round(f) float
> 5.0
SELECT round(de) FROM t WHERE k = 1
> system.round(de) decimal
> 9
SELECT round(i) FROM t WHERE k = 1
> system.round(i) int
> 3
SELECT round((decimal)-2.5) FROM t WHERE k = 1
> system.round((decimal)-2.5) decimal
> -3
SELECT map_keys(m) FROM t WHERE k = 1
> system.map_keys(m) set<text>
> {'a','b','c'}
SELECT map_values(fm) FROM t WHERE k = 1
> system.map_values(fm) list<int>
> [1,2]
SELECT map_keys(l) FROM t WHERE k = 1
> error InvalidQueryException
SELECT collection_count(l) FROM t WHERE k = 1
> system.collection_count(l) int
> 3
SELECT collection_count(m) FROM t WHERE k = 1
> system.collection_count(m) int
> 3
SELECT collection_count([1, 2]) FROM t WHERE k = 1
> system.collection_count([1, 2]) int
> 2
SELECT collection_count(i) FROM t WHERE k = 1
> error InvalidQueryException
SELECT collection_count(v) FROM t WHERE k = 1
> error InvalidQueryException
SELECT collection_min(l) FROM t WHERE k = 1
> system.collection_min(l) int
> 1
SELECT collection_max(s) FROM t WHERE k = 1
> system.collection_max(s) int
> 4
SELECT collection_min(m) FROM t WHERE k = 1
> error InvalidQueryException
SELECT collection_sum(l) FROM t WHERE k = 1
> system.collection_sum(l) int
> 6
SELECT collection_avg(s) FROM t WHERE k = 1
> system.collection_avg(s) int
> 2
SELECT collection_sum((list<text>)['a']) FROM t WHERE k = 1
> error InvalidQueryException
SELECT collection_max((list<int>)[]) FROM t WHERE k = 1
> system.collection_max((list<int>)[]) int
> null
SELECT collection_avg((list<double>)[]) FROM t WHERE k = 1
> system.collection_avg((list<double>)[]) double
> 0.0
SELECT collection_count((list<int>)null) FROM t WHERE k = 1
> system.collection_count((list<int>)NULL) int
> null
SELECT collection_max(writetime(m)) FROM t WHERE k = 1
> system.collection_max(writetime(m)) bigint
> 20
SELECT similarity_cosine(v, v) FROM t WHERE k = 1
> system.similarity_cosine(v, v) float
> 1.0
SELECT similarity_cosine(v, [2, 1]) FROM t WHERE k = 1
> system.similarity_cosine(v, [2, 1]) float
> 0.9
SELECT similarity_cosine(v, [0, 0]) FROM t WHERE k = 1
> error InvalidQueryException
SELECT similarity_euclidean([2, 1], v) FROM t WHERE k = 1
> system.similarity_euclidean([2, 1], v) float
> 0.33333334
SELECT similarity_dot_product(v, [2, 1]) FROM t WHERE k = 1
> system.similarity_dot_product(v, [2, 1]) float
> 2.5
SELECT similarity_dot_product([1, 1], [2, 1]) FROM t WHERE k = 1
> system.similarity_dot_product([1, 1], [2, 1]) float
> 2.0
SELECT similarity_cosine(v, [1]) FROM t WHERE k = 1
> error InvalidQueryException
SELECT similarity_cosine(v, null) FROM t WHERE k = 1
> system.similarity_cosine(v, NULL) float
> null
SELECT to_json(m) FROM t WHERE k = 1
> system.to_json(m) text
> '{"a": 1, "b": 2, "c": 3}'
SELECT to_json(e) FROM t WHERE k = 1
> system.to_json(e) text
> 'null'
SELECT to_json(1) FROM t WHERE k = 1
> system.to_json(1) text
> '1'
SELECT to_json('a') FROM t WHERE k = 1
> system.to_json('a') text
> '"a"'
SELECT to_json([1, 2]) FROM t WHERE k = 1
> system.to_json([1, 2]) text
> '[1, 2]'
SELECT to_json(i, i) FROM t WHERE k = 1
> error InvalidQueryException
SELECT from_json('1') FROM t WHERE k = 1
> error InvalidQueryException
SELECT (int)from_json('1') FROM t WHERE k = 1
> error InvalidQueryException
SELECT i + from_json('1') FROM t WHERE k = 1
> error InvalidQueryException
SELECT int_as_blob(from_json('1')) FROM t WHERE k = 1
> error InvalidQueryException
SELECT m['a'] FROM t WHERE k = 1
> m['a'] int
> 1
SELECT m['z'] FROM t WHERE k = 1
> m['z'] int
> null
SELECT m[1] FROM t WHERE k = 1
> error InvalidQueryException
SELECT m['b'..] FROM t WHERE k = 1
> m['b'..] map<text, int>
> {'b':2,'c':3}
SELECT m[..'a'] FROM t WHERE k = 1
> m[..'a'] map<text, int>
> {'a':1}
SELECT m['x'..] FROM t WHERE k = 1
> m['x'..] map<text, int>
> null
SELECT m['c'..'a'] FROM t WHERE k = 1
> m['c'..'a'] map<text, int>
> null
SELECT fm['a'..'b'] FROM t WHERE k = 1
> fm['a'..'b'] map<text, int>
> {'a':1,'b':2}
SELECT fm['x'..] FROM t WHERE k = 1
> fm['x'..] map<text, int>
> {}
SELECT s[2] FROM t WHERE k = 1
> s[2] int
> 2
SELECT s[9] FROM t WHERE k = 1
> s[9] int
> null
SELECT fs[2..3] FROM t WHERE k = 1
> fs[2..3] set<int>
> {2,3}
SELECT s[2..3][3] FROM t WHERE k = 1
> s[2..3][3] int
> 3
SELECT l[0] FROM t WHERE k = 1
> error InvalidQueryException
SELECT i[0] FROM t WHERE k = 1
> error InvalidQueryException
SELECT p.a FROM t WHERE k = 1
> p.a int
> null
SELECT p.b FROM t WHERE k = 1
> p.b text
> 'x'
SELECT fp.a FROM t WHERE k = 1
> fp.a int
> 1
SELECT fp.z FROM t WHERE k = 1
> error InvalidQueryException
SELECT i.a FROM t WHERE k = 1
> error InvalidQueryException
SELECT tp.a FROM t WHERE k = 1
> error InvalidQueryException
SELECT p FROM t WHERE k = 1
> p pair
> {a:NULL,b:'x'}
SELECT writetime(i) FROM t WHERE k = 1
> writetime(i) bigint
> 10
SELECT writetime(n) FROM t WHERE k = 1
> writetime(n) bigint
> null
SELECT writetime(k) FROM t WHERE k = 1
> error InvalidQueryException
SELECT writetime(c) FROM t WHERE k = 1
> error InvalidQueryException
SELECT writetime(st) FROM t WHERE k = 1
> writetime(st) bigint
> 10
SELECT writetime("Up") FROM t WHERE k = 1
> writetime(Up) bigint
> 10
SELECT ttl(i) FROM t WHERE k = 1
> ttl(i) int
> null
SELECT maxwritetime(i) FROM t WHERE k = 1
> maxwritetime(i) bigint
> 10
SELECT writetime(m) FROM t WHERE k = 1
> writetime(m) list<bigint>
> [10,10,20]
SELECT maxwritetime(m) FROM t WHERE k = 1
> maxwritetime(m) bigint
> 20
SELECT writetime(l) FROM t WHERE k = 1
> writetime(l) list<bigint>
> [10,10,10]
SELECT writetime(fm) FROM t WHERE k = 1
> writetime(fm) bigint
> 10
SELECT maxwritetime(p) FROM t WHERE k = 1
> maxwritetime(p) bigint
> 10
SELECT writetime(p.a) FROM t WHERE k = 1
> writetime(p.a) bigint
> null
SELECT writetime(p.b) FROM t WHERE k = 1
> writetime(p.b) bigint
> 10
SELECT writetime(fp.b) FROM t WHERE k = 1
> writetime(fp.b) bigint
> null
SELECT writetime(m['c']) FROM t WHERE k = 1
> writetime(m['c']) bigint
> 20
SELECT writetime(m['z']) FROM t WHERE k = 1
> writetime(m['z']) bigint
> null
SELECT writetime(fm['z']) FROM t WHERE k = 1
> writetime(fm['z']) bigint
> null
SELECT writetime(fm['a']) FROM t WHERE k = 1
> writetime(fm['a']) bigint
> 10
SELECT writetime(m['b'..]) FROM t WHERE k = 1
> writetime(m['b'..]) list<bigint>
> [10,20]
SELECT maxwritetime(m[..'b']) FROM t WHERE k = 1
> maxwritetime(m[..'b']) bigint
> 10
SELECT writetime(m['x'..]) FROM t WHERE k = 1
> writetime(m['x'..]) list<bigint>
> null
SELECT writetime(fm['b'..]) FROM t WHERE k = 1
> writetime(fm['b'..]) bigint
> 10
SELECT writetime(s[4]) FROM t WHERE k = 1
> writetime(s[4]) bigint
> 20
SELECT "Up" + 1 FROM t WHERE k = 1
> Up + 1 int
> 10
SELECT abs("Up") FROM t WHERE k = 1
> system.abs(Up) int
> 9
SELECT count(*) FROM t WHERE k = 2
> count bigint
> 3
SELECT count(1) FROM t WHERE k = 2
> count bigint
> 3
SELECT count(n) FROM t WHERE k = 2
> system.count(n) bigint
> 1
SELECT count(null) FROM t WHERE k = 2
> system.count(NULL) bigint
> 0
SELECT count(l) FROM t WHERE k = 2
> system.count(l) bigint
> 0
SELECT count_rows() FROM t WHERE k = 2
> count bigint
> 3
SELECT countrows() FROM t WHERE k = 2
> error InvalidQueryException
SELECT sum(ti) FROM t WHERE k = 2
> system.sum(ti) tinyint
> -55
SELECT avg(ti) FROM t WHERE k = 2
> system.avg(ti) tinyint
> 67
SELECT avg(si) FROM t WHERE k = 2
> system.avg(si) smallint
> 1
SELECT sum(i) FROM t WHERE k = 2
> system.sum(i) int
> -1
SELECT avg(i) FROM t WHERE k = 2
> system.avg(i) int
> 1431655765
SELECT sum(bi) FROM t WHERE k = 2
> system.sum(bi) bigint
> -9223372036854775806
SELECT avg(bi) FROM t WHERE k = 2
> system.avg(bi) bigint
> 3074457345618258603
SELECT sum(f) FROM t WHERE k = 2
> system.sum(f) float
> 0.6
SELECT avg(f) FROM t WHERE k = 2
> system.avg(f) float
> 0.2
SELECT sum(d) FROM t WHERE k = 2
> system.sum(d) double
> 0.6
SELECT avg(d) FROM t WHERE k = 2
> system.avg(d) double
> 0.19999999999999998
SELECT sum(vi) FROM t WHERE k = 2
> system.sum(vi) varint
> 5
SELECT avg(vi) FROM t WHERE k = 2
> system.avg(vi) varint
> 1
SELECT sum(de) FROM t WHERE k = 2
> system.sum(de) decimal
> 5.25
SELECT avg(de) FROM t WHERE k = 2
> system.avg(de) decimal
> 1.75
SELECT sum(e) FROM t WHERE k = 2
> system.sum(e) int
> 0
SELECT avg(e) FROM t WHERE k = 2
> system.avg(e) int
> 0
SELECT min(tx) FROM t WHERE k = 2
> system.min(tx) text
> 'a'
SELECT max(tx) FROM t WHERE k = 2
> system.max(tx) text
> 'b'
SELECT min(l) FROM t WHERE k = 2
> system.min(l) list<int>
> null
SELECT max(du) FROM t WHERE k = 2
> system.max(du) duration
> null
SELECT sum(tx) FROM t WHERE k = 2
> error InvalidQueryException
SELECT sum(1) FROM t WHERE k = 2
> system.sum(1) int
> 3
SELECT max(1) FROM t WHERE k = 2
> system.max(1) int
> 1
SELECT c, tx, n, max(c) FROM t WHERE k = 2
> c int | tx text | n int | system.max(c) int
> 1 | 'b' | null | 3
SELECT c + max(c) FROM t WHERE k = 2
> c + system.max(c) int
> 4
SELECT max(c) - min(c) FROM t WHERE k = 2
> system.max(c) - system.min(c) int
> 2
SELECT max(c + 1) FROM t WHERE k = 2
> system.max(c + 1) int
> 4
SELECT max(max(c)) FROM t WHERE k = 2
> error InvalidQueryException
SELECT max(writetime(i)) FROM t WHERE k = 2
> system.max(writetime(i)) bigint
> 12
SELECT [min(c), max(c)] FROM t WHERE k = 2
> [system.min(c), system.max(c)] list<int>
> [1,3]
SELECT cast(avg(c) as text) FROM t WHERE k = 2
> cast(system.avg(c) as text) text
> '2'
SELECT avg(cast(c as double)) FROM t WHERE k = 2
> system.avg(cast(c as double)) double
> 2.0
SELECT to_json(count(*)) FROM t WHERE k = 2
> system.to_json(count) text
> '3'
SELECT JSON count(*), max(tx) AS "X" FROM t WHERE k = 2
> [json] text
> '{"count": 3, "\"X\"": "b"}'
SELECT c, count(*), sum(de), avg(de), avg(f), min(c), (int)1, c + 1 FROM t WHERE k = 3
> c int | count bigint | system.sum(de) decimal | system.avg(de) decimal | system.avg(f) float | system.min(c) int | (int)1 int | c + 1 int
> null | 0 | 0 | 0 | 0.0 | null | 1 | null
SELECT JSON c, count(*) FROM t WHERE k = 3
> [json] text
> '{"c": null, "count": 0}'
SELECT count(e) FROM t WHERE k = 1
> system.count(e) bigint
> 1
SELECT sum(e) FROM t WHERE k = 1
> system.sum(e) int
> 0
SELECT avg(e) FROM t WHERE k = 1
> system.avg(e) int
> 0
SELECT min(e) FROM t WHERE k = 1
> system.min(e) int
> NULL
