package io.millrace.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

/** Scripts run this before they read {@code system.size_estimates}. */
@Command(
    name = "refreshsizeestimates",
    description = "Checks only that the node answers: estimates are computed when read.")
final class RefreshSizeEstimatesCommand extends AdminCommand {
  @Override
  public Integer call() throws IOException {
    return send("POST", List.of());
  }
}
