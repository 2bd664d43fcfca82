package io.millrace.query.function;

import static io.millrace.protocol.types.NativeType.INT;

import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ElementReader;
import io.millrace.protocol.types.ElementWriter;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.SetType;
import java.util.List;
import java.util.Map;

/** Functions of one collection. */
final class CollectionFunctions {
  private CollectionFunctions() {}

  static void addTo(Map<String, Functions.Family> all) {
    all.put("map_keys", call -> half(call, 0));
    all.put("map_values", call -> half(call, 1));
    all.put("collection_count", CollectionFunctions::count);
    all.put("collection_min", call -> fold(call, Aggregates.extreme(element(call), -1)));
    all.put("collection_max", call -> fold(call, Aggregates.extreme(element(call), 1)));
    all.put("collection_sum", call -> fold(call, Aggregates.sum(number(call), false)));
    all.put("collection_avg", call -> fold(call, Aggregates.sum(number(call), true)));
  }

  private static List<Signature> half(CallSite call, int parity) {
    if (!(call.type(0) instanceof MapType map)) {
      throw call.requires("a map", 0);
    }
    ContainerType result =
        parity == 0 ? new SetType(map.key(), false) : new ListType(map.value(), false);
    return List.of(
        Signature.Scalar.of(
            result,
            map,
            (in, out) -> {
              ElementWriter kept = new ElementWriter(result, out);
              for (ElementReader all = in.elements(0); all.next(); ) {
                if (all.index() % 2 == parity) {
                  kept.add(in.bytes(), all.offset(), all.length());
                }
              }
              kept.finish();
            }));
  }

  private static List<Signature> count(CallSite call) {
    if (!(call.type(0) instanceof ContainerType type && type.isCollection())) {
      throw call.requires("a collection", 0);
    }
    return List.of(
        Signature.Scalar.of(
            INT, type, (in, out) -> out.writeRaw(in.bytes(), in.offset(0), Integer.BYTES)));
  }

  private static List<Signature> fold(CallSite call, Signature.Aggregate aggregate) {
    return List.of(
        Signature.Scalar.of(
            aggregate.result(),
            call.type(0),
            (in, out) -> {
              Accumulator accumulator = aggregate.accumulators().get();
              for (ElementReader elements = in.elements(0); elements.next(); ) {
                accumulator.add(in.bytes(), elements.offset(), elements.length());
              }
              if (!accumulator.append(out)) {
                in.returnNull();
              }
            }));
  }

  private static CqlType element(CallSite call) {
    return switch (call.type(0)) {
      case ListType list -> list.element();
      case SetType set -> set.element();
      default -> throw call.requires("a set or list", 0);
    };
  }

  private static NativeType number(CallSite call) {
    if (!(element(call) instanceof NativeType type && Numbers.TYPES.contains(type))) {
      throw call.requires("a numeric set/list", 0);
    }
    return type;
  }
}
