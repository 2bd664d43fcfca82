package io.millrace.protocol.cql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.CqlException;
import java.util.Objects;

/**
 * Turns CQL text into a syntax tree, by recursive descent, in time linear in the text. The grammar
 * is Cassandra 5.0's, plus {@code USING TIMEOUT}.
 *
 * <p>One thread at a time may call. A shard should keep its parser, which caches the names that it
 * has met. The trees are immutable and may go to any thread.
 */
public final class Parser {
  /** How deeply terms and types may nest. Each operator of a chain counts as a level. */
  public static final int MAX_DEPTH = 200;

  /** The most values that the native protocol can bind to a statement. */
  public static final int MAX_MARKERS = 65_535;

  private final Cursor in;
  private final ListStack lists = new ListStack();
  private final ListStack markers = new ListStack();
  private final Depth depth = new Depth();
  private final TypeParser types;
  private final TermParser terms;
  private final ClauseParser clauses;
  private final SelectParser selects;
  private final ModificationParser modifications;

  public Parser() {
    this(Integer.MAX_VALUE);
  }

  /** Makes a parser that refuses a text of more tokens, since a tree is many times its text. */
  public Parser(int maxTokens) {
    in = new Cursor(maxTokens);
    types = new TypeParser(in, lists, depth);
    Lookahead lookahead = new Lookahead(in, types);
    terms = new TermParser(in, lists, markers, depth, types, lookahead);
    clauses = new ClauseParser(in, lists, terms, lookahead);
    selects = new SelectParser(in, lists, terms, clauses, lookahead);
    modifications = new ModificationParser(in, lists, terms, clauses, lookahead);
  }

  /** The number of tokens in the text that was parsed last. */
  public int tokenCount() {
    return in.tokenCount();
  }

  /**
   * Parses one statement from UTF-8. The tree's constants point into {@code source}, so the caller
   * must leave those bytes unchanged for as long as it uses the tree.
   *
   * @throws CqlException if the text is malformed, past a limit, or of an unsupported kind
   */
  public ParsedStatement parse(byte[] source, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, source.length);
    try {
      in.open(source, offset, length);
      Statement statement = statement();
      while (in.at(Token.SEMICOLON)) {
        in.advance();
      }
      in.expect(Token.END);
      return new ParsedStatement(statement, markers.finish(0));
    } finally {
      clear();
    }
  }

  /** Parses one statement; for slow paths. */
  public ParsedStatement parse(String text) {
    byte[] source = text.getBytes(UTF_8);
    return parse(source, 0, source.length);
  }

  private void clear() {
    in.close();
    lists.clear();
    markers.clear();
    depth.clear();
  }

  private Statement statement() {
    return switch (in.token()) {
      case SELECT -> selects.select();
      case INSERT, UPDATE, DELETE -> modifications.modification();
      case BEGIN -> modifications.batch();
      case CREATE, ALTER, DROP -> new SchemaParser(in, types, terms, selects).statement();
      case GRANT, REVOKE -> new GrantParser(in, types, terms).grantOrRevoke();
      case LIST -> new GrantParser(in, types, terms).list();
      case DESCRIBE, DESC -> new DescribeParser(in, types, terms).describe();
      case USE -> use();
      case TRUNCATE -> truncate();
      default -> throw refusal();
    };
  }

  private Statement use() {
    in.advance();
    return new Statement.Use(in.keyspace());
  }

  private Statement truncate() {
    in.advance();
    in.accept(Token.TABLE);
    QualifiedName table = in.table();
    // USING TIMEOUT, which some drivers add, has no effect here.
    var _ = clauses.using(/* allowsTimestamp= */ false, /* allowsTtl= */ false);
    return new Statement.Truncate(table);
  }

  private CqlException refusal() {
    return in.accept(Token.ADD, Token.IDENTITY)
        ? CqlException.unsupported("ADD IDENTITY")
        : in.expected("a statement, such as SELECT, INSERT or CREATE");
  }
}
