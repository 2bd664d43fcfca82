package io.millrace.cli.stress;

import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** A part of a YAML file that knows its line. Scalars stay the text that was typed. */
record YamlValue(String file, String name, Node node) {
  static YamlValue read(String file, InputStream bytes) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    try {
      ParserImpl parser = new ParserImpl(new StreamReader(new UnicodeReader(bytes)), options);
      Node root = new Composer(parser, new Resolver(), options).getSingleNode();
      if (root == null) {
        throw new StressException(file + " is empty");
      }
      return new YamlValue(file, "profile", root);
    } catch (MarkedYAMLException e) {
      throw new StressException(
          "%s:%d: not valid YAML: %s%n%s"
              .formatted(
                  file,
                  e.getProblemMark().getLine() + 1,
                  (Objects.toString(e.getContext(), "") + " " + e.getProblem()).strip(),
                  e.getProblemMark().get_snippet()));
    } catch (YAMLException e) {
      throw new StressException(
          e.getCause() instanceof CharacterCodingException
              ? file + " is not in UTF-8; save it again in that encoding"
              : file + " cannot be read as YAML: " + e.getMessage());
    }
  }

  String origin() {
    return file + ":" + (node.getStartMark().getLine() + 1) + ": " + name;
  }

  StressException error(String message) {
    return new StressException(origin() + ": " + message);
  }

  boolean isText() {
    return node instanceof ScalarNode;
  }

  <T> T as(Function<String, T> reader) {
    if (!(node instanceof ScalarNode scalar) || scalar.getValue().isBlank()) {
      throw error("expected one value (put text that holds ': ' in quotes)");
    }
    return StressException.at(origin(), () -> reader.apply(scalar.getValue()));
  }

  /** The items of a list, or this value alone. */
  List<YamlValue> items() {
    return node instanceof SequenceNode list
        ? list.getValue().stream().map(item -> new YamlValue(file, name, item)).toList()
        : List.of(this);
  }

  Map<String, YamlValue> entries() {
    if (!(node instanceof MappingNode mapping)) {
      throw error("expected lines of 'name: value'");
    }
    Map<String, YamlValue> entries = new LinkedHashMap<>();
    for (NodeTuple pair : mapping.getValue()) {
      String key = new YamlValue(file, name, pair.getKeyNode()).as(text -> text);
      YamlValue value = new YamlValue(file, key, pair.getValueNode());
      if (entries.put(key, value) != null) {
        throw value.error("is given twice");
      }
    }
    return entries;
  }

  /** The entries of a section that may have only these names. */
  Map<String, YamlValue> section(String... known) {
    Map<String, YamlValue> entries = entries();
    for (YamlValue entry : entries.values()) {
      if (!List.of(known).contains(entry.name)) {
        throw entry.error("unknown name; expected one of " + String.join(", ", known));
      }
    }
    return entries;
  }
}
