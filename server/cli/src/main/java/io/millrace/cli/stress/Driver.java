package io.millrace.cli.stress;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.DefaultBatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import io.millrace.cli.DriverSettings;
import io.millrace.cli.stress.Profile.Step;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A session of Apache's Java driver, and the steps as it has prepared them. Any thread may call.
 */
final class Driver implements AutoCloseable {
  final CqlSession session;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  Driver(
      Servers.Target target, @Nullable String keyspace, RequestOptions requests, int connections) {
    DriverConfigLoader config =
        DriverSettings.common()
            .withString(DefaultDriverOption.PROTOCOL_VERSION, "V" + target.client().version)
            .withString(
                DefaultDriverOption.PROTOCOL_COMPRESSION, target.client().compress ? "lz4" : "none")
            .withString(DefaultDriverOption.REQUEST_CONSISTENCY, requests.consistency.name())
            .withString(
                DefaultDriverOption.REQUEST_SERIAL_CONSISTENCY, requests.serialConsistency.name())
            .withInt(
                DefaultDriverOption.CONNECTION_POOL_LOCAL_SIZE,
                Math.ceilDiv(connections, target.addresses().size()))
            .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, target.timeout())
            .build();
    CqlSessionBuilder builder =
        CqlSession.builder()
            .withConfigLoader(config)
            .addContactPoints(target.addresses())
            .withKeyspace(keyspace == null ? null : CqlIdentifier.fromInternal(keyspace));
    if (target.login() != null) {
      builder = builder.withAuthCredentials(target.login().user(), target.login().password());
    }
    if (target.tls() != null) {
      builder =
          builder.withSslEngineFactory(new ProgrammaticSslEngineFactory(target.tls(), null, true));
    }
    try {
      session = builder.build();
    } catch (DriverException | IllegalStateException e) {
      throw new StressException("The driver cannot connect: " + e.getMessage());
    }
  }

  /** Call it before any thread binds. */
  void prepare(List<Step> steps) {
    for (Step step : steps) {
      try {
        prepared.put(step.name(), session.prepare(step.cql().text()));
      } catch (DriverException e) {
        throw new StressException(step.cql().origin() + ": " + e.getMessage());
      }
    }
  }

  Statement<?> statement(Operation operation, Request request) {
    if (operation.step.batch() == 0) {
      return bind(operation, request);
    }
    return BatchStatement.newInstance(DefaultBatchType.valueOf(operation.step.batchType().name()))
        .addAll(
            IntStream.range(0, operation.writer.batchSize(request))
                .mapToObj(i -> bind(operation, operation.writer.member(request, i)))
                .toArray(BoundStatement[]::new));
  }

  private BoundStatement bind(Operation operation, Request request) {
    BoundStatementBuilder statement =
        Objects.requireNonNull(prepared.get(operation.step.name()))
            .boundStatementBuilder()
            .setPageSize(operation.step.pageSize());
    for (int i = 0; i < operation.writer.markers(); i++) {
      byte[] value = operation.writer.value(i, request).toByteArray();
      statement = statement.setBytesUnsafe(i, ByteBuffer.wrap(value));
    }
    return statement.build();
  }

  @Override
  public void close() {
    session.close();
  }
}
