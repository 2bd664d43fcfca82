package io.millrace.protocol.wire;

import io.millrace.protocol.Consistency;
import io.millrace.protocol.CqlException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The bound values and parameters of a request, as ranges of its body. Reused from request to
 * request; for one thread at a time. Only value names and a keyspace allocate.
 *
 * <pre>
 * [consistency] flags ([byte], or [int] from version 5), and as the flags say:
 * [short] n, n times ([string] name)? [value]; [int] page size; [bytes] paging state;
 * [consistency] serial; [long] timestamp; [string] keyspace; [int] now in seconds
 * </pre>
 */
public final class QueryOptions {
  /** The length of a null value. */
  public static final int NULL = -1;

  /** The length of a value that was left unset. */
  public static final int UNSET = -2;

  public static final int VALUES = 0x01;
  public static final int SKIP_METADATA = 0x02;
  public static final int PAGE_SIZE = 0x04;
  public static final int PAGING_STATE = 0x08;
  public static final int SERIAL_CONSISTENCY = 0x10;
  private static final int TIMESTAMP = 0x20;
  private static final int VALUE_NAMES = 0x40;
  private static final int KEYSPACE = 0x80;
  private static final int NOW_IN_SECONDS = 0x100;

  private static final int MAX_REPEATED_BYTES = 4 << 20;
  private static final int INITIAL_VALUES = 4;
  private static final int KEPT_VALUES = 1024;
  private static final byte[] NO_BODY = {};

  private byte[] body = NO_BODY;

  /** Where the values are, if that is not the body. */
  private byte @Nullable [] boundValues;

  private int version;
  private int flags;
  private Consistency consistency = Consistency.ONE;
  private Consistency serialConsistency = Consistency.SERIAL;
  private int valueCount;

  /** Each value's offset in the high half, and its length in the low. */
  private long[] values = new long[INITIAL_VALUES];

  private List<String> valueNames = List.of();
  private int pageSize;
  private int pagingStateOffset;
  private int pagingStateLength = NULL;
  private long timestampMicros;
  private @Nullable String keyspace;
  private int nowInSeconds;

  /** The array that the offsets of values point into. */
  public byte[] valueBytes() {
    return boundValues == null ? body : boundValues;
  }

  /** The array that every other offset points into. */
  public byte[] body() {
    return body;
  }

  public int version() {
    return version;
  }

  public Consistency consistency() {
    return consistency;
  }

  /** The level for the conditions of a write: SERIAL unless the client gave one. */
  public Consistency serialConsistency() {
    return serialConsistency;
  }

  public int valueCount() {
    return valueCount;
  }

  public int valueOffset(int index) {
    return (int) (values[index] >> Integer.SIZE);
  }

  /** A value's length, or {@link #NULL} or {@link #UNSET}. */
  public int valueLength(int index) {
    return (int) values[index];
  }

  /** The name of each value, or no names if values are bound by position. */
  public List<String> valueNames() {
    return valueNames;
  }

  public boolean skipMetadata() {
    return (flags & SKIP_METADATA) != 0;
  }

  /** The most rows that a page may have, or 0 if the client does not page. */
  public int pageSize() {
    return pageSize;
  }

  public boolean hasPagingState() {
    return pagingStateLength > 0;
  }

  public int pagingStateOffset() {
    return pagingStateOffset;
  }

  public int pagingStateLength() {
    return pagingStateLength;
  }

  public boolean hasTimestamp() {
    return (flags & TIMESTAMP) != 0;
  }

  public long timestampMicros() {
    return timestampMicros;
  }

  /** The keyspace that stands in for the connection's, if the client gave one. */
  public @Nullable String keyspace() {
    return keyspace;
  }

  public boolean hasNowInSeconds() {
    return (flags & NOW_IN_SECONDS) != 0;
  }

  public long nowInSeconds() {
    return Integer.toUnsignedLong(nowInSeconds);
  }

