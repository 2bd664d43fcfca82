package io.millrace.protocol.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.ColumnSpec;
import io.millrace.protocol.wire.WireWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Plain Java values to wire values and back, for code off the hot path.
 *
 * <p>Text is a String, a blob a byte[], numbers and booleans their boxes (or BigInteger and
 * BigDecimal), and the rest UUID, InetAddress, Instant, LocalDate, LocalTime, {@link CqlDuration},
 * List, Set and Map. Tuples, user types and vectors are Lists.
 */
public final class Values {
  private Values() {}

  /** The wire value, with sets and maps in their type's order. */
  public static byte[] encode(CqlType type, Object value) {
    WireWriter out = new WireWriter();
    append(type, value, out);
    if (CanonicalForm.isNeeded(type)) {
      byte[] unsorted = out.toByteArray();
      out.clear();
      CanonicalForm.append(type, unsorted, 0, unsorted.length, out);
    }
    return out.toByteArray();
  }

  /** The wire value for each of the columns. */
  public static byte[][] encodeRow(List<ColumnSpec> columns, List<Object> values) {
    byte[][] row = new byte[columns.size()][];
    Arrays.setAll(row, i -> encode(columns.get(i).type(), values.get(i)));
    return row;
  }

  public static @Nullable Object decode(CqlType type, byte[] bytes) {
    return decode(type, bytes, 0, bytes.length);
  }

  /** The Java value of a valid wire value; null for null, and for an empty value that has none. */
  public static @Nullable Object decode(CqlType type, byte[] bytes, int offset, int length) {
    boolean emptyHasMeaning =
        type == NativeType.TEXT || type == NativeType.ASCII || type == NativeType.BLOB;
    if (length < 0 || (length == 0 && !emptyHasMeaning)) {
      return null;
    }
    return switch (type) {
      case NativeType simple -> decodeNative(simple, bytes, offset, length);
      case ContainerType container -> decodeContainer(container, bytes, offset, length);
    };
  }

  /** Reads a decimal: an [int] scale, then the unscaled value as a varint. */
  public static BigDecimal decimal(byte[] bytes, int offset, int length) {
    return new BigDecimal(
        new BigInteger(bytes, offset + Integer.BYTES, length - Integer.BYTES),
        BigEndian.getInt(bytes, offset));
  }

  static void appendDecimal(BigDecimal value, WireWriter out) {
    out.writeInt(value.scale());
    out.writeRaw(value.unscaledValue().toByteArray());
  }

  private static void append(CqlType type, Object value, WireWriter out) {
    switch (type) {
      case NativeType simple -> appendNative(simple, value, out);
      case ContainerType container -> {
        ElementWriter elements = new ElementWriter(container, out);
        if (value instanceof Map<?, ?> map) {
          map.forEach(
              (key, mapped) -> {
                appendElement(elements, key, out);
                appendElement(elements, mapped, out);
              });
        } else {
          ((Collection<?>) value).forEach(element -> appendElement(elements, element, out));
        }
        elements.finish();
      }
    }
  }

  private static void appendElement(
      ElementWriter elements, @Nullable Object value, WireWriter out) {
    if (value == null) {
      elements.addNull();
    } else {
      append(elements.beginElement(), value, out);
      elements.endElement();
    }
  }

  private static void appendNative(NativeType type, Object value, WireWriter out) {
    switch (type) {
      case ASCII, TEXT -> out.writeRaw(((String) value).getBytes(UTF_8));
      case BLOB -> out.writeRaw((byte[]) value);
      case BOOLEAN -> out.writeByte((Boolean) value ? 1 : 0);
      case TINYINT -> out.writeByte(((Number) value).byteValue());
      case SMALLINT -> out.writeShort(((Number) value).shortValue());
      case INT -> out.writeInt(((Number) value).intValue());
      case BIGINT, COUNTER -> out.writeLong(((Number) value).longValue());
      case FLOAT -> out.writeInt(Float.floatToRawIntBits(((Number) value).floatValue()));
      case DOUBLE -> out.writeLong(Double.doubleToRawLongBits(((Number) value).doubleValue()));
      case VARINT -> out.writeRaw(((BigInteger) value).toByteArray());
      case DECIMAL -> appendDecimal((BigDecimal) value, out);
      case INET -> out.writeRaw(((InetAddress) value).getAddress());
      case TIMESTAMP -> out.writeLong(((Instant) value).toEpochMilli());
      case DATE ->
          out.writeInt(Math.toIntExact(((LocalDate) value).toEpochDay()) ^ Integer.MIN_VALUE);
      case TIME -> out.writeLong(((LocalTime) value).toNanoOfDay());
      case DURATION -> ((CqlDuration) value).write(out);
      case UUID, TIMEUUID -> {
        out.writeLong(((UUID) value).getMostSignificantBits());
        out.writeLong(((UUID) value).getLeastSignificantBits());
      }
    }
  }

  private static Object decodeNative(NativeType type, byte[] bytes, int offset, int length) {
    return switch (type) {
      case ASCII, TEXT -> new String(bytes, offset, length, UTF_8);
      case BLOB -> Arrays.copyOfRange(bytes, offset, offset + length);
      case BOOLEAN -> bytes[offset] != 0;
      case TINYINT -> bytes[offset];
      case SMALLINT -> BigEndian.getShort(bytes, offset);
      case INT -> BigEndian.getInt(bytes, offset);
      case BIGINT, COUNTER -> BigEndian.getLong(bytes, offset);
      case FLOAT -> Float.intBitsToFloat(BigEndian.getInt(bytes, offset));
      case DOUBLE -> Double.longBitsToDouble(BigEndian.getLong(bytes, offset));
      case VARINT -> new BigInteger(bytes, offset, length);
      case DECIMAL -> decimal(bytes, offset, length);
      case INET -> address(Arrays.copyOfRange(bytes, offset, offset + length));
      case TIMESTAMP -> Instant.ofEpochMilli(BigEndian.getLong(bytes, offset));
      case DATE -> LocalDate.ofEpochDay(BigEndian.getInt(bytes, offset) ^ Integer.MIN_VALUE);
      case TIME -> LocalTime.ofNanoOfDay(BigEndian.getLong(bytes, offset));
      case DURATION -> CqlDuration.read(bytes, offset);
      case UUID, TIMEUUID ->
          new UUID(BigEndian.getLong(bytes, offset), BigEndian.getLong(bytes, offset + Long.BYTES));
    };
  }

  private static Object decodeContainer(ContainerType type, byte[] bytes, int offset, int length) {
    List<@Nullable Object> values = new ArrayList<>();
    ElementReader elements = new ElementReader().wrap(type, bytes, offset, length);
    while (elements.next()) {
      values.add(decode(elements.type(), bytes, elements.offset(), elements.length()));
    }
    while (type.hasFields() && values.size() < type.parts().size()) {
      values.add(null);
    }
    if (type instanceof MapType) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int i = 0; i < values.size(); i += 2) {
        map.put(values.get(i), values.get(i + 1));
      }
      return map;
    }
    return type instanceof SetType ? new LinkedHashSet<@Nullable Object>(values) : values;
  }

  private static InetAddress address(byte[] bytes) {
    try {
      return InetAddress.getByAddress(bytes);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("An address has 4 or 16 bytes, not " + bytes.length, e);
    }
  }
}
