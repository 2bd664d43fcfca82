package io.millrace.protocol.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.WireReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The client's side of {@link CqlType#writeOption}. The wire does not say what is frozen. */
public final class TypeReader {
  private static final int CUSTOM = 0x00;
  private static final int LIST = 0x20;
  private static final int MAP = 0x21;
  private static final int SET = 0x22;
  private static final int USER = 0x30;
  private static final int TUPLE = 0x31;

  private TypeReader() {}

  public static CqlType read(WireReader in) {
    int id = in.readShort();
    return switch (id) {
      case CUSTOM -> ofClass(new ArrayDeque<>(List.of(in.readString().split("[ ,:(]+|(?=\\))"))));
      case LIST -> new ListType(read(in), false);
      case MAP -> new MapType(read(in), read(in), false);
      case SET -> new SetType(read(in), false);
      case TUPLE -> new TupleType(Stream.generate(() -> read(in)).limit(in.readShort()).toList());
      case USER -> readUserType(in);
      default -> nativeType(type -> type.optionId() == id, "with id " + id);
    };
  }

  /** Passes over an [option] without allocating. */
  public static void skip(WireReader in) {
    int id = in.readShort();
    if (id == CUSTOM || id == USER) {
      in.skip(in.readShort());
    }
    if (id == USER) {
      in.skip(in.readShort());
    }
    int parts =
        switch (id) {
          case LIST, SET -> 1;
          case MAP -> 2;
          case USER, TUPLE -> in.readShort();
          default -> 0;
        };
    for (int i = 0; i < parts; i++) {
      if (id == USER) {
        in.skip(in.readShort());
      }
      skip(in);
    }
  }

  private static UserType readUserType(WireReader in) {
    String keyspace = in.readString();
    String name = in.readString();
    List<String> names = new ArrayList<>();
    List<CqlType> types = new ArrayList<>();
    for (int left = in.readShort(); left > 0; left--) {
      names.add(in.readString());
      types.add(read(in));
    }
    return new UserType(keyspace, name, names, types, false);
  }

  /** Reads a class name from its words, of which each closing parenthesis is one. */
  private static CqlType ofClass(Deque<String> words) {
    String name = words.pop().replaceAll(".*\\.", "");
    CqlType type =
        switch (name) {
          case "FrozenType", "ReversedType" -> ofClass(words);
          case "ListType" -> new ListType(ofClass(words), true);
          case "SetType" -> new SetType(ofClass(words), true);
          case "MapType" -> new MapType(ofClass(words), ofClass(words), true);
          case "VectorType" -> new VectorType(ofClass(words), Integer.parseInt(words.pop()));
          case "TupleType" -> tupleOfClass(words);
          case "UserType" -> userTypeOfClass(words);
          default -> null;
        };
    if (type == null) {
      return nativeType(simple -> simple.className().equals(name), name);
    }
    words.pop();
    return type;
  }

  private static TupleType tupleOfClass(Deque<String> words) {
    List<CqlType> types = new ArrayList<>();
    while (!words.getFirst().equals(")")) {
      types.add(ofClass(words));
    }
    return new TupleType(types);
  }

  private static UserType userTypeOfClass(Deque<String> words) {
    String keyspace = words.pop();
    String name = fromHex(words.pop());
    List<String> names = new ArrayList<>();
    List<CqlType> types = new ArrayList<>();
    while (!words.getFirst().equals(")")) {
      names.add(fromHex(words.pop()));
      types.add(ofClass(words));
    }
    return new UserType(keyspace, name, names, types, true);
  }

  private static String fromHex(String hex) {
    return new String(HexFormat.of().parseHex(hex), UTF_8);
  }

  private static NativeType nativeType(Predicate<NativeType> test, String description) {
    return Stream.of(NativeType.values())
        .filter(test)
        .findFirst()
        .orElseThrow(() -> CqlException.protocol("Unknown type " + description));
  }
}
