package io.millrace.protocol.cql;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Collects the {@code name = value} pairs of one WITH clause. */
final class OptionsParser {
  private final Cursor in;
  private final TermParser terms;
  private final Map<String, String> values = new LinkedHashMap<>();
  private final Map<String, Map<String, String>> maps = new LinkedHashMap<>();

  OptionsParser(Cursor in, TermParser terms) {
    this.in = in;
    this.terms = terms;
  }

  /** Reads a whole clause that holds nothing but pairs. */
  Options clause() {
    in.expect(Token.WITH);
    do {
      option();
    } while (in.accept(Token.AND));
    return options();
  }

  /** Reads one pair. */
  void option() {
    int position = in.position();
    String name = in.name("an option name");
    if (values.containsKey(name) || maps.containsKey(name)) {
      throw in.errorAt(position, "Multiple definitions for property '" + name + "'");
    }
    in.expect(Token.EQUAL);
    if (in.accept(Token.OPEN_BRACE)) {
      maps.put(name, map(name));
    } else if (in.token().isKeyword() && in.token().isName()) {
      values.put(name, in.spelling());
      in.advance();
    } else {
      values.put(name, constant(name));
    }
  }

  /** Returns the pairs read so far. */
  Options options() {
    return new Options(Collections.unmodifiableMap(values), Collections.unmodifiableMap(maps));
  }

  private Map<String, String> map(String name) {
    Map<String, String> map = new LinkedHashMap<>();
    if (!in.at(Token.CLOSE_BRACE)) {
      do {
        int position = in.position();
        String key = constant(name);
        in.expect(Token.COLON);
        if (map.put(key, constant(key)) != null) {
          throw in.errorAt(position, "Multiple definition for property " + key);
        }
      } while (in.accept(Token.COMMA));
    }
    in.endList(Token.CLOSE_BRACE);
    return Collections.unmodifiableMap(map);
  }

  private String constant(String option) {
    if (in.token().literalKind() == null) {
      String hint = terms.atMarker() ? " (bind variables are not supported in DDL queries)" : "";
      throw in.expected("a constant for " + option + hint);
    }
    return terms.constant().text();
  }
}
