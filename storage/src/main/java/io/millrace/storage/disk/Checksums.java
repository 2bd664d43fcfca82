package io.millrace.storage.disk;

import java.util.zip.CRC32C;

/** Checksums of small files that are held on the heap. */
public final class Checksums {
  private Checksums() {}

  public static int crc32c(byte[] bytes, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }
}
