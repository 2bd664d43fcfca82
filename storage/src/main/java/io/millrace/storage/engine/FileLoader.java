package io.millrace.storage.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.storage.StorageException;
import io.millrace.storage.disk.Disk;
import io.millrace.storage.disk.DiskException;
import io.millrace.storage.disk.Futures;
import io.millrace.storage.engine.Layout.FileName;
import io.millrace.storage.file.FileNames;
import io.millrace.storage.file.FileSet;
import io.millrace.storage.file.LiveFile;
import io.millrace.storage.file.Salvage;
import io.millrace.storage.file.SortedFile;
import io.millrace.storage.file.Verifier;
import io.millrace.storage.manifest.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a starting shard's tables their files, and salvages damaged ones if it is told to. */
final class FileLoader {
  private static final Logger LOG = LoggerFactory.getLogger(FileLoader.class);

  private final Engine engine;
  private final Layout layout;
  private final int shard;
  private final Path directory;

  FileLoader(Engine engine, Layout layout, int shard) {
    this.engine = engine;
    this.layout = layout;
    this.shard = shard;
    this.directory = layout.shard(shard);
  }

  CompletableFuture<Manifest> readManifest(Layout of, int ofShard) {
    return Layout.read(engine.disk, engine.allocator, of.shard(ofShard));
  }

  /** Opens what the shard's own manifest names, and deletes every other sorted file. */
  CompletableFuture<Void> load(Manifest manifest) {
    Set<FileName> named = new HashSet<>();
    for (Table table : engine.tables.all()) {
      Manifest.Table entry = manifest.tables().get(table.id);
      table.flushedPosition = entry == null ? 0 : entry.flushedPosition();
      files(manifest, table).forEach(file -> named.add(new FileName(table.id, file.id())));
    }
    return engine
        .disk
        .list(directory)
        .thenApply(names -> names.stream().flatMap(name -> FileName.parse(name).stream()))
        .thenApply(names -> names.filter(name -> !named.contains(name)).toList())
        .thenCompose(
            rubbish -> Futures.all(rubbish, name -> engine.disk.delete(name.in(directory))))
        .thenCompose(_ -> addAll(manifest, this::open));
  }

  /** Shares the files of another generation's shard, as far as this shard owns their tokens. */
  CompletableFuture<Void> link(Manifest manifest, Path from) {
    Stripes owned = Stripes.ofShard(shard, layout.shardCount());
    return addAll(
        manifest,
        (table, file) ->
            owned
                .intersect(new Stripes(file.firstStripe(), file.lastStripe()))
                .map(part -> link(table, file, from, part))
                .orElseGet(() -> completedFuture(List.of())));
  }

  private CompletableFuture<List<LiveFile>> link(
      Table table, Manifest.File file, Path from, Stripes part) {
    FileNames names = engine.ledger.names(table.id);
    Manifest.File link =
        new Manifest.File(names.nextId(), file.firstToken(), part.first(), part.last());
    return engine
        .disk
        .link(new FileName(table.id, file.id()).in(from), names.path(link.id()))
        .exceptionallyCompose(
            failure -> isLoss(failure) ? completedFuture(null) : failedFuture(failure))
        .thenCompose(_ -> open(table, link));
  }

  private static List<Manifest.File> files(Manifest manifest, Table table) {
    Manifest.Table entry = manifest.tables().get(table.id);
    return entry == null ? List.of() : entry.files();
  }

  /** Whatever was opened goes to its table also after a failure, so that closing finds it. */
  private CompletableFuture<Void> addAll(
      Manifest manifest, BiFunction<Table, Manifest.File, CompletableFuture<List<LiveFile>>> open) {
    Function<Table, CompletableFuture<?>> load =
        table -> {
          List<LiveFile> live = new ArrayList<>(table.files.files());
          return forAll(
                  files(manifest, table), file -> open.apply(table, file).thenAccept(live::addAll))
              .whenComplete((_, _) -> table.files = FileSet.of(live));
        };
    return forAll(engine.tables.all(), load);
  }

  /** Opening reads little and overlaps; salvage reads everything, and takes one file at a time. */
  private <T> CompletableFuture<Void> forAll(
      List<T> items, Function<T, CompletableFuture<?>> work) {
    return engine.settings.salvage() ? Futures.each(items, work) : Futures.all(items, work);
  }

  private CompletableFuture<List<LiveFile>> open(Table table, Manifest.File entry) {
    Path path = new FileName(table.id, entry.id()).in(directory);
    return SortedFile.open(engine.files, path, entry.id(), entry.firstStripe(), entry.lastStripe())
        .thenApply(file -> new LiveFile(file, entry.firstToken()))
        .thenApply(live -> engine.settings.salvage() ? salvage(table, live) : sound(live))
        .exceptionally(failure -> isLoss(failure) ? lose(path, failure) : failedFuture(failure))
        .thenCompose(files -> files);
  }

  private static CompletableFuture<List<LiveFile>> sound(LiveFile live) {
    return completedFuture(List.of(live));
  }

  /** Whether salvage gives the file up. An error of the disk may pass, and so is no reason to. */
  private boolean isLoss(Throwable failure) {
    Throwable cause = DiskException.unwrap(failure);
    return engine.settings.salvage()
        && (DiskException.is(cause, DiskException.Kind.NOT_FOUND)
            || (cause instanceof StorageException && !(cause.getCause() instanceof DiskException)));
  }

  private CompletableFuture<List<LiveFile>> lose(Path path, Throwable failure) {
    LOG.error("Salvage gave up a whole file: {}", DiskException.unwrap(failure).getMessage());
    return setAside(path).thenApply(_ -> List.of());
  }

  private CompletableFuture<List<LiveFile>> salvage(Table table, LiveFile live) {
    return Verifier.verify(engine.files, live.file())
        .thenCompose(faults -> faults.isEmpty() ? sound(live) : rewrite(table, live))
        .whenComplete(
            (_, failure) -> {
              if (failure != null) {
                live.file().release();
              }
            });
  }

  private CompletableFuture<List<LiveFile>> rewrite(Table table, LiveFile live) {
    FileNames names = engine.ledger.names(table.id);
    return setAside(live.file().path())
        .thenCompose(_ -> Salvage.rewrite(engine.files, live, names, table.settings))
        .thenApply(
            result -> {
              result.losses().forEach(loss -> LOG.error("Salvage passed over: {}", loss));
              engine.ledger.changed(List.of(live.file()));
              return FileSet.EMPTY.with(result.files()).files();
            });
  }

  /** Keeps a damaged file under a second name, for whoever can get more out of it. */
  private CompletableFuture<Void> setAside(Path file) {
    String name = "%d-%d-%s".formatted(layout.generation(), shard, file.getFileName());
    Path kept = layout.damaged().resolve(name);
    Disk disk = engine.disk;
    return disk.createDirectories(layout.damaged())
        .thenCompose(_ -> disk.delete(kept))
        .thenCompose(_ -> disk.link(file, kept))
        .thenCompose(_ -> disk.syncDirectory(layout.damaged()))
        .exceptionallyCompose(
            failure ->
                DiskException.is(failure, DiskException.Kind.NOT_FOUND)
                    ? completedFuture(null)
                    : failedFuture(failure));
  }
}
