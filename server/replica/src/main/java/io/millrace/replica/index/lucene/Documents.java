package io.millrace.replica.index.lucene;

import io.millrace.protocol.types.ComparableForm;
import io.millrace.protocol.types.Murmur3;
import io.millrace.replica.index.ByteStrings;
import io.millrace.replica.index.Postings;
import io.millrace.replica.index.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.ByteVectorValues;
import org.apache.lucene.index.DocValuesSkipIndexType;
import org.apache.lucene.index.DocValuesType;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.FieldInfos;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.LeafMetaData;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.ParallelLeafReader;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.VectorEncoding;
import org.apache.lucene.search.BinarySortField;
import org.apache.lucene.search.Sort;
import org.apache.lucene.util.Version;
import org.jspecify.annotations.Nullable;

/**
 * Shows Lucene some postings as a finished segment, laid out as docs/formats/indexes.md says, for
 * it to copy. That is several times quicker than having it invert and sort a document for each.
 */
final class Documents extends FilterLeafReader {
  static final String KEY = "key";
  static final String MARK = "mark";
  static final String TERM = "term";
  static final String VECTOR = "vector";

  private final Nearness nearness;
  private final ByteStrings keys = new ByteStrings();
  private final long[] marks;
  private final ByteStrings terms = new ByteStrings();
  private final IntArrayList documentsOfTerms = new IntArrayList();
  private final List<byte[]> sketches = new ArrayList<>();

  /** Leaves out the postings that no search could find. */
  Documents(Shape shape, Postings postings) throws IOException {
    // An empty reader answers for all that a segment here does not have.
    super(new ParallelLeafReader());
    nearness = new Nearness(shape.options().similarity());
    marks = new long[postings.size()];
    Postings sorted = postings.sorted();
    for (int posting = 0; posting < sorted.size(); posting++) {
      byte[] value = sorted.values().copy(posting);
      if (shape.kind() == Shape.Kind.NEARNESS ? addSketch(value) : addTerms(shape.terms(value))) {
        marks[keys.size()] = mark(shape, value);
        keys.add(sorted.keys(), posting);
      }
    }
  }

  /**
   * The rank of the value, in an index that serves ranges; else a hash. Equal values share it
   * however they are spelled, since a write that gives no posting can respell the key of a row.
   */
  static long mark(Shape shape, byte[] value) {
    if (shape.kind() == Shape.Kind.ORDER) {
      return shape.rank(value);
    }
    boolean hasSpellings =
        shape.kind() == Shape.Kind.EQUALITY && !ComparableForm.isLossless(shape.type());
    return Murmur3.token(hasSpellings ? shape.terms(value).getFirst() : value);
  }

  static Sort byKey() {
    return new Sort(new BinarySortField(KEY, false));
  }

  private boolean addSketch(byte[] value) {
    byte[] sketch = nearness.sketch(value);
    return sketch != null && sketches.add(sketch);
  }

  private boolean addTerms(List<byte[]> ofValue) {
    for (byte[] term : ofValue) {
      terms.add(term);
      documentsOfTerms.addInt(keys.size());
    }
    return !ofValue.isEmpty();
  }

  @Override
  public int maxDoc() {
    return keys.size();
  }

  @Override
  public int numDocs() {
    return keys.size();
  }

  @Override
  public LeafMetaData getMetaData() {
    return new LeafMetaData(Version.LATEST.major, Version.LATEST, byKey(), false);
  }

  @Override
  public FieldInfos getFieldInfos() {
    return new FieldInfos(
        new FieldInfo[] {
          field(KEY, 0, DocValuesType.BINARY),
          field(MARK, 1, DocValuesType.NUMERIC),
          field(sketches.isEmpty() ? TERM : VECTOR, 2, DocValuesType.NONE)
        });
  }

  private FieldInfo field(String name, int number, DocValuesType values) {
    boolean inverted = name.equals(TERM);
    return new FieldInfo(
        name,
        number,
        /* storeTermVector= */ false,
        /* omitNorms= */ inverted,
        /* storePayloads= */ false,
        inverted ? IndexOptions.DOCS : IndexOptions.NONE,
        values,
        DocValuesSkipIndexType.NONE,
        /* dvGen= */ -1,
        new HashMap<>(),
        /* pointDimensionCount= */ 0,
        /* pointIndexDimensionCount= */ 0,
        /* pointNumBytes= */ 0,
        name.equals(VECTOR) ? sketches.getFirst().length : 0,
        VectorEncoding.BYTE,
        nearness.function(),
        /* softDeletesField= */ false,
        /* isParentField= */ false);
  }

  @Override
  public Terms terms(String field) {
    return new SortedTerms(terms, documentsOfTerms);
  }

  @Override
  public BinaryDocValues getBinaryDocValues(String field) {
    return DenseValues.of(keys);
  }

  @Override
  public NumericDocValues getNumericDocValues(String field) {
    return DenseValues.of(marks, maxDoc());
  }

  @Override
  public ByteVectorValues getByteVectorValues(String field) {
    return ByteVectorValues.fromBytes(sketches, sketches.getFirst().length);
  }

  @Override
  public @Nullable CacheHelper getCoreCacheHelper() {
    return null;
  }

  @Override
  public @Nullable CacheHelper getReaderCacheHelper() {
    return null;
  }
}
