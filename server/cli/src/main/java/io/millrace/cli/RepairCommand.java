package io.millrace.cli;

import io.millrace.cluster.repair.RepairRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "repair",
    description = "Repairs this node's ranges now. Nodes also do so by themselves, all the time.")
final class RepairCommand extends TablesCommand {
  @Option(
      names = {"-pr", "--partitioner-range"},
      description =
          "Only the ranges that this node leads; run it on every node to repair each once.")
  boolean primary;

  @Option(
      names = {"-st", "--start-token"},
      paramLabel = "TOKEN",
      description = "Only the tokens after this one.")
  @Nullable Long start;

  @Option(
      names = {"-et", "--end-token"},
      paramLabel = "TOKEN",
      description = "Only the tokens up to this one.")
  @Nullable Long end;

  @Option(
      names = {"-dc", "--in-dc"},
      split = ",",
      paramLabel = "NAME",
      description = "Only among the replicas in these data centres.")
  List<String> centres = new ArrayList<>();

  @Option(
      names = {"-local", "--in-local-dc"},
      description = "Only among the replicas in this node's data centre.")
  boolean local;

  @Option(
      names = {"-hosts", "--in-hosts"},
      split = ",",
      paramLabel = "NODE",
      description = "Only among these nodes, by address or host id.")
  List<String> hosts = new ArrayList<>();

  @Option(
      names = {"-force", "--force"},
      description = "Leaves out the replicas that are down.")
  boolean force;

  @Option(
      names = {"-prv", "--preview", "-vd", "--validate"},
      description = "Compares the replicas, and changes nothing.")
  boolean preview;

  @Option(
      names = {
        "-full",
        "--full",
        "-seq",
        "--sequential",
        "-dcpar",
        "--dc-parallel",
        "-os",
        "--optimise-streams",
        "-tr",
        "--trace",
        "-iuk",
        "--ignore-unreplicated-keyspaces"
      },
      arity = "0",
      hidden = true)
  boolean[] ignoredFlags = {};

  @Option(
      names = {"-j", "--job-threads"},
      hidden = true)
  int ignoredThreads;

  @Override
  int run() throws IOException {
    Query query =
        Query.ofTables(names)
            .add("start", start)
            .add("end", end)
            .addAll("dc", centres)
            .addAll("host", hosts)
            .add("primary", primary ? "true" : null)
            .add("local", local ? "true" : null)
            .add("force", force ? "true" : null)
            .add("preview", preview ? "true" : null);
    RepairRequest.Result result = post(query, RepairRequest.Result.class);
    return show(result, out -> print(result, out));
  }

  private void print(RepairRequest.Result result, PrintWriter out) {
    if (result.ranges() == 0) {
      out.println("Nothing to repair: this node shares none of that data with another.");
      return;
    }
    out.println(
        Text.format(
            "%s. Tables: %d. Ranges: %d. Stretches that differed: %d. Moved: %s.",
            preview ? "Compared" : "Repaired",
            result.tables(),
            result.ranges(),
            result.differences(),
            Text.size(result.movedBytes())));
    if (!preview && !result.complete()) {
      out.println("Some replicas took no part, so this repair lets no tombstone be purged.");
    }
  }
}
