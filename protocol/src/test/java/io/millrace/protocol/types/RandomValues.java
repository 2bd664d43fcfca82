package io.millrace.protocol.types;

import io.millrace.protocol.wire.WireWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;

/** Seeded types and valid values, drawn from small alphabets so that ties and edges are common. */
public final class RandomValues {
  private static final byte[] EDGES = {0, 0, 1, 2, 0x7F, (byte) 0x80, (byte) 0xFE, -1, -1};
  private static final double[] REALS = {
    0.0, -0.0, 1, -1, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };
  private static final int[] CHARACTERS = {0, 1, 2, 'a', 0x7F, 0xE9, 0xFFFD, 0x1F600};

  private final Random random;

  public RandomValues(long seed) {
    random = new Random(seed);
  }

  public CqlType type(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(7)) {
      case 0 -> List.of(NativeType.values()).get(random.nextInt(NativeType.values().length));
      case 1 -> new ListType(type(depth - 1), true);
      case 2 -> new SetType(type(depth - 1), true);
      case 3 -> new MapType(type(depth - 1), type(depth - 1), true);
      case 4 ->
          new TupleType(
              IntStream.range(0, 1 + random.nextInt(3)).mapToObj(i -> type(depth - 1)).toList());
      case 5 ->
          new UserType(
              "ks", "pair", List.of("a", "b"), List.of(type(depth - 1), type(depth - 1)), true);
      default -> new VectorType(type(depth - 1), 1 + random.nextInt(3));
    };
  }

  public byte[] value(CqlType type) {
    boolean canBeEmpty =
        type instanceof NativeType simple
            && switch (simple) {
              case TINYINT, SMALLINT, DATE, TIME, DURATION -> false;
              default -> true;
            };
    return canBeEmpty && random.nextInt(12) == 0 ? new byte[0] : filled(type);
  }

  private byte[] filled(CqlType type) {
    return type instanceof ContainerType container
        ? container(container)
        : simple((NativeType) type);
  }

  private byte[] container(ContainerType type) {
    int count =
        switch (type) {
          case VectorType vector -> vector.dimension();
          case MapType _ -> 2 * random.nextInt(3);
          default -> type.hasFields() ? type.parts().size() : random.nextInt(4);
        };
    WireWriter out = new WireWriter();
    ElementWriter elements = new ElementWriter(type, out);
    for (int i = 0; i < count; i++) {
      if (type.hasFields() && random.nextInt(3) == 0) {
        elements.addNull();
      } else {
        byte[] element =
            type instanceof VectorType ? filled(type.elementType(i)) : value(type.elementType(i));
        elements.add(element, 0, element.length);
      }
    }
    elements.finish();
    return out.toByteArray();
  }

  private byte[] simple(NativeType type) {
    return switch (type) {
      case ASCII -> Values.encode(type, text(5));
      case TEXT -> Values.encode(type, text(CHARACTERS.length));
      case BLOB -> bytes(1 + random.nextInt(4));
      case BOOLEAN -> Values.encode(type, random.nextBoolean());
      case INET -> bytes(random.nextBoolean() ? 4 : 16);
      case VARINT ->
          bytes(random.nextInt(8) == 0 ? 253 + random.nextInt(5) : 1 + random.nextInt(3));
      case DECIMAL -> Values.encode(type, decimal());
      case DURATION ->
          Values.encode(
              type,
              new CqlDuration(
                  random.nextInt(3),
                  random.nextInt(200),
                  random.nextLong() >>> random.nextInt(1, 64)));
      case FLOAT, DOUBLE ->
          random.nextBoolean()
              ? bytes(type.width())
              : Values.encode(type, REALS[random.nextInt(REALS.length)]);
      case UUID, TIMEUUID ->
          uuid(type == NativeType.TIMEUUID || random.nextBoolean() ? 1 : random.nextInt(16));
      default -> bytes(type.width());
    };
  }

  private BigDecimal decimal() {
    BigInteger digits =
        BigInteger.valueOf(random.nextInt(-12, 13)).multiply(BigInteger.TEN.pow(random.nextInt(3)));
    int scale =
        switch (random.nextInt(10)) {
          case 0 -> Integer.MIN_VALUE;
          case 1 -> Integer.MAX_VALUE;
          default -> random.nextInt(-2, 4);
        };
    return new BigDecimal(random.nextInt(4) == 0 ? new BigInteger(bytes(12)) : digits, scale);
  }

  private byte[] uuid(int version) {
    byte[] bytes = bytes(16);
    if (random.nextBoolean()) {
      System.arraycopy(new byte[8], 0, bytes, 0, 8);
    }
    bytes[6] = (byte) ((version << 4) | (bytes[6] & 0xF));
    return bytes;
  }

  private String text(int alphabet) {
    int[] points =
        random.ints(1 + random.nextInt(3), 0, alphabet).map(i -> CHARACTERS[i]).toArray();
    return new String(points, 0, points.length);
  }

  byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] =
          random.nextInt(5) == 0 ? (byte) random.nextInt() : EDGES[random.nextInt(EDGES.length)];
    }
    return bytes;
  }
}
