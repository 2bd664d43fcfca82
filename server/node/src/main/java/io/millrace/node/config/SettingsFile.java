package io.millrace.node.config;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Reads the YAML file into dotted keys. Values stay the text that was typed, so YAML's own idea of
 * types cannot turn a rack named {@code 010} into 8 or a data centre named {@code no} into false.
 */
final class SettingsFile {
  record Line(String key, String value, String origin) {}

  private final Path file;
  private final Map<String, Line> lines = new LinkedHashMap<>();

  private SettingsFile(Path file) {
    this.file = file;
  }

  static List<Line> read(Path file) {
    SettingsFile settings = new SettingsFile(file);
    try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
      LoaderOptions options = new LoaderOptions();
      Node root =
          new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options)
              .getSingleNode();
      if (root != null && !root.getTag().equals(Tag.NULL)) {
        settings.addSection("", root);
      }
    } catch (NoSuchFileException e) {
      throw new SettingsException("The settings file " + file + " does not exist");
    } catch (IOException e) {
      throw new SettingsException("The settings file " + file + " cannot be read: " + e);
    } catch (MarkedYAMLException e) {
      throw new SettingsException(
          "%s:%d: not valid YAML: %s"
              .formatted(file, e.getProblemMark().getLine() + 1, e.getProblem()));
    } catch (YAMLException e) {
      throw new SettingsException(
          e.getCause() instanceof CharacterCodingException
              ? file + " is not in UTF-8; save it again in that encoding"
              : file + " is not valid YAML: " + e.getMessage());
    }
    return List.copyOf(settings.lines.values());
  }

  private void addSection(String prefix, Node section) {
    if (!(section instanceof MappingNode mapping) || mapping.isTwoStepsConstruction()) {
      throw notAPair(section);
    }
    for (NodeTuple pair : mapping.getValue()) {
      if (!(pair.getKeyNode() instanceof ScalarNode name)) {
        throw notAPair(pair.getKeyNode());
      }
      String key = prefix + name.getValue();
      if (pair.getValueNode() instanceof ScalarNode value) {
        add(new Line(key, value.getTag().equals(Tag.NULL) ? "" : value.getValue(), origin(name)));
      } else {
        addSection(key + ".", pair.getValueNode());
      }
    }
  }

  private void add(Line line) {
    Line earlier = lines.put(line.key(), line);
    if (earlier != null) {
      throw new SettingsException(
          line.origin() + ": " + line.key() + " is already set at " + earlier.origin());
    }
  }

  private SettingsException notAPair(Node node) {
    return new SettingsException(
        origin(node) + ": expected 'name: value', with a space after the colon and one value");
  }

  private String origin(Node node) {
    return file + ":" + (node.getStartMark().getLine() + 1);
  }
}
