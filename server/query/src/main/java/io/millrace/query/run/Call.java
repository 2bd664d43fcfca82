package io.millrace.query.run;

import io.millrace.protocol.wire.ResultMetadata;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Scope;
import java.util.List;

/** A request, as the statement that it runs sees it. Only its shard's thread may end it. */
public interface Call {
  /** What any request may use for its reply or its mutations without asking for room. */
  int FREE_BYTES = 16 << 10;

  Scope scope();

  /** The reply, whose envelope is begun: append the body of a RESULT. */
  WireWriter reply();

  /** Starts a Rows body, and returns what {@link Results#endRows} needs. */
  int beginRows(ResultMetadata columns);

  /** When the request is no longer worth starting. */
  long deadlineNs();

  /**
   * Asks for memory beyond {@link #FREE_BYTES}, until the reply has been sent. Any thread may call.
   * A call that is refused, and has had no effect, can fail with {@link NoRoom} to run again later.
   *
   * @throws io.millrace.protocol.CqlException if there could never be that much
   */
  boolean takeRoom(long bytes);

  void succeed();

  /** Drivers log the warnings, and hand them to the application. */
  void succeed(List<String> warnings);

  void fail(RuntimeException cause);
}
