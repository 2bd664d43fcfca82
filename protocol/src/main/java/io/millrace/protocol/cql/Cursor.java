package io.millrace.protocol.cql;

import io.millrace.protocol.CqlException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps that every part of the grammar takes over tokens: testing, skipping, reading names. */
final class Cursor extends Lexer {
  Cursor(int maxTokens) {
    super(maxTokens);
  }

  boolean at(Token wanted) {
    return token() == wanted;
  }

  /** Skips the current token if it is the one wanted. */
  boolean accept(Token wanted) {
    if (token() != wanted) {
      return false;
    }
    advance();
    return true;
  }

  /** Skips two tokens if both are as wanted; for phrases whose first word could also be a name. */
  boolean accept(Token first, Token second) {
    if (token() != first || next() != second) {
      return false;
    }
    advance();
    advance();
    return true;
  }

  /** Skips a phrase if its first word is here, in which case the rest must follow. */
  boolean acceptPhrase(Token first, Token second) {
    if (!accept(first)) {
      return false;
    }
    expect(second);
    return true;
  }

  void expect(Token wanted) {
    if (!accept(wanted)) {
      throw expected(wanted.description());
    }
  }

  /** Skips the token that closes a list, where a comma would have done as well. */
  void endList(Token close) {
    if (!accept(close)) {
      throw expected("',' or " + close.description());
    }
  }

  /** Returns the token after the current one. */
  Token next() {
    int position = position();
    advance();
    Token next = token();
    rewind(position);
    return next;
  }

  boolean acceptIfExists() {
    return acceptPhrase(Token.IF, Token.EXISTS);
  }

  boolean acceptIfNotExists() {
    if (!acceptPhrase(Token.IF, Token.NOT)) {
      return false;
    }
    expect(Token.EXISTS);
    return true;
  }

  /** Reads a name; {@code what} is for the error, as in "a table name". */
  String name(String what) {
    if (!token().isName()) {
      throw expectedName(what);
    }
    return takeWord();
  }

  /** Reads {@code a} or {@code (a, b)}. */
  List<String> oneOrSeveralNames(String what) {
    if (!accept(Token.OPEN_PARENTHESIS)) {
      return List.of(name(what));
    }
    List<String> names = new ArrayList<>();
    do {
      names.add(name(what));
    } while (accept(Token.COMMA));
    endList(Token.CLOSE_PARENTHESIS);
    return List.copyOf(names);
  }

  /** Reads the name of an existing column, which in a compact table can be empty. */
  String column() {
    return at(Token.EMPTY_QUOTED_NAME) ? takeWord() : name("a column name");
  }

  boolean atColumn() {
    return token().isName() || at(Token.EMPTY_QUOTED_NAME);
  }

  String field() {
    return name("a field name");
  }

  String keyspace() {
    return name("a keyspace name");
  }

  /** Reads {@code keyspace.}, or returns null if that is not here. */
  @Nullable String optionalKeyspace() {
    if (!token().isName() || next() != Token.DOT) {
      return null;
    }
    String keyspace = takeWord();
    advance();
    return keyspace;
  }

  QualifiedName table() {
    return qualifiedName("a table name");
  }

  QualifiedName qualifiedName(String what) {
    String first = name(what);
    return accept(Token.DOT)
        ? new QualifiedName(first, name(what))
        : new QualifiedName(null, first);
  }

  /** Skips a word of any kind, and returns the name that it gives. */
  String takeWord() {
    String word = word();
    advance();
    return word;
  }

  /** Skips an integer constant that fits in so many bits, sign included, and returns its value. */
  long integer(int bits) {
    String digits = at(Token.INTEGER_CONSTANT) ? spelling() : "";
    // The length is tested first because BigInteger takes quadratic time.
    if (digits.isEmpty() || digits.length() > bits || new BigInteger(digits).bitLength() >= bits) {
      throw expected("a " + bits + "-bit integer");
    }
    advance();
    return Long.parseLong(digits);
  }

  /** The two special cases start with Cassandra's words, which clients are known to match. */
  CqlException expectedName(String what) {
    if (at(Token.QUESTION_MARK)) {
      String kind = what.substring(what.indexOf(' ') + 1);
      return errorAt(position(), "Bind variables cannot be used for " + kind + "s");
    }
    if (!token().isKeyword()) {
      return expected(what);
    }
    return errorAt(
        position(),
        "no viable alternative at input '%s': expected %s (a reserved word needs double quotes)"
            .formatted(spelling(), what));
  }
}
