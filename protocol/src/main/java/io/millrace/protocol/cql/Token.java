package io.millrace.protocol.cql;

import io.millrace.protocol.types.LiteralKind;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The kinds of token. A keyword's constant is spelled as the keyword is. */
enum Token {
  END("the end of the statement"),
  NAME(Role.NAME),
  QUOTED_NAME(Role.NAME),
  EMPTY_QUOTED_NAME("\"\""),

  STRING_CONSTANT("a string"),
  INTEGER_CONSTANT("an integer"),
  FLOAT_CONSTANT("a number"),
  HEX_CONSTANT("a blob"),
  UUID_CONSTANT("a UUID"),
  DURATION_CONSTANT("a duration"),
  NEGATIVE_NAN("-NaN"),
  NEGATIVE_INFINITY("-Infinity"),

  OPEN_PARENTHESIS("'('"),
  CLOSE_PARENTHESIS("')'"),
  OPEN_BRACKET("'['"),
  CLOSE_BRACKET("']'"),
  OPEN_BRACE("'{'"),
  CLOSE_BRACE("'}'"),
  COMMA("','"),
  SEMICOLON("';'"),
  COLON("':'"),
  QUESTION_MARK("'?'"),
  DOT("'.'"),
  RANGE("'..'"),
  EQUAL("'='"),
  NOT_EQUAL("'!='"),
  LESS("'<'"),
  LESS_OR_EQUAL("'<='"),
  GREATER("'>'"),
  GREATER_OR_EQUAL("'>='"),
  PLUS("'+'"),
  MINUS("'-'"),
  PLUS_EQUAL("'+='"),
  MINUS_EQUAL("'-='"),
  STAR("'*'"),
  SLASH("'/'"),
  PERCENT("'%'"),

  ADD(Role.RESERVED),
  ALLOW(Role.RESERVED),
  ALTER(Role.RESERVED),
  AND(Role.RESERVED),
  APPLY(Role.RESERVED),
  ASC(Role.RESERVED),
  AUTHORIZE(Role.RESERVED),
  BATCH(Role.RESERVED),
  BEGIN(Role.RESERVED),
  BY(Role.RESERVED),
  CREATE(Role.RESERVED),
  DELETE(Role.RESERVED),
  DESC(Role.RESERVED),
  DESCRIBE(Role.RESERVED),
  DROP(Role.RESERVED),
  ENTRIES(Role.RESERVED),
  EXECUTE(Role.RESERVED),
  FALSE(Role.RESERVED),
  FROM(Role.RESERVED),
  FULL(Role.RESERVED),
  GRANT(Role.RESERVED),
  IF(Role.RESERVED),
  IN(Role.RESERVED),
  INDEX(Role.RESERVED),
  INFINITY(Role.RESERVED),
  INSERT(Role.RESERVED),
  INTO(Role.RESERVED),
  IS(Role.RESERVED),
  KEYSPACE(Role.RESERVED),
  LIMIT(Role.RESERVED),
  MATERIALIZED(Role.RESERVED),
  MODIFY(Role.RESERVED),
  NAN(Role.RESERVED),
  NORECURSIVE(Role.RESERVED),
  NOT(Role.RESERVED),
  NULL(Role.RESERVED),
  OF(Role.RESERVED),
  ON(Role.RESERVED),
  OR(Role.RESERVED),
  ORDER(Role.RESERVED),
  PRIMARY(Role.RESERVED),
  RENAME(Role.RESERVED),
  REVOKE(Role.RESERVED),
  SCHEMA(Role.RESERVED),
  SELECT(Role.RESERVED),
  SET(Role.RESERVED),
  TABLE(Role.RESERVED),
  TO(Role.RESERVED),
  TOKEN(Role.RESERVED),
  TRUE(Role.RESERVED),
  TRUNCATE(Role.RESERVED),
  UNLOGGED(Role.RESERVED),
  UPDATE(Role.RESERVED),
  USE(Role.RESERVED),
  USING(Role.RESERVED),
  VIEW(Role.RESERVED),
  WHERE(Role.RESERVED),
  WITH(Role.RESERVED),

