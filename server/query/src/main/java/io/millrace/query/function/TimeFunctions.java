package io.millrace.query.function;

import static io.millrace.protocol.types.NativeType.BIGINT;
import static io.millrace.protocol.types.NativeType.DATE;
import static io.millrace.protocol.types.NativeType.DURATION;
import static io.millrace.protocol.types.NativeType.TIME;
import static io.millrace.protocol.types.NativeType.TIMESTAMP;
import static io.millrace.protocol.types.NativeType.TIMEUUID;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.CqlDuration;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The present time, conversions between kinds of time, and {@code floor}. */
final class TimeFunctions {
  // A time UUID's last eight bytes compare as signed bytes.
  private static final long LEAST_LOW_BITS = 0x8080808080808080L;
  private static final long GREATEST_LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  /** Says that a UUID's node field is not a network card's address. */
  private static final long MULTICAST_BIT = 1L << 40;

  private TimeFunctions() {}

  static void addTo(Map<String, Functions.Family> all) {
    Functions.Family now = _ -> present(TIMEUUID, TimeFunctions::appendNow);
    all.put("now", now);
    all.put("current_timeuuid", now);
    all.put("current_timestamp", _ -> present(TIMESTAMP, (in, out) -> out.writeLong(millis(in))));
    all.put(
        "current_date", _ -> present(DATE, (in, out) -> Calendar.append(DATE, millis(in), out)));
    all.put(
        "current_time",
        _ ->
            present(
                TIME,
                (in, out) ->
                    out.writeLong(
                        millis(in) % Calendar.MILLIS_PER_DAY * Calendar.NANOS_PER_MILLI)));
    all.put("min_timeuuid", _ -> bound(0, LEAST_LOW_BITS));
    all.put("max_timeuuid", _ -> bound(Calendar.TICKS_PER_MILLI - 1, GREATEST_LOW_BITS));
    all.put("to_date", _ -> conversions(DATE, TIMEUUID, TIMESTAMP));
    all.put("to_timestamp", _ -> conversions(TIMESTAMP, TIMEUUID, DATE));
    all.put("to_unix_timestamp", _ -> conversions(BIGINT, TIMEUUID, TIMESTAMP, DATE));
    all.put("floor", _ -> floors());
  }

  private static List<Signature> present(NativeType type, Signature.Body body) {
    return List.of(Signature.Scalar.of(type, List.of(), body));
  }

  private static long millis(Arguments in) {
    return in.environment().nowMicros() / 1000;
  }

  /** A host id is a random UUID, so its low bits hold the variant and tell nodes apart. */
  private static void appendNow(Arguments in, WireWriter out) {
    Environment node = in.environment();
    Calendar.appendTimeUuid(
        node.uniqueTick(), node.hostId().getLeastSignificantBits() | MULTICAST_BIT, out);
  }

  private static List<Signature> bound(long extraTicks, long lowBits) {
    return List.of(
        Signature.Scalar.of(
            TIMEUUID,
            TIMESTAMP,
            (in, out) ->
                Calendar.appendTimeUuid(
                    in.bits(0) * Calendar.TICKS_PER_MILLI + extraTicks, lowBits, out)));
  }

  private static List<Signature> conversions(NativeType to, NativeType... from) {
    return Stream.of(from).map(type -> Calendar.conversion(type, to)).toList();
  }

  private static List<Signature> floors() {
    List<Signature> overloads = new ArrayList<>();
    for (NativeType type : List.of(TIMESTAMP, TIMEUUID, DATE)) {
      NativeType result = type == DATE ? DATE : TIMESTAMP;
      Signature.Body body =
          (in, out) -> {
            long start = in.size() == 2 ? 0 : Calendar.millis(result, in, 2);
            long time = Calendar.millis(type, in, 0);
            Calendar.append(result, Calendar.floor(type, time, in.duration(1), start), out);
          };
      overloads.add(Signature.Scalar.of(result, List.of(type, DURATION), body));
      overloads.add(Signature.Scalar.of(result, List.of(type, DURATION, result), body));
    }
    overloads.add(Signature.Scalar.of(TIME, List.of(TIME, DURATION), TimeFunctions::floorTime));
    return overloads;
  }

  private static void floorTime(Arguments in, WireWriter out) {
    CqlDuration step = in.duration(1);
    Calendar.requireForward(step);
    if (step.months() != 0
        || step.days() != 0
        || step.nanoseconds() > Calendar.MILLIS_PER_DAY * Calendar.NANOS_PER_MILLI) {
      throw CqlException.invalid(
          "The floor of a time needs steps smaller than a day; give a shorter duration");
    }
    long time = in.bits(0);
    out.writeLong(step.nanoseconds() == 0 ? time : time - time % step.nanoseconds());
  }
}
