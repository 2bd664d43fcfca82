package io.millrace.node.config;

import io.millrace.cluster.repair.RepairSettings;
import io.millrace.cluster.tls.TlsFiles;
import io.millrace.stages.Limits;
import io.millrace.stages.Transport;
import io.millrace.storage.disk.Disks;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gathers settings from their sources, a later one over an earlier one. Each value is checked as it
 * is given, so that a message can say where it came from. Throws {@link SettingsException}.
 */
public final class SettingsBuilder {
  /** Names the file, and so is not a setting in it. */
  public static final String CONFIG_VARIABLE = "MILLRACE_CONFIG";

  private final Map<Setting, String> texts = new EnumMap<>(Setting.class);
  private @Nullable String password;
  private final Map<Setting, Object> values = new EnumMap<>(Setting.class);

  public SettingsBuilder file(Path file) {
    for (SettingsFile.Line line : SettingsFile.read(file)) {
      set(find(line.key(), Setting::key, line.origin()), line.value(), line.origin());
    }
    return this;
  }

  public SettingsBuilder environment(Map<String, String> variables) {
    for (Map.Entry<String, String> variable : new TreeMap<>(variables).entrySet()) {
      String name = variable.getKey();
      switch (name) {
        case CONFIG_VARIABLE, "MILLRACE_JAVA_OPTIONS" -> {}
        case Credentials.VARIABLE -> password = variable.getValue();
        default -> {
          if (name.startsWith(Setting.VARIABLE_PREFIX)) {
            set(find(name, Setting::variable, "environment"), variable.getValue(), name);
          }
        }
      }
    }
    return this;
  }

  /** Takes {@code key=value}. */
  public SettingsBuilder assign(String assignment, String origin) {
    int equals = assignment.indexOf('=');
    if (equals < 0) {
      throw new SettingsException(origin + ": '" + assignment + "' must be written KEY=VALUE");
    }
    Setting setting = find(assignment.substring(0, equals).strip(), Setting::key, origin);
    return set(setting, assignment.substring(equals + 1), origin);
  }

  public SettingsBuilder set(Setting setting, String text, String origin) {
    values.put(setting, setting.parse(text.strip(), origin));
    texts.put(setting, text.strip());
    return this;
  }

  public Settings build(Machine machine) {
    InetAddress address = get(Setting.ADDRESS, InetAddress.class);
    MemoryBudget budget = Sizing.budget(machine, unlessAuto(Setting.MEMORY, Long.class));
    int shards = Sizing.shards(machine, budget, unlessAuto(Setting.SHARDS, Integer.class));
    return new Settings(
        path(Setting.DATA_DIR),
        address,
        advertisedAddress(address),
        get(Setting.PORT, Integer.class),
        adminPort(),
        ports(),
        peers(address),
        credentials(),
        shards,
        Sizing.pinnedCores(machine, shards, unlessAuto(Setting.STAGES_PIN, Boolean.class)),
        budget.totalBytes(),
        budget.heapBytes() / shards,
        budget.storageBytesPerShard(shards),
        get(Setting.CACHE, Boolean.class),
        get(Setting.CLUSTER_NAME, String.class),
        get(Setting.DATACENTER, String.class),
        get(Setting.RACK, String.class),
        Sizing.maxFrameBytes(budget, shards, unlessAuto(Setting.MAX_FRAME_SIZE, Long.class)),
        get(Setting.REQUEST_TIMEOUT, Duration.class),
        new HintSettings(
            get(Setting.HINTS_WINDOW, Duration.class), get(Setting.HINTS_MAX_SIZE, Long.class)),
        new RepairSettings(
            get(Setting.REPAIR_INTERVAL, Duration.class),
            get(Setting.REPAIR_SHARE, Integer.class),
            get(Setting.STREAM_SHARE, Integer.class)),
        new Monitoring(
            get(Setting.SLOW_QUERY_THRESHOLD, Duration.class),
            get(Setting.SLOW_QUERY_LITERALS, Boolean.class),
            get(Setting.STALL_THRESHOLD, Duration.class)),
        new StreamSettings(
            get(Setting.AUDIT, Boolean.class),
            get(Setting.AUDIT_CATEGORIES, Form.Categories.Chosen.class).all(),
            get(Setting.AUDIT_VALUES, Boolean.class),
            get(Setting.AUDIT_MAX_SIZE, Long.class),
            get(Setting.CDC_MAX_SIZE, Long.class)),
        shown(),
        new Limits(
            get(Setting.STAGES_MAX_BATCH, Integer.class),
            get(Setting.STAGES_QUOTA, Duration.class).toNanos()),
        unlessAuto(Setting.TRANSPORT, String.class).map(word -> Transport.valueOf(upper(word))),
        Disks.Preference.valueOf(upper(get(Setting.DISK, String.class))),
        get(Setting.AUTO_SNAPSHOT_TTL, Duration.class),
        get(Setting.STORAGE_SALVAGE, Boolean.class),
        get(Setting.LOG_LEVEL, String.class));
  }