  ACCESS(Role.UNRESERVED),
  AGGREGATE(Role.UNRESERVED),
  AGGREGATES(Role.UNRESERVED),
  ALL(Role.UNRESERVED),
  ANN(Role.UNRESERVED),
  AS(Role.UNRESERVED),
  CALLED(Role.UNRESERVED),
  CIDRS(Role.UNRESERVED),
  CLUSTER(Role.UNRESERVED),
  CLUSTERING(Role.UNRESERVED),
  COMPACT(Role.UNRESERVED),
  CONTAINS(Role.UNRESERVED),
  CUSTOM(Role.UNRESERVED),
  DATACENTERS(Role.UNRESERVED),
  DEFAULT(Role.UNRESERVED),
  EXISTS(Role.UNRESERVED),
  FILTERING(Role.UNRESERVED),
  FINALFUNC(Role.UNRESERVED),
  FROZEN(Role.UNRESERVED),
  FUNCTION(Role.UNRESERVED),
  FUNCTIONS(Role.UNRESERVED),
  GROUP(Role.UNRESERVED),
  HASHED(Role.UNRESERVED),
  IDENTITY(Role.UNRESERVED),
  INITCOND(Role.UNRESERVED),
  INPUT(Role.UNRESERVED),
  INTERNALS(Role.UNRESERVED),
  KEYS(Role.UNRESERVED),
  KEYSPACES(Role.UNRESERVED),
  LANGUAGE(Role.UNRESERVED),
  LIKE(Role.UNRESERVED),
  LIST(Role.UNRESERVED),
  LOGIN(Role.UNRESERVED),
  MAP(Role.UNRESERVED),
  MASKED(Role.UNRESERVED),
  MBEAN(Role.UNRESERVED),
  MBEANS(Role.UNRESERVED),
  NOLOGIN(Role.UNRESERVED),
  NOSUPERUSER(Role.UNRESERVED),
  ONLY(Role.UNRESERVED),
  OPTIONS(Role.UNRESERVED),
  PARTITION(Role.UNRESERVED),
  PASSWORD(Role.UNRESERVED),
  PER(Role.UNRESERVED),
  PERMISSION(Role.UNRESERVED),
  PERMISSIONS(Role.UNRESERVED),
  REPLACE(Role.UNRESERVED),
  RETURNS(Role.UNRESERVED),
  ROLE(Role.UNRESERVED),
  ROLES(Role.UNRESERVED),
  SELECT_MASKED(Role.UNRESERVED),
  SFUNC(Role.UNRESERVED),
  STATIC(Role.UNRESERVED),
  STORAGE(Role.UNRESERVED),
  STYPE(Role.UNRESERVED),
  SUPERUSER(Role.UNRESERVED),
  TABLES(Role.UNRESERVED),
  TIMEOUT(Role.UNRESERVED),
  TRIGGER(Role.UNRESERVED),
  TUPLE(Role.UNRESERVED),
  TYPE(Role.UNRESERVED),
  TYPES(Role.UNRESERVED),
  UNMASK(Role.UNRESERVED),
  UNSET(Role.UNRESERVED),
  USER(Role.UNRESERVED),
  USERS(Role.UNRESERVED),
  VALUES(Role.UNRESERVED),
  VECTOR(Role.UNRESERVED),

