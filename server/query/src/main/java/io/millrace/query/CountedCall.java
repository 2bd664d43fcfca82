package io.millrace.query;

import io.millrace.protocol.CqlException;
import io.millrace.query.run.Call;
import io.millrace.query.run.NoRoom;

/** The part of a call that counts its memory, and takes room for what is beyond the free bytes. */
public abstract class CountedCall implements Call {
  /** Room for a reply is taken ahead of need, by at most this. */
  private static final int REPLY_STEP_BYTES = 1 << 20;

  private final long maxRoomBytes;

  /** The length that the reply may reach without asking again. */
  private long replyRoomBytes;

  private long workBytes;

  CountedCall(long maxRoomBytes) {
    this.maxRoomBytes = maxRoomBytes;
  }

  final void beginCounting() {
    replyRoomBytes = FREE_BYTES;
    workBytes = 0;
  }

  /** For a reply that cannot wait for room. */
  final void stopCountingReply() {
    replyRoomBytes = Long.MAX_VALUE;
  }

  @Override
  public final long maxRoomBytes() {
    return maxRoomBytes;
  }

  @Override
  public final void hold(long bytes) {
    long countedBytes = Math.max(workBytes, FREE_BYTES);
    workBytes += bytes;
    if (workBytes > maxRoomBytes()) {
      throw tooLarge("request", "send fewer statements, keys or values at once");
    }
    if (workBytes > countedBytes && !takeRoom(workBytes - countedBytes)) {
      throw new NoRoom();
    }
  }

  @Override
  public final boolean takeReplyRoom(long length) {
    if (length <= replyRoomBytes) {
      return true;
    }
    long ample = Math.min(length + Math.min(length, REPLY_STEP_BYTES), maxRoomBytes());
    if (length > ample || !takeRoom(ample - replyRoomBytes)) {
      return false;
    }
    replyRoomBytes = ample;
    return true;
  }

  @Override
  public final void holdReply(long length) {
    if (!takeReplyRoom(length)) {
      throw length > maxRoomBytes()
          ? tooLarge("reply", "read in pages, or select less of each row")
          : new NoRoom();
    }
  }

  private CqlException tooLarge(String what, String advice) {
    return CqlException.invalid(
        "This %s needs more than the limit of %d bytes of memory; %s"
            .formatted(what, maxRoomBytes(), advice));
  }
}
