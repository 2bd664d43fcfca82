package io.millrace.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a test an {@link Installation} with an empty working directory. The tarball is unpacked
 * once, outside the checkout, under a name that a careless launcher would trip over.
 */
final class Product implements ParameterResolver {
  private record Unpacked(Path root, Path launcher) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      FileTrees.delete(root);
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Installation.class;
  }

  @Override
  public Installation resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Unpacked unpacked =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(Unpacked.class, _ -> unpack(), Unpacked.class);
    try {
      Path work = Files.createTempDirectory(unpacked.root, "work");
      return new Installation(unpacked.launcher, work, Map.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Unpacked unpack() {
    try {
      Path root = Files.createTempDirectory("millrace with spaces");
      String tarball = System.getProperty("millrace.tarball");
      Process tar = new ProcessBuilder("tar", "xzf", tarball).directory(root.toFile()).start();
      assertThat(tar.onExit().join().exitValue()).isZero();
      try (Stream<Path> folders = Files.list(root)) {
        Path home = assertThat(folders).singleElement().actual();
        return new Unpacked(root, home.resolve("bin/millrace"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
