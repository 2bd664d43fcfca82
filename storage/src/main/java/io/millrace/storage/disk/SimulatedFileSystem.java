package io.millrace.storage.disk;

import static io.millrace.storage.disk.Disk.BLOCK;

import io.millrace.stages.Scheduler;
import io.millrace.storage.disk.DiskException.Kind;
import io.millrace.storage.disk.SimulatedDirectory.Child;
import io.millrace.storage.disk.SimulatedDirectory.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A file system in memory that does the worst that a real one may, repeatably from a seed. Each
 * shard {@linkplain #attach attaches} a {@link Disk}; the other methods are the hand of the test,
 * and take effect at once and durably.
 *
 * <p>One thread turns all the attached schedulers and makes all calls.
 */
public final class SimulatedFileSystem {
  /** The ways to make something durable. */
  public enum Sync {
    /** A write to a file opened as {@link Disk.Mode#SYNCHRONOUS}. */
    SYNCHRONOUS_WRITE,
    FILE,
    DIRECTORY
  }

  final SplittableRandom random;
  private final SimulatedDirectory root = new SimulatedDirectory();
  private final List<SimulatedDisk> disks = new ArrayList<>();
  private final Set<Sync> ignored = EnumSet.noneOf(Sync.class);
  private long capacityBytes = Long.MAX_VALUE;
  private double errorRate;
  private Predicate<Path> faulty = _ -> true;

  public SimulatedFileSystem(long seed) {
    random = new SplittableRandom(seed);
  }

  /**
   * A disk whose operations complete in random order over the scheduler's next turns. A turn
   * reports work while any is in flight, and no time needs to pass.
   */
  public Disk attach(Scheduler scheduler) {
    SimulatedDisk disk = new SimulatedDisk(this);
    disks.add(disk);
    scheduler.addFlusher(disk::turn);
    return disk;
  }

  /**
   * Ends the process, as kill -9 does. What was in flight may or may not happen, and the disks that
   * were attached never complete anything again, nor touch memory. Unsynced data can still be read,
   * and can still be lost in a later {@link #crash}.
   */
  public void killProcess() {
    disks.forEach(SimulatedDisk::kill);
    disks.clear();
  }

  /** Cuts the power: ends the process, and keeps synced data and a random part of the rest. */
  public void crash() {
    killProcess();
    root.crash(random);
  }

  /** Files cannot grow once they take this much together. */
  public void setCapacity(long bytes) {
    capacityBytes = bytes;
  }

  /** Makes this share of all operations fail. A failed change may still have taken effect. */
  public void setErrorRate(double rate) {
    setErrorRate(rate, _ -> true);
  }

  /** Makes this share of the operations on some paths fail. */
  public void setErrorRate(double rate, Predicate<Path> paths) {
    errorRate = rate;
    faulty = paths;
  }

  /** From now on this kind of sync succeeds and does nothing, which a good test will notice. */
  public void ignore(Sync sync) {
    ignored.add(sync);
  }

  /** Flips bits of one byte. */
  public void damage(Path file, long offset) {
    SimulatedContent content = content(file);
    byte[] block = content.block(offset / BLOCK).clone();
    block[(int) (offset % BLOCK)] ^= (byte) random.nextInt(1, 256);
    content.putDurably(offset / BLOCK, block);
  }

  public byte[] read(Path file) {
    SimulatedContent content = content(file);
    byte[] bytes = new byte[Math.toIntExact(content.size())];
    for (int at = 0; at < bytes.length; at += BLOCK) {
      System.arraycopy(content.block(at / BLOCK), 0, bytes, at, Math.min(BLOCK, bytes.length - at));
    }
    return bytes;
  }

  /** Creates or replaces a file in a directory that exists. */
  public void write(Path file, byte[] bytes) {
    SimulatedContent content = new SimulatedContent();
    for (int at = 0; at < bytes.length; at += BLOCK) {
      content.put(at / BLOCK, Arrays.copyOfRange(bytes, at, at + BLOCK));
    }
    content.resize(bytes.length);
    content.sync(Long.MAX_VALUE);
    parent(file).setDurably(name(file), content);
  }

  public void delete(Path path) {
    parent(path).setDurably(name(path), null);
  }

  /** Every file under a directory, at any depth, sorted. */
  public List<Path> files(Path directory) {
    Map<Path, SimulatedContent> files = new LinkedHashMap<>();
    collect(directory, directory(directory), files);
    return List.copyOf(files.keySet());
  }

  public long size(Path file) {
    return content(file).size();
  }

  public long usedBytes() {
    Map<Path, SimulatedContent> files = new LinkedHashMap<>();
    collect(Path.of(""), root, files);
    return files.values().stream().distinct().mapToLong(SimulatedContent::size).sum();
  }

  /** How many files the living process has not closed. */
  public int openFiles() {
    return disks.stream().mapToInt(disk -> disk.openFiles).sum();
  }

  long freeBytes() {
    return capacityBytes == Long.MAX_VALUE ? 1L << 50 : Math.max(0, capacityBytes - usedBytes());
  }

  boolean honours(Sync sync) {
    return !ignored.contains(sync);
  }

  boolean failsNow(Path path) {
    return errorRate > 0 && faulty.test(path) && random.nextDouble() < errorRate;
  }

  @Nullable Node find(Path path) {
    Node node = new Child(root);
    for (Path name : path) {
      node = node instanceof Child(var directory) ? directory.live.get(name.toString()) : null;
    }
    return node;
  }

  SimulatedContent content(Path file) {
    if (find(file) instanceof SimulatedContent content) {
      return content;
    }
    throw new DiskException(Kind.NOT_FOUND, "find", file, "no such file");
  }

  SimulatedDirectory directory(Path path) {
    if (find(path) instanceof Child(var directory)) {
      return directory;
    }
    throw new DiskException(Kind.NOT_FOUND, "find", path, "no such directory");
  }

  SimulatedDirectory parent(Path path) {
    Path parent = path.getParent();
    return parent == null ? root : directory(parent);
  }

  void createDirectories(Path path) {
    if (find(path) == null) {
      Path parent = path.getParent();
      if (parent != null) {
        createDirectories(parent);
      }
      parent(path).setDurably(name(path), new Child(new SimulatedDirectory()));
    }
  }

  static String name(Path path) {
    return String.valueOf(path.getFileName());
  }

  private static void collect(
      Path path, SimulatedDirectory directory, Map<Path, SimulatedContent> files) {
    directory.live.forEach(
        (name, node) -> {
          if (node instanceof Child(var child)) {
            collect(path.resolve(name), child, files);
          } else {
            files.put(path.resolve(name), (SimulatedContent) node);
          }
        });
  }
}
