package io.millrace.cli;

import io.millrace.node.NodeException;
import io.millrace.node.config.SettingsException;
import java.io.IOException;
import java.io.PrintWriter;

/** Words a failure: one line for what an operator can put right, a stack trace for a bug. */
final class Failures {
  private Failures() {}

  /** Returns the exit status. */
  static int report(Throwable failure, PrintWriter err) {
    if (failure instanceof SettingsException
        || failure instanceof NodeException
        || failure instanceof IOException) {
      err.println("millrace: " + failure.getMessage());
    } else {
      failure.printStackTrace(err);
    }
    return 1;
  }
}
