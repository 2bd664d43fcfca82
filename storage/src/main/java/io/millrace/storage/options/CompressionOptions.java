package io.millrace.storage.options;

import static io.millrace.storage.options.OptionReader.refusal;
import static io.millrace.storage.options.OptionReader.require;

import io.millrace.storage.options.Compression.Codec;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A table's {@code compression} option, checked. */
public final class CompressionOptions {
  private static final String PACKAGE = "org.apache.cassandra.io.compress.";
  private static final String CLASS = "class";
  private static final String ENABLED = "enabled";
  private static final String CHUNK_LENGTH = "chunk_length_in_kb";
  private static final Map<String, String> OLDER_NAMES =
      Map.of("sstable_compression", CLASS, "chunk_length_kb", CHUNK_LENGTH);

  private final Map<String, String> normalized = new TreeMap<>();
  private final Compression compression;

  public CompressionOptions(Map<String, String> options) {
    options.forEach(this::putUnderCurrentName);
    OptionReader reader = new OptionReader(normalized);
    String name = reader.text(CLASS);
    // The empty name is how older schemas turn compression off.
    boolean off = options.isEmpty() || "".equals(options.get("sstable_compression"));
    boolean enabled = reader.flag(ENABLED, true) && !off;
    int chunkKib = reader.integer(CHUNK_LENGTH, 16);
    require(
        chunkKib > 0 && chunkKib < 1 << 21 && Integer.bitCount(chunkKib) == 1,
        "Invalid value for %s: it must be a positive power of 2 below 2097152, not %d",
        CHUNK_LENGTH,
        chunkKib);
    if (!enabled) {
      require(
          off || (name == null && reader.unread().isEmpty()),
          "If the 'enabled' option is set to false no other options must be specified");
      normalized.clear();
      normalized.put(ENABLED, "false");
      compression = Compression.NONE;
      return;
    }
    if (name == null) {
      throw refusal("Missing sub-option 'class' for the 'compression' option.");
    }
    require(
        !name.isEmpty(),
        "The 'class' option must not be empty. To disable compression use 'enabled' : false");
    String simpleName = name.startsWith(PACKAGE) ? name.substring(PACKAGE.length()) : name;
    compression = read(simpleName, reader);
    require(
        reader.unread().isEmpty(),
        "Unknown compression options %s",
        String.join(", ", reader.unread()));
    normalized.remove(ENABLED);
    normalized.put(CLASS, PACKAGE + simpleName);
    normalized.put(CHUNK_LENGTH, Integer.toString(chunkKib));
  }

  public Compression compression() {
    return compression;
  }

  public Map<String, String> normalized() {
    return Collections.unmodifiableMap(normalized);
  }

  private void putUnderCurrentName(String name, String value) {
    String current = OLDER_NAMES.getOrDefault(name, name);
    require(
        normalized.put(current, value) == null,
        "The '%s' option must not be given together with its older name",
        current);
  }

  private static Compression read(String name, OptionReader reader) {
    double ratio = reader.real("min_compress_ratio", 0);
    require(
        ratio == 0 || ratio >= 1,
        "min_compress_ratio can either be 0 or greater than or equal to 1");
    return switch (name) {
      case "LZ4Compressor" -> {
        boolean high = reader.choice("lz4_compressor_type", List.of("fast", "high")).equals("high");
        int level = level(reader, "lz4_high_compressor_level", 9, 1, 17);
        yield new Compression(Codec.LZ4, high ? level : 0, ratio);
      }
      case "ZstdCompressor" ->
          new Compression(Codec.ZSTD, level(reader, "compression_level", 3, -131_072, 22), ratio);
      case "SnappyCompressor" -> new Compression(Codec.LZ4, 0, ratio);
      case "DeflateCompressor" -> new Compression(Codec.ZSTD, 0, ratio);
      case "NoopCompressor" -> Compression.NONE;
      default ->
          throw refusal(
              "Could not create Compression for type %s: use LZ4Compressor or ZstdCompressor",
              name);
    };
  }

  private static int level(OptionReader reader, String name, int fallback, int min, int max) {
    int level = reader.integer(name, fallback);
    require(
        level >= min && level <= max,
        "%s=%d is invalid: it must be from %d to %d",
        name,
        level,
        min,
        max);
    return level;
  }
}
