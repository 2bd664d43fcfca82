package io.millrace.node.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.catalog.Catalog;
import io.millrace.catalog.Extracts;
import io.millrace.query.schema.Describer;
import io.millrace.storage.disk.DurablePaths;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * A snapshot's directory, which needs nothing outside it.
 *
 * <pre>
 * manifest.json                             {"format", "sha256" of the contents, "contents"}
 * catalog                                   the schema, and the roles if all was taken
 * schema.cql                                the schema again, for people
 * data/KEYSPACE/TABLE/FINGERPRINT.sorted
 * </pre>
 */
public final class SnapshotFormat {
  private static final int VERSION = 1;
  private static final String MANIFEST = "manifest.json";
  private static final String CATALOG = "catalog";
  private static final int FINGERPRINTED_BYTES = 8192;
  private static final int FINGERPRINT_DIGITS = 32;
  private static final long MAX_METADATA_BYTES = 32 << 20;
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Envelope(int format, String sha256, Object contents) {}

  private SnapshotFormat() {}

  /** Returns the digest for the manifest. */
  static String writeSchema(Path snapshot, Catalog extract) throws IOException {
    byte[] catalog = Extracts.encode(extract);
    FileTree.write(snapshot.resolve(CATALOG), catalog);
    FileTree.write(snapshot.resolve("schema.cql"), Describer.script(extract).getBytes(UTF_8));
    return digest(catalog);
  }

  public static Catalog readSchema(Path snapshot, Contents contents) throws IOException {
    Path file = snapshot.resolve(CATALOG);
    byte[] catalog = read(file);
    if (!digest(catalog).equals(contents.catalogDigest())) {
      throw damaged(file);
    }
    return Extracts.decode(catalog, file);
  }

  static void writeManifest(Path snapshot, Contents contents) throws IOException {
    writeSealed(snapshot.resolve(MANIFEST), contents);
  }

  public static Contents readManifest(Path snapshot) throws IOException {
    return readSealed(snapshot.resolve(MANIFEST), Contents.class);
  }

  /** Writes JSON with its digest, atomically and durably. */
  static void writeSealed(Path file, Object contents) throws IOException {
    Envelope envelope = new Envelope(VERSION, digest(JSON.writeValueAsBytes(contents)), contents);
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    FileTree.write(draft, JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(envelope));
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    DurablePaths.sync(file.resolveSibling("."));
  }

  static <T> T readSealed(Path file, Class<T> type) throws IOException {
    try {
      JsonNode envelope = JSON.readTree(read(file));
      int format = envelope.path("format").asInt(VERSION);
      if (format != VERSION) {
        throw new SnapshotException(
            "%s has format %d, and this Millrace reads format %d."
                .formatted(file, format, VERSION));
      }
      T contents = JSON.treeToValue(envelope.path("contents"), type);
      if (contents == null
          || !digest(JSON.writeValueAsBytes(contents)).equals(envelope.path("sha256").asText())) {
        throw damaged(file);
      }
      return contents;
    } catch (JacksonException _) {
      throw damaged(file);
    }
  }

  /**
   * Tells a table's files apart without reading them whole. A file ends with its index and
   * statistics, and its blocks have checksums of their own.
   */
  static String fingerprint(Path sorted) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(sorted.toFile(), "r")) {
      byte[] end = new byte[(int) Math.min(file.length(), FINGERPRINTED_BYTES)];
      file.seek(file.length() - end.length);
      file.readFully(end);
      return digest(end).substring(0, FINGERPRINT_DIGITS);
    }
  }

  /** Lists the files that are missing, cut short or not the ones that were taken. */
  static List<String> checkFiles(Path snapshot, List<Contents.TableFiles> tables)
      throws IOException {
    List<String> faults = new ArrayList<>();
    for (Contents.TableFiles table : tables) {
      for (Contents.File file : table.files()) {
        checkFile(file.in(table.directory(snapshot)), file).ifPresent(faults::add);
      }
    }
    return faults;
  }

  static Optional<String> checkFile(Path path, Contents.File file) throws IOException {
    if (!Files.isRegularFile(path)) {
      return Optional.of(missing(path));
    }
    if (Files.size(path) != file.bytes()) {
      return Optional.of(
          "%s has %d bytes, not %d.".formatted(path, Files.size(path), file.bytes()));
    }
    return fingerprint(path).equals(file.fingerprint())
        ? Optional.empty()
        : Optional.of(path + " is damaged, or is another file under its name.");
  }

  private static byte[] read(Path file) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new SnapshotException(missing(file));
    }
    if (Files.size(file) > MAX_METADATA_BYTES) {
      throw damaged(file);
    }
    return Files.readAllBytes(file);
  }

  private static String missing(Path file) {
    return file + " is missing, or the node's user may not read it.";
  }

  private static SnapshotException damaged(Path file) {
    return new SnapshotException(file + " is damaged: its checksum does not match.");
  }

  private static String digest(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("every Java runtime has SHA-256", e);
    }
  }
}
