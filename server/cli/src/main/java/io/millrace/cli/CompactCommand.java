package io.millrace.cli;

import picocli.CommandLine.Command;

@Command(name = "compact", description = "Merges each table's files and drops what is dead.")
final class CompactCommand extends TablesCommand {}
