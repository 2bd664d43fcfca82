import com.google.googlejavaformat.java.Main;

/** Checks or applies google-java-format on every Java file below the working directory. */
void main(String[] arguments) throws Exception {
  boolean apply = arguments[0].equals("apply");
  List<String> command = new ArrayList<>();
  command.addAll(apply ? List.of("--replace") : List.of("--dry-run", "--set-exit-if-changed"));
  Files.walkFileTree(
      Path.of("."),
      new SimpleFileVisitor<>() {
        @Override
        public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
          boolean built = directory.endsWith("target") || directory.endsWith(".git");
          return built ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
          if (file.toString().endsWith(".java")) {
            command.add(file.toString());
          }
          return FileVisitResult.CONTINUE;
        }
      });
  PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
  int status = new Main(out, out, System.in).format(command.toArray(String[]::new));
  if (status != 0 && !apply) {
    out.println("These files are not formatted. To fix them: mvn -N verify -Dformat=apply");
  }
  out.flush();
  System.exit(status);
}
