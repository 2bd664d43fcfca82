package io.millrace.protocol.types;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.internal.core.metadata.token.Murmur3Token;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3TokenFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Murmur3Test {
  @Test
  void tokensEqualTheDrivers() {
    Random random = new Random(1);
    byte[] bytes = new byte[80];
    for (int i = 0; i < 2000; i++) {
      random.nextBytes(bytes);
      int length = 1 + i % 70;
      ByteBuffer key = ByteBuffer.wrap(Arrays.copyOfRange(bytes, 3, 3 + length));
      assertThat(Murmur3.token(bytes, 3, length))
          .isEqualTo(((Murmur3Token) new Murmur3TokenFactory().hash(key)).getValue());
    }
  }

  @Test
  void theEmptyKeyHasTheMinimumToken() {
    assertThat(Murmur3.token(new byte[0])).isEqualTo(Long.MIN_VALUE);
  }
}
