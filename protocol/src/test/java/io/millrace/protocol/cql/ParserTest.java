package io.millrace.protocol.cql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.protocol.CqlException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParserTest {
  private final Parser parser = new Parser();

  @Test
  void examplesGiveTheirOutcomes() throws IOException {
    List<String> failures = new ArrayList<>();
    for (Example example : Example.all()) {
      String outcome = outcome(example.statement());
      if (!outcome.equals(example.outcome())) {
        failures.add(example + " gave " + outcome);
      }
    }
    assertThat(failures).isEmpty();
  }

  @Test
  void markersAreListedInOrderOfAppearance() {
    assertThat(parser.parse("UPDATE t USING TTL :A SET m[?] = :\"B\" WHERE k = :a").markers())
        .containsExactly(
            new Term.Marker(0, "a"),
            new Term.Marker(1, null),
            new Term.Marker(2, "B"),
            new Term.Marker(3, "a"));
  }

  @Test
  void constantsPointIntoTheSourceUnlessEscaped() {
    byte[] source = "INSERT INTO t (a, b, c) VALUES (0xff, 'é', 'it''s')".getBytes(UTF_8);
    var insert = (Modification.Insert) parser.parse(source, 0, source.length).statement();
    List<Term.Constant> values = insert.values().stream().map(Term.Constant.class::cast).toList();
    assertThat(values).extracting(Term.Constant::text).containsExactly("0xff", "é", "it's");
    assertThat(values.get(0).bytes()).isSameAs(source);
    assertThat(values.get(1).bytes()).isSameAs(source);
  }

  @Test
  void aKnownNameIsNotMadeAgain() {
    for (String name : List.of("Short", "a_name_too_long_for_an_exact_key", "\"Quoted\"")) {
      assertThat(keyspaceOf(name)).isSameAs(keyspaceOf(name));
    }
  }

  @Test
  void namesSurviveEvictionFromTheCache() {
    for (int i = 0; i < 40_000; i++) {
      String name = (i % 3 == 0 ? "Name_longer_than_twelve" : "N") + i % 10_000;
      assertThat(keyspaceOf(name)).isEqualTo(name.toLowerCase(Locale.ROOT));
      assertThat(keyspaceOf('"' + name + '"')).isEqualTo(name);
    }
  }

  @Test
  void longNamesWithEqualKeysStayApart() {
    // The radix is even, so the first characters of a long word shift out of its key.
    String tail = "x".repeat(63);
    assertThat(keyspaceOf("a" + tail)).isEqualTo("a" + tail);
    assertThat(keyspaceOf("c" + tail)).isEqualTo("c" + tail);
  }

  @Test
  void writtenNamesAndTypesReadBack() {
    List<String> names = new ArrayList<>(List.of("a", "A", "a b", "\"", "é", "1a", "_a", "byte"));
    for (Token token : Token.values()) {
      names.add(token.name().toLowerCase(Locale.ROOT));
    }
    for (String name : names) {
      assertThat(keyspaceOf(CqlText.identifier(name))).isEqualTo(name);
      TypeName type = new TypeName.SetOf(new TypeName.User(new QualifiedName(name, name)));
      assertThat(TypeNames.parse(type.toString())).isEqualTo(type);
    }
    assertThat(CqlText.identifier("key")).isEqualTo("key");
  }

  @Test
  void aBlobEndsAtItsFirstOtherByte() {
    for (int length = 0; length < 20; length++) {
      for (int value = 0; value < 256; value++) {
        byte[] source = "09afAF".repeat(5).getBytes(UTF_8);
        source[length] = (byte) value;
        assertThat(Scan.hexDigits(source, 0, 20))
            .isEqualTo(HexFormat.isHexDigit(value) ? 20 : length);
      }
    }
  }

  @Test
  void invalidUtf8IsRefusedWhereverItStands() {
    for (String text : List.of("USE #", "USE \"#\"", "USE '#'", "USE $$#$$", "--#", "/*#*/")) {
      for (int bad : new int[] {0x80, 0xC3, 0xFF}) {
        byte[] source = text.getBytes(UTF_8);
        source[text.indexOf('#')] = (byte) bad;
        assertThatThrownBy(() -> parser.parse(source, 0, source.length))
            .isInstanceOf(CqlException.class)
            .hasMessage("line 1:%d the statement is not valid UTF-8", text.indexOf('#'));
      }
    }
  }

  @Test
  void emptyTextAndWindowsLineEndsAreHandled() {
    assertThat(outcome("")).startsWith("SYNTAX_ERROR: line 1:0 found the end of the statement");
    assertThat(outcome("-- note\r\nUSE\r\n\t1")).startsWith("SYNTAX_ERROR: line 3:1 found '1'");
  }

  @Test
  void everyKindOfNestingIsLimited() {
    List<IntFunction<String>> shapes =
        List.of(
            n -> "[".repeat(n) + "1" + "]".repeat(n),
            n -> "(".repeat(n) + "a" + ")".repeat(n),
            n -> "{1:".repeat(n) + "1" + "}".repeat(n),
            n -> "f(".repeat(n) + ")".repeat(n),
            n -> "cast(".repeat(n) + "a" + " AS int)".repeat(n),
            n -> "- ".repeat(n) + "a",
            n -> "(int)".repeat(n) + "1",
            n -> "(" + "list<".repeat(n) + "int" + ">".repeat(n) + ")?",
            n -> "a" + " + 1".repeat(n),
            n -> "a" + " * 1".repeat(n),
            n -> "a" + ".b".repeat(n),
            n -> "ttl(a" + "[1]".repeat(n) + ")");
    for (IntFunction<String> shape : shapes) {
      assertThat(
              parser.parse("SELECT " + shape.apply(Parser.MAX_DEPTH - 3) + " FROM t").statement())
          .isInstanceOf(Statement.Select.class);
      for (int levels : new int[] {Parser.MAX_DEPTH + 1, 100_000}) {
        assertThat(outcome("SELECT " + shape.apply(levels) + " FROM t"))
            .contains("limit of 200 levels");
      }
    }
  }

  @Test
  void chainsInsideChainsAddUp() {
    String chain = " + 1".repeat(Parser.MAX_DEPTH / 2);
    assertThat(outcome("SELECT (a" + chain + ")" + chain + " FROM t")).contains("limit of 200");
    assertThat(outcome("SELECT f(a" + chain + ", a" + chain + ") FROM t")).startsWith("Select");
  }

  @Test
  void wideStatementsHaveNoLimit() {
    int count = 100_000;
    List<String> assignments = IntStream.range(0, count).mapToObj(i -> "c" + i + "=1").toList();
    String text =
        "UPDATE t SET %s WHERE %s k = 1 %s"
            .formatted(String.join(",", assignments), "(".repeat(count), ")".repeat(count));
    assertThat(((Modification.Update) parser.parse(text).statement()).assignments()).hasSize(count);
  }

  @Test
  void markersAreLimited() {
    String most = "SELECT " + String.join(",", Collections.nCopies(Parser.MAX_MARKERS, "?"));
    assertThat(parser.parse(most + " FROM t").markers()).hasSize(Parser.MAX_MARKERS);
    assertThat(outcome(most + ",? FROM t")).contains("at most 65535");
  }

  private String keyspaceOf(String name) {
    return ((Statement.Use) parser.parse("USE " + name).statement()).keyspace();
  }

  private String outcome(String text) {
    return Trees.outcome(() -> parser.parse(text));
  }
}