  /** Puts named values in the order of a statement's markers. A name can serve several. */
  public void orderValuesBy(List<String> markerNames) {
    long[] ordered = new long[Math.max(INITIAL_VALUES, markerNames.size())];
    Map<String, Integer> indexes = new HashMap<>();
    for (int i = 0; i < valueNames.size(); i++) {
      indexes.putIfAbsent(valueNames.get(i), i);
    }
    long totalBytes = 0;
    for (int marker = 0; marker < markerNames.size(); marker++) {
      Integer index = indexes.get(markerNames.get(marker));
      if (index == null) {
        throw CqlException.invalid(
            "Invalid amount of bind variables: no value is named " + markerNames.get(marker));
      }
      ordered[marker] = values[index];
      totalBytes += Math.max(0, valueLength(index));
    }
    if (totalBytes > (long) body.length + MAX_REPEATED_BYTES) {
      throw CqlException.invalid(
          "Named values that are used more than once are past the limit of %d bytes"
              .formatted(MAX_REPEATED_BYTES));
    }
    values = ordered;
    valueCount = markerNames.size();
    valueNames = List.of();
  }

  /** Gives a request that came with no values a counted list of them, which it does not copy. */
  public void bind(WireReader in) {
    boundValues = in.array();
    readValues(in, false);
  }

  /** Forgets the request, so that a pooled instance does not hold on to its body. */
  public void clear() {
    reset(NO_BODY, 0);
  }

  void reset(byte[] requestBody, int requestVersion) {
    body = requestBody;
    boundValues = null;
    version = requestVersion;
    flags = 0;
    valueCount = 0;
    valueNames = List.of();
    pageSize = 0;
    pagingStateLength = NULL;
    keyspace = null;
    if (values.length > KEPT_VALUES) {
      values = new long[INITIAL_VALUES];
    }
  }

  void readParameters(WireReader in) {
    consistency = in.readConsistency();
    flags = version >= 5 ? in.readInt() : in.readByte() & ~KEYSPACE;
    if ((flags & VALUES) != 0) {
      readValues(in, (flags & VALUE_NAMES) != 0);
    }
    if ((flags & PAGE_SIZE) != 0) {
      pageSize = Math.max(0, in.readInt());
    }
    if ((flags & PAGING_STATE) != 0) {
      pagingStateLength = Math.max(NULL, in.readInt());
      pagingStateOffset = in.skip(Math.max(0, pagingStateLength));
    }
    serialConsistency =
        (flags & SERIAL_CONSISTENCY) != 0 ? in.readConsistency() : Consistency.SERIAL;
    if (hasTimestamp()) {
      timestampMicros = in.readLong();
      if (timestampMicros == Long.MIN_VALUE) {
        throw CqlException.protocol(
            "Out of bound timestamp, must be in ["
                + (Long.MIN_VALUE + 1)
                + ", "
                + Long.MAX_VALUE
                + "]");
      }
    }
    if ((flags & KEYSPACE) != 0) {
      readKeyspace(in);
    }
    if (hasNowInSeconds()) {
      nowInSeconds = in.readInt();
    }
  }

  void readKeyspace(WireReader in) {
    keyspace = in.readString();
  }

  /** Reads a counted list of values, after those that are held already. */
  void readValues(WireReader in, boolean named) {
    if (named) {
      valueNames = new ArrayList<>();
    }
    for (int left = in.readShort(); left > 0; left--) {
      if (named) {
        valueNames.add(in.readString());
      }
      int length = in.readInt();
      if (valueCount == values.length) {
        values = Arrays.copyOf(values, 2 * valueCount);
      }
      long offset = in.skip(Math.max(0, length));
      values[valueCount++] =
          offset << Integer.SIZE
              | Integer.toUnsignedLong(length >= NULL ? length : absentLength(length));
    }
  }

  private int absentLength(int length) {
    if (version < 4) {
      return NULL;
    }
    if (length != UNSET) {
      throw CqlException.protocol("Invalid length " + length + " for a value");
    }
    return UNSET;
  }
}
