package io.millrace.replica.index;

import io.millrace.catalog.Column;
import io.millrace.catalog.Index;
import io.millrace.catalog.IndexOptions;
import io.millrace.catalog.Table;
import io.millrace.protocol.types.ComparableForm;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.Murmur3;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.replica.index.lucene.Words;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What an index makes of its column's values. Immutable; any thread may call. */
public final class Shape {
  /** A longer term is cut, and ends in a hash. */
  private static final int MAX_TERM_BYTES = 128;

  /** What an index can answer. */
  public enum Kind {
    EQUALITY,
    /** Equality and ranges. */
    ORDER,
    WORDS,
    NEARNESS
  }

  private final Table table;
  private final Index index;
  private final Column column;
  private final IndexOptions options;
  private final CqlType type;
  private final Kind kind;
  private final @Nullable Words words;

  public Shape(Table table, Index index) {
    this.table = table;
    this.index = index;
    column = index.columnOf(table);
    options = IndexOptions.of(index.options());
    type = index.target().typeWithin(column.type());
    words = options.analyzer() == null ? null : new Words(options.analyzer());
    if (words != null) {
      kind = Kind.WORDS;
    } else if (index.isPlain() || index.target() != Index.Target.SIMPLE) {
      kind = Kind.EQUALITY;
    } else {
      kind =
          IndexOptions.isVector(type)
              ? Kind.NEARNESS
              : hasRanges(type) ? Kind.ORDER : Kind.EQUALITY;
    }
  }

  private static boolean hasRanges(CqlType type) {
    return type instanceof NativeType simple
        && switch (simple) {
          case ASCII, TEXT, BLOB, BOOLEAN, UUID -> false;
          default -> true;
        };
  }

  public Table table() {
    return table;
  }

  public Index index() {
    return index;
  }

  public Column column() {
    return column;
  }

  public IndexOptions options() {
    return options;
  }

  /** Of what is indexed. That of a map's entry is the tuple of its key and its value. */
  public CqlType type() {
    return type;
  }

  public Kind kind() {
    return kind;
  }

  /** Whether its keys are those of partitions, not of rows. */
  public boolean namesPartitions() {
    return column.isPartitionKey() || column.isStatic();
  }

  /** The terms that stand for a value. Two values are equal only if their terms are. */
  public List<byte[]> terms(byte[] value) {
    if (words != null) {
      return words.of(text(value)).stream()
          .map(word -> word.getBytes(StandardCharsets.UTF_8))
          .toList();
    }
    if (kind == Kind.ORDER) {
      byte[] rank = termOf(rank(value));
      return List.of(hasDistinctRanks() ? rank : Keys.join(rank, cut(form(value))));
    }
    return List.of(
        cut(form(options.foldsText() ? fold(value).getBytes(StandardCharsets.UTF_8) : value)));
  }

  /** What the terms of the values of a rank start with, in an index that serves ranges. */
  public static byte[] termOf(long rank) {
    return Keys.sortable(rank);
  }

  private static byte[] cut(WireWriter form) {
    if (form.length() > MAX_TERM_BYTES) {
      long hash = Murmur3.token(form.array(), 0, form.length());
      form.truncate(MAX_TERM_BYTES);
      form.writeLong(hash);
    }
    return form.toByteArray();
  }

  /** Whether a rank says all that the index needs of a value. Only the empty value shares one. */
  public boolean hasDistinctRanks() {
    return kind == Kind.ORDER
        && type != NativeType.VARINT
        && type != NativeType.DECIMAL
        && type != NativeType.INET
        && type != NativeType.TIMEUUID;
  }

  /** The exact test of a stored text, for an index that splits or folds text. */
  public Predicate<byte[]> matcher(byte[] wanted) {
    Words splitter = words;
    if (splitter == null) {
      String folded = fold(wanted);
      return value -> fold(value).equals(folded);
    }
    Set<String> all = splitter.of(text(wanted));
    return value -> !all.isEmpty() && splitter.of(text(value)).containsAll(all);
  }

  private String fold(byte[] value) {
    String text = text(value);
    text = options.caseSensitive() ? text : text.toLowerCase(Locale.ROOT);
    text = options.normalize() ? Normalizer.normalize(text, Normalizer.Form.NFC) : text;
    return options.ascii() ? Words.toAscii(text) : text;
  }

  private static String text(byte[] value) {
    return new String(value, StandardCharsets.UTF_8);
  }

  /** A number that never falls as the value rises: the first bytes of its form that can differ. */
  public long rank(byte[] value) {
    WireWriter form = form(value);
    form.writeLong(0);
    boolean number = type == NativeType.VARINT || type == NativeType.DECIMAL;
    return BigEndian.getLong(form.array(), number ? 0 : 1) ^ Long.MIN_VALUE;
  }

  /** The nearest rank that a value beyond this one can have. */
  public long rankBeyond(byte[] value, boolean above) {
    long rank = rank(value);
    boolean shared = rank == Long.MIN_VALUE || rank == Long.MAX_VALUE || !hasDistinctRanks();
    return shared ? rank : above ? rank + 1 : rank - 1;
  }

  private WireWriter form(byte[] value) {
    WireWriter form = new WireWriter(value.length + 16);
    ComparableForm.append(type, false, value, 0, value.length, form);
    return form;
  }
}
