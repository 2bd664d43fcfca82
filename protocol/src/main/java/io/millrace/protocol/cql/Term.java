package io.millrace.protocol.cql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.types.LiteralKind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An expression. Values and selectors share this one tree, so that literals, calls and arithmetic
 * are planned once; the nodes under {@link OfRow} occur only in selectors and {@code GROUP BY}.
 *
 * <p>No term is deeper than {@link Parser#MAX_DEPTH}, so code may recurse over it. A term's {@code
 * toString} is CQL, for messages.
 */
public sealed interface Term {

  /**
   * A constant, as a range of UTF-8 that usually lies in the statement's source. A string is
   * without quotes and escapes, a blob keeps its {@code 0x}, and a number its minus sign. Booleans
   * keep their case; the special floats read {@code NaN}, {@code Infinity} and {@code -Infinity}.
   */
  @SuppressWarnings("ArrayRecordComponent") // A view of the source: a copy would cost each request.
  record Constant(LiteralKind kind, byte[] bytes, int offset, int length) implements Term {
    public static Constant of(LiteralKind kind, String text) {
      byte[] bytes = text.getBytes(UTF_8);
      return new Constant(kind, bytes, 0, bytes.length);
    }

    /** Decodes the range; for slow paths. */
    public String text() {
      return new String(bytes, offset, length, UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Constant that
          && kind == that.kind
          && Arrays.equals(
              bytes, offset, offset + length, that.bytes, that.offset, that.offset + that.length);
    }

    @Override
    public int hashCode() {
      return text().hashCode();
    }

    @Override
    public String toString() {
      return kind == LiteralKind.STRING ? CqlText.string(text()) : text();
    }
  }

  /** {@code NULL}. */
  record Null() implements Term {
    public static final Null INSTANCE = new Null();

    @Override
    public String toString() {
      return "NULL";
    }
  }

  /** {@code ?} or {@code :name}. Indexes count from 0, in order of appearance. */
  record Marker(int index, @Nullable String name) implements Term {
    @Override
    public String toString() {
      return name == null ? "?" : ':' + CqlText.identifier(name);
    }
  }

  /** {@code [a, b]}: a list or a vector. */
  record ListLiteral(List<Term> elements) implements Term {
    @Override
    public String toString() {
      return CqlText.join("[", elements, "]");
    }
  }

  /** <code>{a, b}</code>. Without elements it may also be an empty map. */
  record SetLiteral(List<Term> elements) implements Term {
    @Override
    public String toString() {
      return CqlText.join("{", elements, "}");
    }
  }

  /**
   * <code>{k: v}</code>, never empty. In a selector it may also be a user type's literal, whose
   * field names then appear as {@link Column} keys: only the expected type can tell.
   */
  record MapLiteral(List<MapLiteral.Entry> entries) implements Term {
    /** A key and its value. */
    public record Entry(Term key, Term value) {
      @Override
      public String toString() {
        return key + ": " + value;
      }
    }

    @Override
    public String toString() {
      return CqlText.join("{", entries, "}");
    }
  }

  /** {@code (a, b)}. With one element it is mere parentheses, unless a tuple is expected. */
  record TupleLiteral(List<Term> elements) implements Term {
    @Override
    public String toString() {
      return CqlText.join("(", elements, ")");
    }
  }

  /** <code>{field: v}</code>, never empty. If a field is repeated, its last value counts. */
  record UserTypeLiteral(List<UserTypeLiteral.Entry> entries) implements Term {
    /** A field and its value. */
    public record Entry(String field, Term value) {
      @Override
      public String toString() {
        return CqlText.identifier(field) + ": " + value;
      }
    }

    @Override
    public String toString() {
      return CqlText.join("{", entries, "}");
    }
  }

  /** {@code (type) term}: says which type the term has, and converts nothing. */
  record TypeHint(TypeName type, Term term) implements Term {
    @Override
    public String toString() {
      return "(" + type + ")" + term;
    }
  }

  /** {@code CAST(term AS type)}. */
  record Cast(Term term, TypeName.Native type) implements Term {
    @Override
    public String toString() {
      return "cast(" + term + " as " + type + ")";
    }
  }

  /** A call of a function or an aggregate, {@code token} and {@code count(x)} among them. */
  record Call(QualifiedName function, List<Term> arguments) implements Term {
    @Override
    public String toString() {
      return CqlText.join(function + "(", arguments, ")");
    }
  }

  /** {@code left op right}, where the operator is one of {@code + - * / %}. */
  record Arithmetic(Term left, char operator, Term right) implements Term {
    @Override
    public String toString() {
      return left + " " + operator + " " + right;
    }
  }

  /** {@code -term}. A minus sign that touches a number belongs to the constant instead. */
  record Negation(Term term) implements Term {
    @Override
    public String toString() {
      return "-" + term;
    }
  }

  /** A term that only a selector can hold. */
  sealed interface OfRow extends Term {}

  /** A column's value. */
  record Column(String name) implements OfRow {
    @Override
    public String toString() {
      return CqlText.identifier(name);
    }
  }

  /** {@code target.field}. */
  record Field(Term target, String field) implements OfRow {
    @Override
    public String toString() {
      return target + "." + CqlText.identifier(field);
    }
  }

  /** {@code target[key]}; the key reads no column. */
  record Element(Term target, Term key) implements OfRow {
    @Override
    public String toString() {
      return target + "[" + key + "]";
    }
  }

  /** {@code target[from..to]}, with at least one bound; the bounds read no column. */
  record Slice(Term target, @Nullable Term from, @Nullable Term to) implements OfRow {
    @Override
    public String toString() {
      return target + "[" + (from == null ? "" : from) + ".." + (to == null ? "" : to) + "]";
    }
  }

  /**
   * {@code writetime(target)} and its kin.
   *
   * @param target {@code column} itself, or fields, elements and slices of it
   */
  record CellMetadata(Kind kind, String column, Term target) implements OfRow {
    /** Named as in CQL. */
    public enum Kind {
      WRITETIME,
      MAXWRITETIME,
      TTL
    }

    @Override
    public String toString() {
      return kind.name().toLowerCase(Locale.ROOT) + "(" + target + ")";
    }
  }

  /** {@code count(*)}. */
  record CountRows() implements OfRow {
    @Override
    public String toString() {
      return "count(*)";
    }
  }
}
