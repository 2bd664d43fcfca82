package io.millrace.protocol.cql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT a, "B" FROM t WHERE k = 'it''s' /* 5 */ LIMIT 5 | SELECT a, "B" FROM t WHERE k = ? LIMIT ?
          [-1.5e3, 0xff, true, 1h, -NaN, $$a$$, :b, null] -- note | [?, ?, ?, ?, ?, ?, :b, null]
          k = 550e8400-e29b-41d4-a716-446655440000 | k = ?
          UPDATE user SET password = 'a' WHERE role = 'b | UPDATE user SET password = ? WHERE role = ?
          CREATE ROLE IF NOT EXISTS 'Ann' WITH PASSWORD='a' AND LOGIN = true | CREATE ROLE IF NOT EXISTS 'Ann' WITH PASSWORD=? AND LOGIN = true
          ALTER USER ann WITH PASSWORD password | ALTER USER ann WITH PASSWORD ?
          """)
  void constantsAndCommentsAreLeftOut(String text, String shown) {
    assertThat(withoutLiterals(text)).isEqualTo(shown);
  }

  @Test
  void otherStatementsCanKeepTheirLiterals() {
    String text = "UPDATE t SET v = 'a' WHERE k = 1";
    assertThat(withoutPasswords(text)).isEqualTo(text);
  }

  /** Each statement is also tried with each of its other words and quotes missing. */
  @Test
  void noMistakeShowsAPassword() {
    for (String password :
        List.of("'hunter2'", "hunter2", "\"hunter2\"", "'a'hunter2'", "$$hunter2$$", "'hunter2")) {
      for (String start :
          List.of("CREATE ROLE ann WITH PASSWORD =", "ALTER USER ann WITH HASHED PASSWORD")) {
        List<String> words = List.of(start.split(" "));
        for (int missing = 0; missing <= words.size(); missing++) {
          List<String> kept = new ArrayList<>(words);
          kept.add("");
          kept.remove(missing);
          String text = String.join(" ", kept) + " " + password;
          String outcome = Trees.outcome(() -> new Parser().parse(text));
          assertThat(List.of(withoutLiterals(text), withoutPasswords(text), outcome))
              .as(text)
              .noneMatch(shown -> shown.contains("hunter2"));
        }
      }
    }
  }

  private static String withoutLiterals(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return Redaction.withoutLiterals(bytes, 0, bytes.length);
  }

  private static String withoutPasswords(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return Redaction.withoutPasswords(bytes, 0, bytes.length);
  }
}
