package io.millrace.node.differ;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/**
 * A CQL type that makes values. A native type draws on a few, so that writes and queries meet.
 *
 * @param parts the types of its elements or fields; a user type's grow when it is altered
 * @param pool the values of a native type
 */
record Type(String name, boolean frozen, List<Type> parts, List<Value> pool) {
  static final String USER = "u";

  /** A name, then values: the edges of each type, and some whose bytes sort otherwise. */
  private static final List<String> NATIVES =
      List.of(
          "int|0|1|2|-1|7|2147483647|-2147483648",
          "bigint|0|1|-1|256|9223372036854775807|-9223372036854775808",
          "smallint|0|1|-1|300|32767|-32768",
          "tinyint|0|1|-1|127|-128",
          "varint|0|-1|127|128|-129|65536|123456789012345678901234567890",
          "decimal|0|1.5|-1.5|0.001|100|-12345678901234567890.125|7.25",
          "double|0.0|-0.0|1.5|-2.25|1.0E100|NaN|Infinity|-Infinity",
          "float|0.0|-0.0|1.5|-2.25|0.1|NaN|-Infinity",
          "text|''|'a'|'ab'|'b'|'é'|'it''s'|'𝄞'|'～'|'q\"'",
          "ascii|''|'a'|'A'|'aa'|'z z'",
          "blob|0x|0x00|0x0000|0x00ff|0x01|0xff|0xff00",
          "boolean|true|false",
          "date|'1970-01-01'|'1969-12-31'|'2024-02-29'|'2024-03-01'",
          "time|'00:00:00'|'12:30:00.000000001'|'12:45:00'|'23:59:59.999999999'",
          "timestamp|0|-1|5000|1700000000000|1700000000001|1700003600000",
          "inet|'0.0.0.0'|'127.0.0.1'|'255.1.1.1'|'::1'|'fe80::1'",
          "uuid|00000000-0000-4000-8000-000000000000|ffffffff-0000-4000-8000-000000000001"
              + "|ffffffff-0000-1000-8000-000000000000|00000000-0001-1000-ff00-000000000000"
              + "|00000000-0001-1000-0100-000000000000",
          "timeuuid|ffffffff-0000-11ee-8000-000000000000|00000000-0001-11ee-8000-000000000000"
              + "|00000000-0001-11ee-7f00-000000000000|00000000-0001-11ee-8000-0000000000ff");

  static final Type COUNTER = parse("counter|0|1|-1|5|1000|9223372036854775807");
  static final Type DURATION = parse("duration|1h|60m|1mo2d|-3d|5ns");

  private static Type parse(String line) {
    List<String> words = List.of(line.split("\\|", -1));
    List<Value> pool = words.stream().skip(1).map(Value::ofNative).toList();
    return new Type(words.getFirst(), false, List.of(), pool);
  }

  static Type anyNative(Dice dice) {
    Type type = parse(dice.chance(20) ? NATIVES.getFirst() : dice.pick(NATIVES));
    return new Type(type.name, false, List.of(), dice.some(type.pool, 3, 5));
  }

  static Type user(Dice dice) {
    List<Type> fields = new ArrayList<>(dice.repeat(2, 3, () -> anyNative(dice)));
    if (dice.chance(30)) {
      fields.add(new Type("set", true, List.of(anyNative(dice)), List.of()));
    }
    return new Type(USER, false, fields, List.of());
  }

  /** A type that one cell holds, so that it can be a key or an element. */
  static Type anyFrozen(Dice dice, Type user, int depth) {
    if (depth == 0 || dice.chance(78)) {
      return anyNative(dice);
    }
    if (dice.chance(35)) {
      List<Type> fields = dice.repeat(1, 3, () -> anyFrozen(dice, user, depth - 1));
      return new Type("tuple", false, fields, List.of());
    }
    Type open = anyMultiCell(dice, user, depth - 1);
    return new Type(open.name, true, open.parts, List.of());
  }

  static Type anyMultiCell(Dice dice, Type user, int depth) {
    String name = dice.pick("list", "set", "map", USER);
    if (name.equals(USER)) {
      return user;
    }
    Type first = anyFrozen(dice, user, depth);
    Type second = dice.chance(40) ? first : anyFrozen(dice, user, depth);
    return new Type(
        name, false, name.equals("map") ? List.of(first, second) : List.of(first), List.of());
  }

  static Type vector() {
    return new Type("vector", false, List.of(parse("float|0.5|1.0|-2.0")), List.of());
  }

  boolean is(String... names) {
    return List.of(names).contains(name);
  }

  boolean isCollection() {
    return is("list", "set", "map");
  }

  boolean isMultiCell() {
    return !frozen && (isCollection() || is(USER));
  }

  boolean isNumber() {
    return is("int", "bigint", "smallint", "tinyint", "varint", "decimal", "double", "float");
  }

  Type keys() {
    return new Type("set", false, List.of(parts.getFirst()), List.of());
  }

  String cql() {
    String inner = parts.stream().map(Type::cql).collect(joining(", "));
    String plain =
        parts.isEmpty() || is(USER) ? name : name + "<" + inner + (is("vector") ? ", 2>" : ">");
    return frozen ? "frozen<" + plain + ">" : plain;
  }

  Value value(Dice dice) {
    Type first = parts.isEmpty() ? this : parts.getFirst();
    return switch (name) {
      case "list" -> Value.join("[]", "[]", dice.repeat(0, 3, () -> first.value(dice)));
      case "vector" -> Value.join("[]", "[]", dice.repeat(2, 2, () -> first.value(dice)));
      case "set" -> Value.joinUnsorted("[]", dice.repeat(0, 3, () -> first.value(dice)));
      case "tuple" -> Value.join("()", "[]", parts.stream().map(part -> part.field(dice)).toList());
      case "map" -> Value.joinUnsorted("{}", entries(dice));
      case USER -> Value.join("{}", "{}", fields(dice));
      default -> dice.pick(pool);
    };
  }

  private Value field(Dice dice) {
    return dice.chance(15) ? Value.NULL : value(dice);
  }

  private List<Value> entries(Dice dice) {
    List<Value> entries = new ArrayList<>();
    // Which value Cassandra keeps for a repeated key is chance, and nested keys repeat unseen.
    Type keys = parts.getFirst();
    Value shared = parts.getLast().value(dice);
    for (Value key : dice.repeat(0, 3, () -> keys.value(dice)).stream().distinct().toList()) {
      Value value = keys.parts.isEmpty() ? parts.getLast().value(dice) : shared;
      entries.add(Value.pair(key, value));
    }
    return entries;
  }

  private List<Value> fields(Dice dice) {
    List<Value> fields = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      if (i == 0 || dice.chance(80)) {
        fields.add(Value.pair(Value.ofNative("f" + i), parts.get(i).field(dice)));
      }
    }
    return fields;
  }
}
