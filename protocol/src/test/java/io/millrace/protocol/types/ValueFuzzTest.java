package io.millrace.protocol.types;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.ErrorCode;
import io.millrace.protocol.json.JsonReader;
import io.millrace.protocol.json.JsonWriter;
import io.millrace.protocol.wire.Utf8;
import io.millrace.protocol.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** In each input, the first byte chooses the type. */
class ValueFuzzTest {
  private static final List<CqlType> TYPES = types();

  /** Whatever passes validation can be ordered, stored as a key and printed. */
  @MethodSource("validValues")
  @FuzzTest(maxDuration = "1m")
  void values(byte[] input) {
    if (input.length == 0) {
      return;
    }
    CqlType type = TYPES.get(input[0] & 0xFF);
    WireWriter canonical = new WireWriter();
    try {
      type.validate(input, 1, input.length - 1);
    } catch (CqlException e) {
      assertThat(e.code()).isEqualTo(ErrorCode.INVALID);
      return;
    }
    CanonicalForm.append(type, input, 1, input.length - 1, canonical);
    checkUsable(type, canonical.toByteArray());
  }

  /** Any JSON gives an error or a valid value. */
  @MethodSource("validJson")
  @FuzzTest(maxDuration = "1m")
  void json(byte[] input) {
    if (input.length == 0 || !Utf8.isValid(input, 1, input.length - 1)) {
      return;
    }
    CqlType type = TYPES.get(input[0] & 0xFF);
    WireWriter value = new WireWriter();
    try {
      if (!JsonReader.append(type, input, 1, input.length - 1, value)) {
        return;
      }
    } catch (CqlException e) {
      assertThat(e.code()).isEqualTo(ErrorCode.INVALID);
      return;
    }
    checkUsable(type, value.toByteArray());
  }

  static Stream<byte[]> validValues() {
    return seeds(false);
  }

  static Stream<byte[]> validJson() {
    return seeds(true);
  }

  private static Stream<byte[]> seeds(boolean asJson) {
    RandomValues random = new RandomValues(2);
    return IntStream.range(0, TYPES.size())
        .mapToObj(
            i -> {
              byte[] value = random.value(TYPES.get(i));
              WireWriter seed = new WireWriter();
              seed.writeByte(i);
              if (asJson) {
                JsonWriter.append(TYPES.get(i), value, 0, value.length, seed);
              } else {
                seed.writeRaw(value);
              }
              return seed.toByteArray();
            });
  }

  private static void checkUsable(CqlType type, byte[] value) {
    type.validate(value, 0, value.length);
    WireWriter form = new WireWriter();
    ComparableForm.append(type, true, value, 0, value.length, form);
    WireWriter decoded = new WireWriter();
    assertThat(ComparableForm.decode(type, true, form.array(), 0, decoded))
        .isEqualTo(ComparableForm.skip(type, true, form.array(), 0))
        .isEqualTo(form.length());
    assertThat(type.compare(value, decoded.toByteArray())).isZero();
    WireWriter json = new WireWriter();
    JsonWriter.append(type, value, 0, value.length, json);
    assertThat(Utf8.isValid(json.array(), 0, json.length())).isTrue();
  }

  private static List<CqlType> types() {
    List<CqlType> types = new ArrayList<>(List.of(NativeType.values()));
    RandomValues random = new RandomValues(1);
    while (types.size() < 256) {
      types.add(random.type(1 + types.size() % 3));
    }
    return List.copyOf(types);
  }
}
