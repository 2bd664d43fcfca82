package io.millrace.protocol.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.cql.TypeName;
import io.millrace.protocol.cql.TypeNames;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.RandomValues;
import io.millrace.protocol.types.SetType;
import io.millrace.protocol.types.TupleType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.types.Values;
import io.millrace.protocol.types.VectorType;
import io.millrace.protocol.wire.WireWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
  private static final UserType USER =
      new UserType(
          "ks",
          "u",
          List.of("a", "B c", "l"),
          List.of(NativeType.INT, NativeType.TEXT, new ListType(NativeType.INT, true)),
          true);
  private static final JsonColumns COLUMNS =
      new JsonColumns(List.of("k", "Foo"), List.of(NativeType.INT, NativeType.TEXT));

  @ParameterizedTest
  @CsvFileSource(
      resources = {"values.txt", "differences.txt"},
      delimiter = '|',
      quoteCharacter = '`')
  void textIsReadAndWrittenBack(String typeName, String json, String expected) {
    CqlType type = type(TypeNames.parse(typeName));
    if (expected.equals("refused")) {
      assertThatThrownBy(() -> read(type, json)).isInstanceOf(CqlException.class);
    } else {
      assertThat(write(type, read(type, json))).isEqualTo(expected);
    }
  }

  @Test
  void anyValueWritesWellFormedJsonAndWhatReadsBackIsValid() throws IOException {
    RandomValues random = new RandomValues(1);
    int unchanged = 0;
    int rounds = 3_000;
    for (int round = 0; round < rounds; round++) {
      CqlType type = random.type(round % 4);
      String json = write(type, random.value(type));
      try (var parser = new com.fasterxml.jackson.core.JsonFactory().createParser(json)) {
        parser.nextToken();
        assertThat(parser.skipChildren().nextToken()).as(json).isNull();
      }
      byte[] value;
      try {
        value = read(type, json);
      } catch (CqlException _) {
        // JSON has no NaN, some types no empty text, and a time outside the day no spelling.
        assertThat(
                type.contains(NativeType.TIME)
                    || json.contains("null")
                    || json.contains("\"\"")
                    || json.contains("\\\"\\"))
            .as(json)
            .isTrue();
        continue;
      }
      if (value != null) {
        type.validate(value, 0, value.length);
        unchanged += write(type, value).equals(json) ? 1 : 0;
      }
    }
    assertThat(unchanged).isGreaterThan(rounds / 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"K": 1, "\\"Foo\\"": "x"}  | 1 "x"
          {"\\"k\\"": null}           | null absent
          {"k": 1, "k": 2}            | 2 absent
          {"foo": "x"}                | JSON values map contains unrecognized column: foo
          {"\\"": 1}                  | JSON values map contains unrecognized column: "
          {"k": "x"}                  | Error decoding JSON value for k: Unable to make int from 'x'
          null                        | Got null for INSERT JSON values
          [1]                         | Could not decode JSON string as a map
          {"k": 1                     | Could not decode JSON string as a map
          """)
  void rowsFollowTheRulesOfCase(String json, String expected) {
    assertThat(row(json)).startsWith(expected);
  }

  @Test
  void deepTextIsRefusedWithoutRecursion() {
    assertThatThrownBy(() -> read(new ListType(NativeType.INT, true), "[".repeat(1_000_000)))
        .hasMessage("Expected a value of type int, but got an array");
  }

  @Test
  void keysInsideKeysCannotGrowWithoutLimit() {
    CqlType type = NativeType.TEXT;
    Object value = "a";
    for (int level = 0; level < 30; level++) {
      type = new MapType(type, NativeType.INT, true);
      value = Map.of(value, 1);
    }
    CqlType nested = type;
    byte[] bytes = Values.encode(type, value);
    assertThatThrownBy(() -> write(nested, bytes)).hasMessageContaining("limit of 1048576 bytes");
  }

  @Test
  void largeMapsAreRead() {
    String json =
        IntStream.range(0, 100_000)
            .mapToObj(i -> "\"" + i + "\": " + i)
            .collect(Collectors.joining(", ", "{", "}"));
    MapType type = new MapType(NativeType.INT, NativeType.INT, true);
    assertThat(write(type, read(type, json))).isEqualTo(json);
  }

  private static String row(String json) {
    byte[] text = json.getBytes(UTF_8);
    WireWriter values = new WireWriter();
    int[] spans = new int[4];
    try {
      JsonReader.readRow(COLUMNS, text, 0, text.length, values, spans);
    } catch (CqlException e) {
      return e.getMessage();
    }
    StringJoiner row = new StringJoiner(" ");
    for (int i = 0; i < COLUMNS.size(); i++) {
      int length = spans[2 * i + 1];
      row.add(
          length == JsonReader.ABSENT
              ? "absent"
              : write(COLUMNS.type(i), values.array(), spans[2 * i], length));
    }
    return row.toString();
  }

  private static byte[] read(CqlType type, String json) {
    byte[] text = ("#" + json + "#").getBytes(UTF_8);
    WireWriter out = new WireWriter();
    out.writeByte(0);
    return JsonReader.append(type, text, 1, text.length - 2, out)
        ? Arrays.copyOfRange(out.array(), 1, out.length())
        : null;
  }

  private static String write(CqlType type, byte[] value) {
    return write(type, value, 0, value == null ? -1 : value.length);
  }

  private static String write(CqlType type, byte[] bytes, int offset, int length) {
    WireWriter out = new WireWriter();
    JsonWriter.append(type, bytes, offset, length, out);
    return new String(out.toByteArray(), UTF_8);
  }

  private static CqlType type(TypeName name) {
    return switch (name) {
      case TypeName.Native simple -> NativeType.named(simple.name());
      case TypeName.ListOf list -> new ListType(type(list.element()), true);
      case TypeName.SetOf set -> new SetType(type(set.element()), true);
      case TypeName.MapOf map -> new MapType(type(map.key()), type(map.value()), true);
      case TypeName.TupleOf tuple ->
          new TupleType(tuple.elements().stream().map(JsonTest::type).toList());
      case TypeName.VectorOf vector -> new VectorType(type(vector.element()), vector.dimensions());
      case TypeName.Frozen frozen -> type(frozen.type());
      default -> USER;
    };
  }
}
