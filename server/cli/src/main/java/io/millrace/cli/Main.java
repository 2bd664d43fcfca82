package io.millrace.cli;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;

/** The entry point. Exits with 0, with 1 for a failure, or with 2 for bad usage. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(writer(System.out), writer(System.err), arguments));
  }

  /**
   * The server starts without picocli, whose class files are too old for the AOT cache: loading it
   * would take as long as all the rest of the start.
   */
  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    List<String> words = List.of(arguments);
    if (words.indexOf("server") == 0 && !words.contains("--help")) {
      return new Server(err).run(words.subList(1, words.size()));
    }
    return Commands.run(out, err, arguments);
  }

  private static PrintWriter writer(PrintStream stream) {
    return new PrintWriter(stream, true, stream.charset());
  }
}
