package io.millrace.query;

import io.millrace.protocol.wire.BigEndian;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/** The id of a prepared statement: a hash of its text, and so the same on every node. */
record StatementId(long high, long low) {
  static final int BYTES = 2 * Long.BYTES;

  /** The keyspace is null unless the statement depends on it. */
  static StatementId of(@Nullable String keyspace, byte[] text) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(((keyspace == null ? "" : keyspace) + "\0").getBytes(StandardCharsets.UTF_8));
      return read(digest.digest(text), 0);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java runtime has SHA-256", e);
    }
  }

  static StatementId read(byte[] bytes, int offset) {
    return new StatementId(
        BigEndian.getLong(bytes, offset), BigEndian.getLong(bytes, offset + Long.BYTES));
  }

  byte[] toBytes() {
    return ByteBuffer.allocate(BYTES).putLong(high).putLong(low).array();
  }
}
