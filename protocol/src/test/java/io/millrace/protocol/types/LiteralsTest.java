package io.millrace.protocol.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.ErrorCode;
import java.time.LocalDate;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiteralsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TINYINT   | -128                                 | -128
          SMALLINT  | 32767                                | 32767
          INT       | -0000000000000000000012              | -12
          BIGINT    | -9223372036854775808                 | -9223372036854775808
          VARINT    | 123456789012345678901234567890       | 123456789012345678901234567890
          DECIMAL   | 1.50e-1                              | 0.150
          FLOAT     | -infinity                            | -Infinity
          DOUBLE    | -NAN                                 | NaN
          DOUBLE    | 3                                    | 3.0
          BOOLEAN   | TRUE                                 | true
          INET      | ::1                                  | /0:0:0:0:0:0:0:1
          UUID      | 123E4567-e89b-42d3-a456-426614174000 | 123e4567-e89b-42d3-a456-426614174000
          TIMESTAMP | -1                                   | 1969-12-31T23:59:59.999Z
          TIMESTAMP | 2011-02-03 04:05+0000                | 2011-02-03T04:05:00Z
          TIMESTAMP | 2011-2-3 4:5:6-01                    | 2011-02-03T05:05:06Z
          TIMESTAMP | 2011-02-03 04:05:06.078Z             | 2011-02-03T04:05:06.078Z
          TIMESTAMP | 1911-02-03T04:05:06Z                 | 1911-02-03T04:05:06Z
          TIMESTAMP | 2011-02-28 24:00:00Z                 | 2011-03-01T00:00:00Z
          TIMESTAMP | 2011-02-30 04:05:06Z                 | 2011-02-28T04:05:06Z
          TIMESTAMP | 2011-02-03T04:05:06.7Z               | 2011-02-03T04:05:06.700Z
          TIMESTAMP | 2011-02-03T04:05:06.123456+05:30     | 2011-02-02T22:35:06.123Z
          TIMESTAMP | 2011-02-03 04:05:06 +0100            | 2011-02-03T03:05:06Z
          TIMESTAMP | 2011-02-03 04:05:06 PST              | 2011-02-03T12:05:06Z
          TIMESTAMP | 2011-02-03 UTC                       | 2011-02-03T00:00:00Z
          TIMESTAMP | 2011-02-03-0100                      | 2011-02-03T01:00:00Z
          DATE      | 2147483649                           | 1970-01-02
          DATE      | -5877641-06-23                       | -5877641-06-23
          TIME      | 8:12:54.12                           | 08:12:54.120
          TIME      | 86399999999999                       | 23:59:59.999999999
          DURATION  | 1Y14mo2w1d25h1m1s1ms1µs1ns           | 2y2mo15d25h1m1s1ms1us1ns
          DURATION  | -P1Y2M3DT4H5M6S                      | -1y2mo3d4h5m6s
          DURATION  | P2W                                  | 14d
          DURATION  | P0001-02-03T04:05:06                 | 1y2mo3d4h5m6s
          """)
  void constantsAreRead(NativeType type, String constant, String expected) {
    assertThat(Values.decode(type, Literals.parse(type, constant))).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "TINYINT,128",
    "SMALLINT,-32769",
    "INT,2147483648",
    "INT,-",
    "BIGINT,9223372036854775808",
    "DECIMAL,NaN",
    "ASCII,é",
    "BLOB,0xabc",
    "BLOB,0xzz",
    "INET,localhost",
    "INET,1.2.3.256",
    "TIMEUUID,123e4567-e89b-42d3-a456-426614174000",
    "UUID,123",
    "TIMESTAMP,2011-13-01",
    "TIMESTAMP,yesterday",
    "TIMESTAMP,999999999-01-01",
    "DATE,2011-02-30",
    "DATE,-1",
    "DATE,4294967296",
    "DATE,''",
    "TIME,24:00:00",
    "TIME,86400000000000",
    "TIME,12:00",
    "DURATION,1m1h",
    "DURATION,1h1h",
    "DURATION,2147483648d",
    "DURATION,1x",
    "DURATION,P1W1D"
  })
  void badConstantsAreInvalid(NativeType type, String constant) {
    assertThatThrownBy(() -> Literals.parse(type, constant))
        .isInstanceOfSatisfying(
            CqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID));
  }

  @Test
  void blobsAreHexadecimal() {
    assertThat(Literals.parse(NativeType.BLOB, "0X00fF")).containsExactly(0, -1);
    assertThat(Literals.parse(NativeType.BLOB, "0x")).isEmpty();
  }

  @Test
  void aTimestampWithNoZoneIsInTheNodes() {
    assertThat(
            Values.decode(NativeType.TIMESTAMP, Literals.parse(NativeType.TIMESTAMP, "2011-02-03")))
        .isEqualTo(LocalDate.of(2011, 2, 3).atStartOfDay(ZoneId.systemDefault()).toInstant());
  }

  @Test
  void anEndlessNumberIsRefusedByItsLimit() {
    assertThatThrownBy(() -> Literals.parse(NativeType.VARINT, "9".repeat(1_000_000)))
        .hasMessageContaining("limit of " + Literals.MAX_NUMBER_LENGTH);
  }
}
