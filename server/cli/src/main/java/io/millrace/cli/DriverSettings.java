package io.millrace.cli;

import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;

/** How every command that uses the Java driver sets it up. */
public final class DriverSettings {
  private DriverSettings() {}

  /** A command bounds its own requests, reports for itself, and ends without delay. */
  public static ProgrammaticDriverConfigLoaderBuilder common() {
    return DriverConfigLoader.programmaticBuilder()
        .withString(
            DefaultDriverOption.LOAD_BALANCING_POLICY_CLASS, "DcInferringLoadBalancingPolicy")
        .withInt(DefaultDriverOption.CONNECTION_MAX_REQUESTS, Short.MAX_VALUE)
        .withBoolean(DefaultDriverOption.REQUEST_LOG_WARNINGS, false)
        .withBoolean(DefaultDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true)
        .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
        .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0);
  }
}
