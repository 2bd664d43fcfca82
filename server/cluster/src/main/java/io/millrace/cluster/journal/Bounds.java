package io.millrace.cluster.journal;

import io.millrace.storage.disk.Checksums;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Which records a journal holds. The end moves only after the records below it are durable, so a
 * start reads no segment, and a torn tail is never mistaken for damage, nor damage for a torn tail.
 *
 * <pre>
 * | i32 version | i32 identity | i64 start | i64 end | u32 CRC-32C of all before it |
 * </pre>
 */
record Bounds(int identity, long start, long end) {
  private static final int VERSION = 1;
  private static final int BYTES = 28;

  static Bounds read(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.length != BYTES || in.getInt(BYTES - Integer.BYTES) != checksum(bytes)) {
      throw new IOException(file + " is damaged; restore it, or move its directory away");
    }
    if (in.getInt() != VERSION) {
      throw new IOException(file + " has a format that this Millrace does not know");
    }
    return new Bounds(in.getInt(), in.getLong(), in.getLong());
  }

  /** In place: it is less than a sector, which a disk writes whole, and it needs no free space. */
  void overwrite(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.write(ByteBuffer.wrap(toBytes()));
      channel.force(false);
    }
  }

  byte[] toBytes() {
    ByteBuffer out = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    out.putInt(VERSION).putInt(identity).putLong(start).putLong(end);
    return out.putInt(checksum(out.array())).array();
  }

  private static int checksum(byte[] bytes) {
    return Checksums.crc32c(bytes, 0, BYTES - Integer.BYTES);
  }
}
