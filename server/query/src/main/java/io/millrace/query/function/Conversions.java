package io.millrace.query.function;

import static io.millrace.protocol.types.NativeType.BIGINT;
import static io.millrace.protocol.types.NativeType.BLOB;
import static io.millrace.protocol.types.NativeType.TEXT;

import io.millrace.catalog.Column;
import io.millrace.catalog.Table;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.json.JsonReader;
import io.millrace.protocol.json.JsonWriter;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.Murmur3;
import io.millrace.protocol.types.NativeType;
import io.millrace.replica.PartitionKeys;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Values to and from blobs and JSON, and partition keys to tokens. */
final class Conversions {
  private Conversions() {}

  static void addTo(Map<String, Functions.Family> all) {
    for (NativeType type : NativeType.values()) {
      if (type != BLOB) {
        addBlobConversions(all, type.cqlName(), type);
      }
    }
    addBlobConversions(all, "varchar", TEXT);
    all.put("to_json", call -> toJson(call.type(0)));
    all.put("from_json", Conversions::fromJson);
    all.put("token", call -> token(call.table()));
  }

  private static void addBlobConversions(
      Map<String, Functions.Family> all, String name, NativeType type) {
    all.put(name + "_as_blob", call -> reinterpret(call, type, BLOB));
    all.put("blob_as_" + name, call -> reinterpret(call, BLOB, type));
  }

  private static List<Signature> reinterpret(CallSite call, NativeType from, NativeType to) {
    String name = call.qualifiedName();
    return lenient(
        to,
        List.of(from),
        (in, out) -> {
          if (in.length(0) < 0) {
            in.returnNull();
            return;
          }
          try {
            to.validate(in.bytes(), in.offset(0), in.length(0));
          } catch (CqlException e) {
            throw CqlException.invalid(
                "%s was given 0x%s, which is not a valid binary representation for type %s; pass the bytes of such a value"
                    .formatted(
                        name,
                        HexFormat.of()
                            .formatHex(in.bytes(), in.offset(0), in.offset(0) + in.length(0)),
                        to.cqlName()));
          }
          in.copy(0, out);
        });
  }

  private static List<Signature> toJson(CqlType type) {
    return lenient(
        TEXT,
        List.of(type),
        (in, out) ->
            JsonWriter.append(
                type, in.bytes(), in.offset(0), in.isMissing(0) ? -1 : in.length(0), out));
  }

  private static List<Signature> fromJson(CallSite call) {
    CqlType type = call.receiver();
    if (type == null) {
      throw CqlException.invalid(
          call.name()
              + "() cannot be used in the selection clause, where nothing gives it a type; use it"
              + " as a column's value");
    }
    String name = call.name();
    return List.of(
        Signature.Scalar.of(
            type,
            TEXT,
            (in, out) -> {
              try {
                if (!JsonReader.append(type, in.bytes(), in.offset(0), in.length(0), out)) {
                  in.returnNull();
                }
              } catch (CqlException e) {
                throw CqlException.functionFailure(
                    Functions.KEYSPACE, name, List.of(TEXT.cqlName()), e.getMessage());
              }
            }));
  }

  private static List<Signature> token(Table table) {
    return lenient(
        BIGINT,
        table.partitionKey().stream().map(Column::type).toList(),
        (in, out) -> {
          int start = out.length();
          for (int i = 0; i < in.size(); i++) {
            if (in.length(i) < 0) {
              in.returnNull();
              return;
            }
            PartitionKeys.append(table, in.bytes(), in.offset(i), in.length(i), out);
          }
          int length = out.length() - start;
          // No partition has the empty key: it stands for the start of the ring.
          long token = length == 0 ? Long.MIN_VALUE : Murmur3.token(out.array(), start, length);
          out.truncate(start);
          out.writeLong(token);
        });
  }

  private static List<Signature> lenient(
      CqlType result, List<CqlType> parameters, Signature.Body body) {
    return List.of(new Signature.Scalar(result, parameters, false, body));
  }
}
