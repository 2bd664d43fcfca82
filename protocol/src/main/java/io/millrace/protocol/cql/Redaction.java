package io.millrace.protocol.cql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.CqlException;
import java.util.EnumSet;
import java.util.Set;

/**
 * A statement's text as logs and traces may show it. It works on tokens, so the text need not be
 * valid CQL: a mistyped statement holds the same secrets as a correct one.
 *
 * <p>Any thread may call. It allocates, and takes time linear in the text.
 */
public final class Redaction {
  /** All that is shown of a role's options, where a password may lack its quotes. */
  private static final Set<Token> ROLE_OPTION_WORDS =
      EnumSet.of(
          Token.WITH,
          Token.AND,
          Token.EQUAL,
          Token.HASHED,
          Token.PASSWORD,
          Token.LOGIN,
          Token.SUPERUSER,
          Token.NOSUPERUSER,
          Token.TRUE,
          Token.FALSE,
          Token.SEMICOLON);

  private final Cursor in = new Cursor(Integer.MAX_VALUE);
  private final StringBuilder shown = new StringBuilder();
  private boolean inRoleOptions;
  private boolean isCutShort;

  private Redaction(byte[] text, int offset, int length) {
    try {
      in.open(text, offset, length);
      copy(offset);
    } catch (CqlException _) {
      // After an unclosed quote or a stray character, constants cannot be told from the rest.
      shown.append(" ?");
      isCutShort = true;
    }
  }

  /**
   * Returns the text with {@code ?} for each constant, no comments, and one space for each gap.
   * Quoted names are kept, and may hold any character.
   */
  public static String withoutLiterals(byte[] text, int offset, int length) {
    return new Redaction(text, offset, length).shown.toString().strip();
  }

  /** Returns the text as it is, unless it could set a password: then, without its literals. */
  public static String withoutPasswords(byte[] text, int offset, int length) {
    Redaction redaction = new Redaction(text, offset, length);
    return redaction.inRoleOptions || redaction.isCutShort
        ? redaction.shown.toString().strip()
        : new String(text, offset, length, UTF_8);
  }

  private void copy(int start) {
    int stop = start;
    Token previous = Token.END;
    boolean passwordIsNext = false;
    for (; !in.at(Token.END); in.advance()) {
      Token token = in.token();
      shown.append(in.position() > stop ? " " : "");
      boolean hidden =
          inRoleOptions
              ? !ROLE_OPTION_WORDS.contains(token) || (passwordIsNext && token != Token.EQUAL)
              : token.literalKind() != null;
      shown.append(hidden ? "?" : in.spelling());
      passwordIsNext = token == Token.PASSWORD || (passwordIsNext && token == Token.EQUAL);
      stop = in.tokenEnd();
      if (!inRoleOptions && (token == Token.ROLE || token == Token.USER)) {
        stop = previous == Token.CREATE || previous == Token.ALTER ? copyRoleName() : stop;
      }
      inRoleOptions |=
          token == Token.PASSWORD && (previous == Token.WITH || previous == Token.HASHED);
      previous = token;
    }
  }

  /** The name is no secret even as a string, and an audit needs it. Returns where it stops. */
  private int copyRoleName() {
    inRoleOptions = true;
    do {
      in.advance();
      shown.append(' ').append(in.spelling());
    } while (in.at(Token.IF) || in.at(Token.NOT) || in.at(Token.EXISTS));
    return in.tokenEnd();
  }
}