  /** Where a command on this machine reaches the admin port. */
  public InetSocketAddress adminAddress() {
    InetAddress address = get(Setting.ADDRESS, InetAddress.class);
    return new InetSocketAddress(
        address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address,
        get(Setting.ADMIN_PORT, Integer.class));
  }

  public PortSettings ports() {
    boolean mutual = get(Setting.TLS_REQUIRE_CLIENT_CERTIFICATE, Boolean.class);
    needs(Setting.TLS_CERTIFICATE, isGiven(Setting.TLS_CERTIFICATE), Setting.TLS_KEY);
    needs(Setting.TLS_KEY, isGiven(Setting.TLS_KEY), Setting.TLS_CERTIFICATE);
    needs(Setting.TLS_AUTHORITIES, isGiven(Setting.TLS_AUTHORITIES), Setting.TLS_CERTIFICATE);
    needs(Setting.TLS_REQUIRE_CLIENT_CERTIFICATE, mutual, Setting.TLS_AUTHORITIES);
    String names = get(Setting.ADMIN_HOST_NAMES, String.class).toLowerCase(Locale.ROOT);
    return new PortSettings(
        isGiven(Setting.TLS_CERTIFICATE)
            ? Optional.of(
                new TlsFiles(
                    path(Setting.TLS_CERTIFICATE),
                    path(Setting.TLS_KEY),
                    isGiven(Setting.TLS_AUTHORITIES) ? path(Setting.TLS_AUTHORITIES) : null))
            : Optional.empty(),
        mutual,
        isGiven(Setting.ADMIN_HOST_NAMES) ? List.of(names.split("[,\\s]+")) : List.of(),
        get(Setting.LOGIN_TIMEOUT, Duration.class),
        get(Setting.MAX_QUEUE_WAIT, Duration.class));
  }

  private PeerSettings peers(InetAddress address) {
    boolean tls = isGiven(Setting.PEER_TLS_CERTIFICATE);
    boolean seeded = isGiven(Setting.SEEDS);
    needs(Setting.PEER_TLS_CERTIFICATE, tls, Setting.PEER_TLS_KEY);
    needs(Setting.PEER_TLS_KEY, isGiven(Setting.PEER_TLS_KEY), Setting.PEER_TLS_AUTHORITIES);
    needs(
        Setting.PEER_TLS_AUTHORITIES,
        isGiven(Setting.PEER_TLS_AUTHORITIES),
        Setting.PEER_TLS_CERTIFICATE);
    needs(Setting.REPLACE, isGiven(Setting.REPLACE), Setting.SEEDS);
    if (seeded && !tls && (!address.isLoopbackAddress() || ports().requireClientCertificate())) {
      throw new SettingsException(
          "Off loopback or with mutual TLS, peers must show certificates: set peer.tls.certificate,"
              + " peer.tls.key and peer.tls.authorities");
    }
    int port =
        unlessAuto(Setting.PEER_PORT, Integer.class)
            .orElse(get(Setting.PORT, Integer.class) == 0 ? 0 : PeerSettings.DEFAULT_PORT);
    return new PeerSettings(
        port,
        seeded ? PeerSettings.parseSeeds(get(Setting.SEEDS, String.class), port) : List.of(),
        tls
            ? Optional.of(
                new TlsFiles(
                    path(Setting.PEER_TLS_CERTIFICATE),
                    path(Setting.PEER_TLS_KEY),
                    path(Setting.PEER_TLS_AUTHORITIES)))
            : Optional.empty(),
        isGiven(Setting.REPLACE) ? get(Setting.REPLACE, String.class) : "",
        get(Setting.REPLACE_VOTER_AFTER, Duration.class));
  }

