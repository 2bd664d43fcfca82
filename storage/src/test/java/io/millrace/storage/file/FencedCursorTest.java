package io.millrace.storage.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.stages.NativeBuffer;
import io.millrace.storage.merge.Cursor;
import io.millrace.storage.merge.Merge;
import io.millrace.storage.merge.Step;
import io.millrace.storage.model.Codec;
import io.millrace.storage.model.Cursors;
import io.millrace.storage.model.Key;
import io.millrace.storage.model.ListCursor;
import io.millrace.storage.model.Model;
import io.millrace.storage.model.MutationGenerator;
import io.millrace.storage.model.NativeTest;
import io.millrace.storage.model.Partition;
import io.millrace.storage.row.Entry;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class FencedCursorTest extends NativeTest {
  private final Merge merge = closeLater(new Merge(allocator));
  private final NativeBuffer scratch = closeLater(new NativeBuffer(allocator, 64));
  private int fences;

  @Test
  void aMergeGivesTheSameThroughFences() {
    forSeeds(
        400,
        seed -> {
          SplittableRandom random = new SplittableRandom(seed);
          var generator = new MutationGenerator(seed, 1, 2 + random.nextInt(40), 20);
          Model whole = new Model();
          merge.clear();
          for (int source = random.nextInt(8); source >= 0; source--) {
            Model part = new Model();
            for (int i = random.nextInt(3); i >= 0; i--) {
              Partition mutation = generator.next(random.nextInt(10), 1000);
              whole.apply(mutation);
              part.apply(mutation);
            }
            merge.add(fenced(part.all().getFirst(), () -> random.nextInt(4) == 0));
          }
          new Cursors(merge).verify(whole.all(), generator, random);
        });
    assertThat(fences).isGreaterThan(400);
  }

  @Test
  void aSourceIsNotTouchedUntilTheMergeComesNearIt() {
    var generator = new MutationGenerator(1, 1, 40, 20);
    Partition partition;
    Cursor cursor;
    do {
      partition = generator.next(1, 1000);
      cursor =
          fenced(
              partition,
              () -> {
                throw new AssertionError("touched");
              });
    } while (!(cursor instanceof FencedCursor));

    assertThat(cursor.nextPartition()).isEqualTo(Step.FOUND);
    assertThat(cursor.nextEntry()).isEqualTo(Step.FOUND);
    assertThat(Entry.isBound(cursor.entry())).isTrue();
    scratch.clear();
    scratch.putByte(Entry.AFTER);
    assertThat(cursor.seek(scratch.address(), 1, false)).isEqualTo(Step.FOUND);
    assertThat(cursor.nextEntry()).isEqualTo(Step.END);
  }

  private Cursor fenced(Partition partition, BooleanSupplier blocks) {
    scratch.clear();
    Codec.writeItems(scratch, partition.items());
    KeySpan.Collector keys = new KeySpan.Collector();
    long end = scratch.address() + scratch.length();
    for (long entry = scratch.address(); entry < end; entry += Entry.length(entry)) {
      keys.add(entry);
    }
    Cursor plain = closeLater(new ListCursor(allocator, List.of(partition), blocks));
    if (keys.build().isAll()) {
      return plain;
    }
    fences++;
    Key key = partition.key();
    byte[] bytes = key.bytes();
    NativeBuffer nativeKey = closeLater(new NativeBuffer(allocator, 32));
    nativeKey.put(bytes, 0, bytes.length);
    FencedCursor fence = closeLater(new FencedCursor(allocator));
    fence.open(plain, keys.build(), key.token(), nativeKey.address(), bytes.length);
    return fence;
  }
}
