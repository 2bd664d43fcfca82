package io.millrace.query.function;

import static io.millrace.protocol.types.NativeType.ASCII;
import static io.millrace.protocol.types.NativeType.BLOB;
import static io.millrace.protocol.types.NativeType.TEXT;

import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlDuration;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ElementReader;
import io.millrace.protocol.types.Values;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import java.util.List;
import java.util.Objects;

/** The values that one call of a function was given. */
public final class Arguments {
  private final Environment environment;
  private final List<CqlType> types;
  private final byte[] bytes;
  private final int[] spans;
  private boolean returnsNull;

  /** {@code spans} holds an offset and a length, negative for null, for each argument. */
  public Arguments(Environment environment, List<CqlType> types, byte[] bytes, int[] spans) {
    this.environment = environment;
    this.types = types;
    this.bytes = bytes;
    this.spans = spans;
  }

  /** Calls the function, and returns false if its result is null. */
  public boolean applyTo(Signature.Scalar function, WireWriter out) {
    for (int i = 0; function.strict() && i < size(); i++) {
      if (isMissing(i)) {
        return false;
      }
    }
    function.body().apply(this, out);
    return !returnsNull;
  }

  void returnNull() {
    returnsNull = true;
  }

  Environment environment() {
    return environment;
  }

  int size() {
    return types.size();
  }

  byte[] bytes() {
    return bytes;
  }

  int offset(int index) {
    return spans[2 * index];
  }

  int length(int index) {
    return spans[2 * index + 1];
  }

  /** Whether the argument is null, or is empty though its type is not one of strings or bytes. */
  boolean isMissing(int index) {
    CqlType type = types.get(index);
    return length(index) < 0
        || (length(index) == 0 && type != TEXT && type != ASCII && type != BLOB);
  }

  void copy(int index, WireWriter out) {
    out.writeRaw(bytes, offset(index), length(index));
  }

  /** An argument of up to eight bytes, as a signed number. */
  long bits(int index) {
    return BigEndian.getSigned(bytes, offset(index), length(index));
  }

  Number number(int index) {
    return (Number)
        Objects.requireNonNull(
            Values.decode(types.get(index), bytes, offset(index), length(index)));
  }

  CqlDuration duration(int index) {
    return CqlDuration.read(bytes, offset(index));
  }

  ElementReader elements(int index) {
    return new ElementReader()
        .wrap((ContainerType) types.get(index), bytes, offset(index), length(index));
  }
}
