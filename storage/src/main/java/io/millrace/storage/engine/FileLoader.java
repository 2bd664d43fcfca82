package io.millrace.storage.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.storage.disk.Futures;
import io.millrace.storage.engine.Layout.FileName;
import io.millrace.storage.file.FileNames;
import io.millrace.storage.file.FileSet;
import io.millrace.storage.file.LiveFile;
import io.millrace.storage.file.SortedFile;
import io.millrace.storage.manifest.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Gives a starting shard's tables their files. */
final class FileLoader {

  private final Engine engine;
  private final Layout layout;
  private final int shard;
  private final Path directory;
  private final Salvager salvager;

  FileLoader(Engine engine, Layout layout, int shard) {
    this.engine = engine;
    this.layout = layout;
    this.shard = shard;
    this.salvager = new Salvager(engine);
    this.directory = layout.shard(shard);
  }

  CompletableFuture<Manifest> readManifest(Layout of, int ofShard) {
    return salvager.orElse(
        Layout.read(engine.disk, engine.allocator, of.shard(ofShard)),
        () -> salvager.guessManifest(of, ofShard));
  }

  /** Opens what the shard's own manifest names, and deletes every other sorted file. */
  CompletableFuture<Void> load(Manifest manifest) {
    Set<FileName> named = new HashSet<>();
    for (Table table : engine.tables.all()) {
      Manifest.Table entry = manifest.tables().get(table.id);
      table.flushedPosition = entry == null ? 0 : entry.flushedPosition();
      files(manifest, table).forEach(file -> named.add(new FileName(table.id, file.id())));
    }
    return FileName.list(engine.disk, directory)
        .thenApply(names -> names.stream().filter(name -> !named.contains(name)).toList())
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
    Path source = new FileName(table.id, file.id()).in(from);
    return salvager
        .orElse(engine.disk.link(source, names.path(link.id())), () -> completedFuture(null))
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
    CompletableFuture<List<LiveFile>> opened =
        SortedFile.open(engine.files, path, entry.id(), entry.firstStripe(), entry.lastStripe())
            .thenApply(file -> List.of(new LiveFile(file, entry.firstToken())));
    return salvager
        .orElse(opened, () -> salvager.setAside(layout, path).thenApply(_ -> List.of()))
        .thenCompose(
            files ->
                engine.settings.salvage() && !files.isEmpty()
                    ? salvager.repair(layout, table, files.getFirst())
                    : completedFuture(files));
  }
}
