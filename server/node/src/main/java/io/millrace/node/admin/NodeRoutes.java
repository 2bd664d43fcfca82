package io.millrace.node.admin;

import io.millrace.catalog.Table;
import io.millrace.node.Node;
import io.millrace.node.observe.NodeInfo;
import io.millrace.query.system.SystemTables;
import io.millrace.storage.StoreCounters;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The commands that act on the node and its tables. */
record NodeRoutes(Node node) implements RouteGroup {
  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/status", Right.READ, this::status),
        Route.get("/version", Right.READ, _ -> version()),
        Route.command("/flush", this::flush),
        Route.command("/compact", this::compact),
        Route.command("/drain", this::drain),
        // Estimates are computed when read, so they are never stale.
        Route.command("/refreshsizeestimates", _ -> {}),
        Route.command("/disablebinary", _ -> node.stopServingClients()),
        Route.command("/enablebinary", _ -> node.startServingClients()),
        Route.get(
            "/statusbinary", Right.READ, _ -> Json.reply(Map.of("running", node.servesClients()))),
        Route.post("/verify", Right.CHANGE, this::verify));
  }

  private Reply status(Call call) throws IOException {
    call.allow("keyspace");
    var _ = call.tables();
    return Json.reply(
        Status.of(node, call.parameter("keyspace").map(node.catalog()::keyspace).orElse(null)));
  }

  private Reply version() throws IOException {
    return Json.reply(
        Map.of(
            "releaseVersion",
            SystemTables.RELEASE_VERSION,
            "millraceVersion",
            NodeInfo.of(node).version()));
  }

  private void flush(Call call) {
    eachTable(call, "Flushing", written(StoreCounters::flushedBytes), node.maintenance()::flush);
  }

  private void compact(Call call) {
    eachTable(
        call, "Compacting", written(StoreCounters::compactedBytes), node.maintenance()::compact);
  }

  private void drain(Call call) {
    call.allow();
    node.stopServingClients();
    flush(call);
  }

  private Reply verify(Call call) throws IOException {
    List<String> faults = new ArrayList<>();
    eachTable(
        call, "Verifying", () -> "", tables -> faults.addAll(node.maintenance().verify(tables)));
    return Json.reply(Map.of("faults", faults));
  }

  private static void eachTable(
      Call call, String activity, Supplier<String> detail, Consumer<List<Table>> work) {
    List<Table> tables = call.tables();
    try (Ticker progress = new Ticker(call, detail)) {
      for (int i = 0; i < tables.size(); i++) {
        progress.accept(
            "%s %s, table %d of %d".formatted(activity, tables.get(i), i + 1, tables.size()));
        work.accept(List.of(tables.get(i)));
      }
    }
  }

  private Supplier<String> written(ToLongFunction<StoreCounters> counter) {
    LongSupplier total =
        () ->
            node.shards().stream().map(shard -> shard.store().counters()).mapToLong(counter).sum();
    long atStart = total.getAsLong();
    return () -> "; %d MiB written".formatted((total.getAsLong() - atStart) >> 20);
  }
}
