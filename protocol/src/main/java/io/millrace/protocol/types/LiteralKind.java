package io.millrace.protocol.types;

/** The lexical kind of a CQL constant. NaN and Infinity are of kind {@link #FLOAT}. */
public enum LiteralKind {
  STRING,
  INTEGER,
  FLOAT,
  BOOLEAN,
  HEX,
  UUID,
  DURATION
}
