package io.millrace.protocol.types;

import static io.millrace.protocol.types.NativeType.FLOAT;
import static io.millrace.protocol.types.NativeType.INT;
import static io.millrace.protocol.types.NativeType.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.data.CqlVector;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.Utf8;
import io.millrace.protocol.wire.WireWriter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CqlTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          INT      | -2147483648 -1 0 255 2147483647
          DOUBLE   | -Infinity -1 -0.0 0.0 4.9e-324 Infinity NaN
          VARINT   | -99999999999999999999 -129 -128 0 127 128 99999999999999999999
          DECIMAL  | -1e10 -1.01 -1 0 0.001 1 1.01 10
          TEXT     | A a aa b é ｡ 😀
          INET     | :: 0.0.0.1 127.0.0.1 8000:: 200.0.0.1
          DATE     | 0 1969-12-31 1970-01-01 4294967295
          TIMEUUID | ffffffff-0000-1000-0000-000000000000 00000000-0001-1000-8000-000000000000 00000000-0001-1000-0080-000000000000 00000000-0001-1000-007f-000000000000
          UUID     | ffffffff-0000-1000-0000-000000000000 00000000-0001-1000-0000-000000000000 00000000-0001-1000-8000-000000000000 00000000-0000-4000-0000-000000000000 80000000-0000-4000-0000-000000000000
          """)
  void valuesAscend(NativeType type, String constants) {
    byte[] previous = {};
    for (String constant : constants.split(" ")) {
      byte[] value = Literals.parse(type, constant);
      assertThat(type.compare(previous, value)).as(constant).isNegative();
      previous = value;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "INT,000000",
    "BIGINT,00",
    "BOOLEAN,0000",
    "SMALLINT,''",
    "TINYINT,''",
    "DATE,''",
    "TIME,''",
    "ASCII,6180",
    "TEXT,c0af",
    "TEXT,eda080",
    "INET,0000000000",
    "DECIMAL,000000",
    "DURATION,0000",
    "DURATION,020100",
    "DURATION,0000c0",
    "TIMEUUID,00000000000040000000000000000000"
  })
  void malformedValuesAreInvalid(NativeType type, String hex) {
    assertInvalid(type, hex);
  }

  @Test
  void malformedContainersAreInvalid() {
    for (String hex :
        List.of(
            "", "7fffffff", "ffffffff", "00000001ffffffff", "0000000000", "000000010000000100")) {
      assertInvalid(new ListType(INT, true), hex);
    }
    assertInvalid(new TupleType(List.of(INT)), "ffffffffffffffff");
    assertInvalid(new VectorType(FLOAT, 2), "00000000");
    assertInvalid(new VectorType(TEXT, 1), "ffffffffffffffffff");
  }

  @Property(tries = 500, seed = "2")
  void damagedValuesAreInvalidOrUsable(@ForAll long seed) {
    RandomValues random = new RandomValues(seed);
    CqlType type = random.type(2);
    byte[] whole = random.value(type);
    Random damage = new Random(seed);
    byte[] value = Arrays.copyOf(whole, Math.max(1, whole.length + damage.nextInt(-1, 2)));
    value[damage.nextInt(value.length)] = random.bytes(1)[0];
    Throwable refusal = catchThrowable(() -> type.validate(value, 0, value.length));
    if (refusal == null) {
      WireWriter form = new WireWriter();
      ComparableForm.append(type, false, value, 0, value.length, form);
      assertThat(ComparableForm.skip(type, false, form.array(), 0)).isEqualTo(form.length());
    } else {
      assertThat(refusal).isInstanceOf(CqlException.class);
    }
  }

  @Test
  void utf8IsCheckedAsTheJdkDecodesIt() {
    int[] alphabet = {
      0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xE0, 0xED, 0xEE, 0xF0, 0xF4, 0xF5
    };
    Random random = new Random(3);
    for (int i = 0; i < 30_000; i++) {
      byte[] bytes = "0123456789abcdef".substring(random.nextInt(13)).getBytes(UTF_8);
      for (int at = bytes.length - 1 - random.nextInt(4); at < bytes.length; at++) {
        bytes[at] = (byte) alphabet[random.nextInt(alphabet.length)];
      }
      assertThat(Utf8.isValid(bytes, 0, bytes.length))
          .isEqualTo(Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes));
    }
  }

  @Test
  void namesAreThoseOfTheSchemaTables() {
    CqlType user = new UserType("ks", "Home", List.of("a"), List.of(INT), true);
    assertThat(new MapType(TEXT, user, false).cqlName()).isEqualTo("map<text, frozen<\"Home\">>");
    assertThat(new ListType(new SetType(INT, false), false).freeze().cqlName())
        .isEqualTo("frozen<list<frozen<set<int>>>>");
    assertThat(new TupleType(List.of(INT, new VectorType(FLOAT, 3))).cqlName())
        .isEqualTo("frozen<tuple<int, vector<float, 3>>>");
  }

  @Test
  void setsAndMapsAreSortedAtEveryDepth() {
    CqlType type = new MapType(TEXT, new SetType(INT, true), true);
    Map<?, ?> decoded =
        (Map<?, ?>)
            Values.decode(
                type, Values.encode(type, Map.of("b", List.of(2, -1, 2), "a", List.of())));
    assertThat(decoded).hasToString("{a=[], b=[-1, 2]}");
  }

  @Test
  void valuesAreEncodedAsTheDriverEncodesThem() {
    List<String> texts = List.of("a", "x".repeat(300));
    assertThat(ByteBuffer.wrap(Values.encode(new VectorType(TEXT, 2), texts)))
        .isEqualTo(
            TypeCodecs.vectorOf(2, TypeCodecs.TEXT)
                .encode(CqlVector.newInstance(texts), ProtocolVersion.V5));
    for (int shift = 0; shift < 64; shift++) {
      long nanoseconds = Long.MIN_VALUE >> shift;
      byte[] value = Values.encode(NativeType.DURATION, new CqlDuration(-1, -200, nanoseconds));
      assertThat(
              TypeCodecs.DURATION
                  .decode(ByteBuffer.wrap(value), ProtocolVersion.V5)
                  .getNanoseconds())
          .isEqualTo(nanoseconds);
      assertThat(CqlDuration.read(value, 0)).isEqualTo(new CqlDuration(-1, -200, nanoseconds));
    }
  }

  private static void assertInvalid(CqlType type, String hex) {
    byte[] bytes = HexFormat.of().parseHex(hex);
    assertThatThrownBy(() -> type.validate(bytes, 0, bytes.length))
        .as(hex)
        .isInstanceOf(CqlException.class);
  }
}
