package coptcluster.model;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Special ordered sets of type 1 or 2. A member is a column and its weight. */
public record SosSets(ByteBuffer types, SparseVectors members) {
  public static final SosSets NONE = new SosSets(Buffers.NO_BYTES, SparseVectors.NONE);

  public int count() {
    return types.limit();
  }

  /** The columns of a set, by ascending weight. */
  public int[] inOrder(int set) {
    return IntStream.range(members.start(set), members.end(set))
        .boxed()
        .sorted(Comparator.comparingDouble(entry -> members.values().get(entry)))
        .mapToInt(entry -> members.indices().get(entry))
        .toArray();
  }

  /** A set of type 2 needs this: its weights say who are neighbours, and a tie leaves that open. */
  public static boolean areDistinct(DoubleStream weights) {
    double[] sorted = weights.sorted().toArray();
    return IntStream.range(1, sorted.length).noneMatch(i -> sorted[i] == sorted[i - 1]);
  }
}
