package io.millrace.protocol.cql;

/**
 * Settles the places where one token does not tell which rule applies. Each method reads a fixed
 * number of tokens at most and leaves the cursor where it was. Nothing is parsed twice, so time
 * stays linear and markers are numbered once.
 */
final class Lookahead {
  private final Cursor in;
  private final TypeParser types;

  Lookahead(Cursor in, TypeParser types) {
    this.in = in;
    this.types = types;
  }

  /** At the dot after a name: whether a function follows rather than a field. */
  boolean beforeCall() {
    int position = in.position();
    in.advance();
    boolean call = skipCall();
    in.rewind(position);
    return call;
  }

  /** Whether a column stands here, in a place where a value could stand too. */
  boolean atColumn() {
    if (!in.atColumn()) {
      return false;
    }
    int position = in.position();
    boolean column = !skipCall();
    in.rewind(position);
    return column;
  }

  /** Whether the current token is followed by a column rather than a value. */
  boolean beforeColumn() {
    int position = in.position();
    in.advance();
    boolean column = atColumn();
    in.rewind(position);
    return column;
  }

  /** Just inside a parenthesis: whether it holds the type of a hint rather than terms. */
  boolean atHintedType(boolean inSelector) {
    if (types.atParameterized()) {
      return true;
    }
    if (!in.token().isName() && !in.at(Token.STRING_CONSTANT)) {
      return false;
    }
    int position = in.position();
    boolean named = in.token().isName();
    in.advance();
    if (named && in.accept(Token.DOT)) {
      in.advance();
    }
    boolean hint =
        in.accept(Token.CLOSE_PARENTHESIS) && ((named && !inSelector) || skipOperand(inSelector));
    in.rewind(position);
    return hint;
  }

  /** At JSON or DISTINCT: whether selectors follow. If not, the word names a column. */
  boolean beforeSelectors() {
    int position = in.position();
    in.advance();
    boolean selectors = in.at(Token.STAR) || in.at(Token.MINUS) || skipOperand(true);
    in.rewind(position);
    return selectors;
  }

  /** At a parenthesis in WHERE: whether it holds columns rather than a whole relation. */
  boolean atColumnTuple() {
    int position = in.position();
    in.advance();
    boolean tuple = in.atColumn();
    in.advance();
    tuple &= in.at(Token.COMMA) || in.at(Token.CLOSE_PARENTHESIS);
    in.rewind(position);
    return tuple;
  }

  /** Whether {@code f(} or {@code keyspace.f(} starts here. */
  private boolean skipCall() {
    if (!in.token().isName() && !in.at(Token.TOKEN)) {
      return false;
    }
    in.advance();
    if (in.accept(Token.DOT)) {
      in.advance();
    }
    return in.at(Token.OPEN_PARENTHESIS);
  }

  /** Whether an operand starts here, rather than something that may follow one. */
  private boolean skipOperand(boolean inSelector) {
    Token first = in.token();
    if (first.isName() && inSelector) {
      in.advance();
      // In "AS AS x" the first word is a column, with the alias x.
      boolean alias =
          first == Token.AS && in.token().isName() && !(in.accept(Token.AS) && in.token().isName());
      return !alias && !(first == Token.PER && in.at(Token.PARTITION));
    }
    return switch (first) {
      case OPEN_PARENTHESIS, OPEN_BRACKET, OPEN_BRACE, QUESTION_MARK, NULL -> true;
      case COLON -> in.accept(Token.COLON) && in.token().isName() && !skipCall();
      default -> first.literalKind() != null || skipCall();
    };
  }
}
