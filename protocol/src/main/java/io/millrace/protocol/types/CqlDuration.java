package io.millrace.protocol.types;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.Vints;
import io.millrace.protocol.wire.WireWriter;

/** A value of type duration. Its parts never differ in sign; on the wire each is a [vint]. */
public record CqlDuration(int months, int days, long nanoseconds) {
  /**
   * Reads any form that CQL allows: {@code 1h30m}, {@code PT1H30M}, {@code P0000-00-00T01:30:00}.
   */
  public static CqlDuration parse(String text) {
    return DurationText.parse(text);
  }

  /** Reads a valid wire value. */
  public static CqlDuration read(byte[] bytes, int offset) {
    int daysAt = offset + Vints.size(bytes[offset]);
    int nanosecondsAt = daysAt + Vints.size(bytes[daysAt]);
    return new CqlDuration(
        (int) Vints.signed(bytes, offset),
        (int) Vints.signed(bytes, daysAt),
        Vints.signed(bytes, nanosecondsAt));
  }

  public void write(WireWriter out) {
    out.writeVint(months);
    out.writeVint(days);
    out.writeVint(nanoseconds);
  }

  /** The duration as a CQL constant, such as {@code 1y2mo3h}. */
  @Override
  public String toString() {
    return DurationText.format(this);
  }

  static void validate(byte[] bytes, int offset, int length) {
    int at = offset;
    int end = offset + length;
    boolean negative = false;
    boolean positive = false;
    for (int part = 0; part < 3; part++) {
      if (at == end || Vints.size(bytes[at]) > end - at) {
        throw CqlException.invalid(
            "Expected at least 3 bytes for a duration, holding three whole numbers ("
                + length
                + ")");
      }
      long value = Vints.signed(bytes, at);
      if (part < 2 && value != (int) value) {
        throw CqlException.invalid(
            "The duration "
                + (part == 0 ? "months" : "days")
                + " must be a 32 bits integer but was: "
                + value);
      }
      negative |= value < 0;
      positive |= value > 0;
      at += Vints.size(bytes[at]);
    }
    if (negative && positive) {
      int days = offset + Vints.size(bytes[offset]);
      int nanos = days + Vints.size(bytes[days]);
      throw CqlException.invalid(
          "The duration months, days and nanoseconds must be all of the same sign (%d, %d, %d); negate all three or none"
              .formatted(
                  Vints.signed(bytes, offset),
                  Vints.signed(bytes, days),
                  Vints.signed(bytes, nanos)));
    }
  }
}
