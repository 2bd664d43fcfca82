package io.millrace.storage.simulation;

import static io.millrace.storage.simulation.Fixture.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.storage.RowLimits;
import io.millrace.storage.StoreSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads that wait for the disk in the midst of a partition, while it is written. */
final class IsolationTest {
  private static final int ROWS = 2000;
  private static final Query WHOLE = Query.partition(TABLE, Key.of(0));

  @AutoClose private final Fixture db = new Fixture();

  @BeforeEach
  void flushAWidePartition() {
    db.start(1, new StoreSettings(64 << 20, false, false, RowLimits.DEFAULT));
    db.write(db.put(TABLE, 0, Change.STATIC, ROWS - 1, 1000));
    db.flush(TABLE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReadSeesAllOrNoneOfAMutationAndOtherPartitionsDoNotWait(boolean scan) {
    CompletableFuture<Answer> read = begin(scan ? Query.all(TABLE) : WHOLE);
    CompletableFuture<Void> written = db.node.write(overwrite());
    db.write(db.put(Fixture.OTHER_TABLE, 0, 0, 0, 8));
    assertThat(read).isNotDone();
    assertThat(timestamps(db.node.await(read))).hasSize(1);
    db.node.await(written);
  }

  @Test
  void readsThatOverlapWithoutEndStarveNoWrite() {
    List<CompletableFuture<Answer>> reads = new ArrayList<>(List.of(begin(WHOLE)));
    Change change = overwrite();
    CompletableFuture<Void> written = db.node.write(change);
    for (int turns = 0; !written.isDone(); turns++) {
      assertThat(turns).isLessThan(10_000);
      if (turns % 50 == 0) {
        reads.add(db.node.read(0, WHOLE));
      }
      db.node.turn();
    }
    assertThat(reads).allSatisfy(read -> assertThat(timestamps(db.node.await(read))).hasSize(1));
    assertThat(timestamps(reads.getLast().join())).containsExactly(change.timestamp());
  }

  @Test
  void aWriteThatWaitedThroughAFlushSurvivesACrash() {
    var _ = begin(WHOLE);
    Change change = overwrite();
    CompletableFuture<Void> written = db.node.write(change);
    db.write(db.put(TABLE, 1, 0, 0, 8));
    assertThat(written).isNotDone();
    db.flush(TABLE);
    db.node.await(written);
    db.start();
    assertThat(timestamps(db.node.await(db.node.read(0, WHOLE))))
        .containsExactly(change.timestamp());
  }

  @Test
  void aVeryLongReadLetsWritesPass() {
    for (int first = ROWS; first < 50_000; first += 8000) {
      db.write(db.put(TABLE, 0, first, first + 7999, 1000));
    }
    db.flush(TABLE);
    CompletableFuture<Answer> read = begin(WHOLE);
    db.write(overwrite());
    assertThat(read).isNotDone();
  }

  private Change overwrite() {
    return db.put(TABLE, 0, Change.STATIC, ROWS - 1, 8);
  }

  private CompletableFuture<Answer> begin(Query query) {
    long reads = db.diskReads();
    CompletableFuture<Answer> read = db.node.read(0, query);
    db.node.runUntil(() -> db.diskReads() >= reads + 3);
    return read;
  }

  private static Set<Long> timestamps(Answer answer) {
    assertThat(answer.cellCount()).isEqualTo(ROWS + 1);
    return Set.copyOf(answer.cells.get(Key.of(0)).values());
  }
}
