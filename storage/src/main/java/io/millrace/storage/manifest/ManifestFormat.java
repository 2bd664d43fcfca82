package io.millrace.storage.manifest;

import io.millrace.storage.StorageException;
import io.millrace.storage.disk.Checksums;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.file.UnsupportedFormatException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A manifest's bytes. Numbers are big-endian.
 *
 * <pre>
 * manifest:  u32 CRC32C of all that follows | "MRMF" | u32 version | i32 shard count
 *            | i64 generation | i64 log start | i64 captured position | i64 watched position
 *            | i64 next file id | i32 table count | tables | zeros to the end of a block
 * table:     i32 id | i64 flushed position | i32 file count | files
 * file:      i64 id | i64 first token | u64 first stripe | u64 last stripe
 * </pre>
 */
final class ManifestFormat {
  private static final int MAGIC = 0x4d524d46;
  private static final int VERSION = 1;

  private ManifestFormat() {}

  /** Gives whole blocks, and at least this many bytes. */
  static byte[] encode(Manifest manifest, int minBytes) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(0);
      out.writeInt(MAGIC);
      out.writeInt(VERSION);
      out.writeInt(manifest.shardCount());
      out.writeLong(manifest.generation());
      out.writeLong(manifest.logStart());
      out.writeLong(manifest.capturedPosition());
      out.writeLong(manifest.watchedPosition());
      out.writeLong(manifest.nextFileId());
      out.writeInt(manifest.tables().size());
      for (Map.Entry<Integer, Manifest.Table> entry : manifest.tables().entrySet()) {
        Manifest.Table table = entry.getValue();
        out.writeInt(entry.getKey());
        out.writeLong(table.flushedPosition());
        out.writeInt(table.files().size());
        for (Manifest.File file : table.files()) {
          out.writeLong(file.id());
          out.writeLong(file.firstToken());
          out.writeLong(file.firstStripe());
          out.writeLong(file.lastStripe());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] file =
        Arrays.copyOf(bytes.toByteArray(), Disk.alignUp(Math.max(bytes.size(), minBytes)));
    return ByteBuffer.wrap(file).putInt(checksum(file)).array();
  }

  static Manifest decode(byte[] file, Path path) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(file))) {
      if (in.readInt() != checksum(file) || in.readInt() != MAGIC) {
        throw damaged(path);
      }
      int version = in.readInt();
      if (version != VERSION) {
        throw new UnsupportedFormatException(path, version, VERSION);
      }
      return new Manifest(
          in.readInt(),
          in.readLong(),
          in.readLong(),
          in.readLong(),
          in.readLong(),
          in.readLong(),
          readTables(in));
    } catch (IOException _) {
      throw damaged(path);
    }
  }

  private static Map<Integer, Manifest.Table> readTables(DataInputStream in) throws IOException {
    Map<Integer, Manifest.Table> tables = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      tables.put(in.readInt(), new Manifest.Table(in.readLong(), readFiles(in)));
    }
    return tables;
  }

  private static List<Manifest.File> readFiles(DataInputStream in) throws IOException {
    List<Manifest.File> files = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      files.add(new Manifest.File(in.readLong(), in.readLong(), in.readLong(), in.readLong()));
    }
    return files;
  }

  private static int checksum(byte[] file) {
    return Checksums.crc32c(file, Integer.BYTES, file.length - Integer.BYTES);
  }

  private static StorageException damaged(Path path) {
    return new StorageException(
        "Manifest "
            + path
            + " is damaged: the checksum at offset 0 does not match. Restore it,"
            + " or start once with --set storage.salvage=true.");
  }
}
