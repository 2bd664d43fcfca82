package io.millrace.protocol.types;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.protocol.wire.WireWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ComparableFormTest {
  @ParameterizedTest
  @EnumSource(NativeType.class)
  void nativeFormsKeepOrderAndDecode(NativeType type) {
    check(type, new RandomValues(1), 120);
  }

  @Property(tries = 400, seed = "1")
  void containerFormsKeepOrderAndDecode(@ForAll long seed) {
    RandomValues random = new RandomValues(seed);
    check(random.type(2), random, 12);
  }

  @Test
  void formsAreShort() {
    assertThat(form(NativeType.BIGINT, false, Values.encode(NativeType.BIGINT, 7))).hasSize(9);
    assertThat(form(NativeType.TEXT, false, Values.encode(NativeType.TEXT, "abc"))).hasSize(5);
  }

  @Test
  void addingAFieldChangesNoForm() {
    CqlType before = new TupleType(List.of(NativeType.INT));
    CqlType after = new TupleType(List.of(NativeType.INT, NativeType.TEXT));
    byte[] old = Values.encode(before, List.of(1));
    byte[] padded = Values.encode(after, Arrays.asList(1, null));
    assertThat(form(after, false, padded)).isEqualTo(form(before, false, old));
    assertThat(after.compare(old, padded)).isZero();
  }

  @Test
  void nullSortsBeforeTheEmptyValue() {
    WireWriter out = new WireWriter();
    ComparableForm.append(NativeType.TEXT, false, new byte[0], 0, -1, out);
    assertThat(ComparableForm.isNull(false, out.array(), 0)).isTrue();
    assertThat(Arrays.compareUnsigned(out.toByteArray(), form(NativeType.TEXT, false, new byte[0])))
        .isNegative();
  }

  private static void check(CqlType type, RandomValues random, int count) {
    List<byte[]> values = Stream.generate(() -> random.value(type)).limit(count).toList();
    for (boolean descending : new boolean[] {false, true}) {
      List<byte[]> forms = values.stream().map(value -> form(type, descending, value)).toList();
      for (int i = 0; i < count; i++) {
        checkRoundTrip(type, descending, values.get(i), forms.get(i));
        for (int j = 0; j < i; j++) {
          byte[] left = forms.get(i);
          byte[] right = forms.get(j);
          int expected =
              Integer.signum(type.compare(values.get(i), values.get(j))) * (descending ? -1 : 1);
          // Comparing only the common length also shows that neither is a prefix of the other.
          int common = Math.min(left.length, right.length);
          assertThat(Integer.signum(Arrays.compareUnsigned(left, 0, common, right, 0, common)))
              .as("%s", type)
              .isEqualTo(expected);
        }
      }
    }
  }

  private static void checkRoundTrip(CqlType type, boolean descending, byte[] value, byte[] form) {
    type.validate(value, 0, value.length);
    assertThat(form[0] & 0xFF).isBetween(0x01, 0xFE);
    byte[] shifted = new byte[3 + form.length];
    System.arraycopy(form, 0, shifted, 3, form.length);
    WireWriter out = new WireWriter(0);
    assertThat(ComparableForm.skip(type, descending, shifted, 3)).isEqualTo(shifted.length);
    assertThat(ComparableForm.decode(type, descending, shifted, 3, out)).isEqualTo(shifted.length);
    assertThat(type.compare(out.toByteArray(), value)).as("%s", type).isZero();
    if (ComparableForm.isLossless(type)) {
      assertThat(out.toByteArray()).as("%s", type).isEqualTo(value);
    }
  }

  private static byte[] form(CqlType type, boolean descending, byte[] value) {
    WireWriter out = new WireWriter(0);
    ComparableForm.append(type, descending, value, 0, value.length, out);
    return out.toByteArray();
  }
}