  ASCII(Role.NATIVE_TYPE),
  BIGINT(Role.NATIVE_TYPE),
  BLOB(Role.NATIVE_TYPE),
  BOOLEAN(Role.NATIVE_TYPE),
  COUNTER(Role.NATIVE_TYPE),
  DATE(Role.NATIVE_TYPE),
  DECIMAL(Role.NATIVE_TYPE),
  DOUBLE(Role.NATIVE_TYPE),
  DURATION(Role.NATIVE_TYPE),
  FLOAT(Role.NATIVE_TYPE),
  INET(Role.NATIVE_TYPE),
  INT(Role.NATIVE_TYPE),
  SMALLINT(Role.NATIVE_TYPE),
  TEXT(Role.NATIVE_TYPE),
  TIME(Role.NATIVE_TYPE),
  TIMESTAMP(Role.NATIVE_TYPE),
  TIMEUUID(Role.NATIVE_TYPE),
  TINYINT(Role.NATIVE_TYPE),
  UUID(Role.NATIVE_TYPE),
  VARCHAR(Role.NATIVE_TYPE),
  VARINT(Role.NATIVE_TYPE),

  CAST(Role.SPECIAL_FORM),
  COUNT(Role.SPECIAL_FORM),
  DISTINCT(Role.SPECIAL_FORM),
  JSON(Role.SPECIAL_FORM),
  KEY(Role.SPECIAL_FORM),
  MAXWRITETIME(Role.SPECIAL_FORM),
  TTL(Role.SPECIAL_FORM),
  WRITETIME(Role.SPECIAL_FORM);

  /** Decides which things a token may name. */
  private enum Role {
    NOT_A_WORD,
    RESERVED,
    NAME,
    UNRESERVED,
    NATIVE_TYPE,
    /** Has a syntax of its own where a function or a type could stand. */
    SPECIAL_FORM
  }

  private final Role role;
  private final String description;
  private final boolean isName;

  Token(String description) {
    this.role = Role.NOT_A_WORD;
    this.description = description;
    this.isName = false;
  }

  Token(Role role) {
    this.role = role;
    this.description = name();
    this.isName = role != Role.RESERVED;
  }

  /** Returns the keyword that a lower-case word spells, or {@link #NAME}. */
  static Token ofWord(String word) {
    return Keywords.BY_WORD.getOrDefault(word, NAME);
  }

  /** Whether this can name a keyspace, table, column, field, alias or marker. */
  boolean isName() {
    return isName;
  }

  boolean isFunctionName() {
    return (isName && role != Role.SPECIAL_FORM) || this == TOKEN || this == COUNT;
  }

  boolean isUserTypeName() {
    return role == Role.NAME || role == Role.UNRESERVED || this == KEY;
  }

  boolean isNativeType() {
    return role == Role.NATIVE_TYPE;
  }

  boolean isKeyword() {
    return role != Role.NOT_A_WORD && role != Role.NAME;
  }

  /** Returns the kind of constant that this token is, or null if it is none. */
  @Nullable LiteralKind literalKind() {
    return switch (this) {
      case STRING_CONSTANT -> LiteralKind.STRING;
      case INTEGER_CONSTANT -> LiteralKind.INTEGER;
      case FLOAT_CONSTANT, NAN, NEGATIVE_NAN, INFINITY, NEGATIVE_INFINITY -> LiteralKind.FLOAT;
      case HEX_CONSTANT -> LiteralKind.HEX;
      case UUID_CONSTANT -> LiteralKind.UUID;
      case DURATION_CONSTANT -> LiteralKind.DURATION;
      case TRUE, FALSE -> LiteralKind.BOOLEAN;
      default -> null;
    };
  }

  /** Returns what an error message calls this token. */
  String description() {
    return description;
  }

  private static final class Keywords {
    static final Map<String, Token> BY_WORD = byWord();

    private static Map<String, Token> byWord() {
      Map<String, Token> words = new HashMap<>();
      for (Token token : values()) {
        if (token.isKeyword()) {
          words.put(token.name().toLowerCase(Locale.ROOT), token);
        }
      }
      words.put("columnfamily", TABLE);
      words.put("columnfamilies", TABLES);
      return Map.copyOf(words);
    }
  }
}