  public Path dataDir() {
    return path(Setting.DATA_DIR);
  }

  private void needs(Setting setting, boolean isOn, Setting other) {
    if (isOn && !isGiven(other)) {
      throw new SettingsException(setting.key() + " needs " + other.key() + " to be set too");
    }
  }

  private boolean isGiven(Setting setting) {
    return !get(setting, String.class).equals(Form.NONE);
  }

  private Path path(Setting setting) {
    String text = get(setting, String.class);
    if (text.equals("~") || text.startsWith("~/")) {
      text = System.getProperty("user.home") + text.substring(1);
    }
    try {
      return Path.of(text).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw new SettingsException(
          setting.key() + " is not a path in this locale: " + e.getMessage());
    }
  }

  private Map<String, String> shown() {
    Map<String, String> shown = new TreeMap<>();
    for (Setting setting : Setting.values()) {
      if (!setting.key().matches(".*(password|secret).*")) {
        shown.put(setting.key(), texts.getOrDefault(setting, setting.defaultText()));
      }
    }
    return Collections.unmodifiableMap(shown);
  }

  public Credentials credentials() {
    return Credentials.of(
        password,
        isGiven(Setting.PASSWORD_FILE) ? path(Setting.PASSWORD_FILE) : null,
        get(Setting.RESET_PASSWORD, Boolean.class),
        get(Setting.ALLOW_UNAUTHENTICATED, Boolean.class));
  }

  private InetAddress advertisedAddress(InetAddress address) {
    InetAddress advertised =
        unlessAuto(Setting.ADVERTISED_ADDRESS, InetAddress.class).orElse(address);
    if (advertised.isAnyLocalAddress()) {
      throw new SettingsException(
          "Drivers cannot connect to "
              + advertised.getHostAddress()
              + ". Set advertised_address to the address at which they reach this node.");
    }
    return advertised;
  }

  private int adminPort() {
    int port = get(Setting.ADMIN_PORT, Integer.class);
    if (port != 0 && port == get(Setting.PORT, Integer.class)) {
      throw new SettingsException("port and admin.port are both " + port + "; change one");
    }
    return port;
  }

  private <T> Optional<T> unlessAuto(Setting setting, Class<T> type) {
    Object value = get(setting, Object.class);
    return value.equals(Form.AUTO) ? Optional.empty() : Optional.of(type.cast(value));
  }

  private <T> T get(Setting setting, Class<T> type) {
    Object given = values.get(setting);
    return type.cast(given != null ? given : setting.parse(setting.defaultText(), "default"));
  }

  private static Setting find(String name, Function<Setting, String> nameOf, String origin) {
    for (Setting setting : Setting.values()) {
      if (nameOf.apply(setting).equals(name)) {
        return setting;
      }
    }
    throw new SettingsException(
        "%s: there is no setting '%s'. The settings are %s."
            .formatted(
                origin,
                name,
                Arrays.stream(Setting.values()).map(nameOf).collect(Collectors.joining(", "))));
  }

  private static String upper(String word) {
    return word.toUpperCase(Locale.ROOT);
  }
}
