package io.millrace.node.config;

/** Settings that a node cannot start with. The message names the setting and says what to do. */
public final class SettingsException extends IllegalArgumentException {
  public SettingsException(String message) {
    super(message);
  }
}
