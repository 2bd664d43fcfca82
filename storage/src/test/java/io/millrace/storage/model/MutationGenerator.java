package io.millrace.storage.model;

import io.millrace.storage.model.Item.Cells;
import io.millrace.storage.model.Item.Edge;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;

/**
 * Seeded mutations of every kind that CQL can make, over so few keys and timestamps that they often
 * meet and tie. Some partition keys share a token, and some row keys a long prefix.
 */
public final class MutationGenerator {
  /** A mutation's timestamps lie at most this far below the one that it is given. */
  public static final int TIMESTAMP_SPREAD = 4;

  private static final int SIMPLE_COLUMNS = 3;
  private static final int COLLECTION_COLUMN = 200;
  private static final int ROWS_PER_GROUP = 8;

  private final SplittableRandom random;
  private final List<Key> keys = new ArrayList<>();
  private final int rows;
  private final int maxValueBytes;

  /** Partitions have up to {@code rows} rows. One value in thirty has up to the given size. */
  public MutationGenerator(long seed, int partitions, int rows, int maxValueBytes) {
    this.random = new SplittableRandom(seed);
    this.rows = rows;
    this.maxValueBytes = maxValueBytes;
    for (int i = 0; i < partitions; i++) {
      long token = i > 0 && oneIn(4) ? key().token() : random.nextLong();
      token = oneIn(50) ? (oneIn(2) ? Long.MAX_VALUE : Long.MIN_VALUE + 1) : token;
      keys.add(new Key(token, bytes(oneIn(20) ? 150 : 1) + HexFormat.of().toHexDigits(i)));
    }
  }

  public List<Key> keys() {
    return keys;
  }

  public Key key() {
    return keys.get(random.nextInt(keys.size()));
  }

  public String rowKey() {
    return clustering(random.nextInt(rows)) + "40";
  }

  /** A bound on no clustering value, on the first of the two, or on both. */
  public String boundKey() {
    return boundKey(random.nextInt(rows));
  }

  public Partition next(long timestamp, long nowSeconds) {
    return next(key(), timestamp, nowSeconds);
  }

  /** One statement, or now and then a batch of them. */
  public Partition next(Key key, long timestamp, long nowSeconds) {
    History batch = new History();
    for (int i = oneIn(5) ? 1 + random.nextInt(Math.min(rows, 40) + 2) : 1; i > 0; i--) {
      batch.add(
          statement(timestamp - random.nextInt(TIMESTAMP_SPREAD), nowSeconds - random.nextInt(2)));
    }
    return new Partition(key, batch.outcome());
  }

  private List<Item> statement(long timestamp, long seconds) {
    Deletion deletion = new Deletion(timestamp, seconds);
    if (oneIn(20 + 5 * rows)) {
      return List.of(Cells.deleted("", deletion));
    }
    if (oneIn(10)) {
      return rangeDeletion(deletion);
    }
    String key = oneIn(12) ? "" : rowKey();
    String exactKey = key.hashCode() % 5 == 1 ? "ee" + key : "";
    return List.of(
        !key.isEmpty() && oneIn(10)
            ? new Cells(key, deletion, exactKey, List.of())
            : new Cells(key, Deletion.NONE, exactKey, cells(!key.isEmpty(), timestamp, seconds)));
  }

  private List<Item> rangeDeletion(Deletion deletion) {
    int row = random.nextInt(rows);
    TreeSet<String> ends = new TreeSet<>();
    while (ends.size() < 2) {
      ends.add(oneIn(20) ? boundKey() : boundKey(row + random.nextInt(4)));
    }
    return List.of(
        new Edge(ends.first(), Deletion.NONE, deletion),
        new Edge(ends.last(), deletion, Deletion.NONE));
  }

  private List<Cell> cells(boolean mayHaveMarker, long timestamp, long seconds) {
    List<Cell> cells = new ArrayList<>();
    if (mayHaveMarker && oneIn(2)) {
      cells.add(Cell.marker(timestamp));
    }
    for (int column = 0; column < SIMPLE_COLUMNS; column++) {
      if (oneIn(column + 1) && !oneIn(5)) {
        cells.add(cell(column, "", timestamp, seconds));
      }
    }
    if (cells.isEmpty() || oneIn(4)) {
      if (oneIn(5)) {
        cells.add(Cell.tombstone(COLLECTION_COLUMN, "", timestamp - 1, seconds));
      }
      for (int i = random.nextInt(3); i >= 0; i--) {
        String path = "0" + random.nextInt(8) + (oneIn(3) ? "00" : "");
        cells.add(cell(COLLECTION_COLUMN, path, timestamp, seconds));
      }
    }
    if (oneIn(5)) {
      int ttl = 1 + random.nextInt(4);
      cells.replaceAll(cell -> cell.tombstone() ? cell : cell.expiring(ttl, seconds));
    }
    return cells;
  }

  private Cell cell(int column, String path, long timestamp, long seconds) {
    int length = random.nextInt(1 + (oneIn(30) ? maxValueBytes : Math.min(maxValueBytes, 12)));
    return oneIn(8)
        ? Cell.tombstone(column, path, timestamp, seconds)
        : Cell.of(column, path, timestamp, bytes(length));
  }

  private String boundKey(int row) {
    String prefix = oneIn(30) ? "" : oneIn(6) ? group(row) : clustering(row);
    return prefix + (oneIn(2) ? "00" : "ff");
  }

  private static String clustering(int row) {
    return group(row) + "2" + (row % ROWS_PER_GROUP);
  }

  private static String group(int row) {
    int group = row / ROWS_PER_GROUP;
    return "20" + HexFormat.of().toHexDigits((short) group) + "c3".repeat(group % 4 * 6);
  }

  private String bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }
}
