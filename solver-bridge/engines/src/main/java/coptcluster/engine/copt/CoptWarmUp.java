package coptcluster.engine.copt;

import coptcluster.model.Buffers;
import coptcluster.model.Columns;
import coptcluster.model.Extensions;
import coptcluster.model.Objective;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.Rows;
import coptcluster.model.SparseVectors;
import coptcluster.model.run.Monitor;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;

/**
 * Makes an LP the first thing that libcopt solves in a process. On some processors, after certain
 * non-convex first models, COPT 8.0.4 fails every LP with "Cannot change instruction set".
 */
final class CoptWarmUp {
  private CoptWarmUp() {}

  static void run(CoptEnvironment environment) {
    try (CoptProblem target = new CoptProblem(environment, Monitor.NONE)) {
      new CoptLoader(target).load(tinyLp());
      target.check(target.api.solve(target.handle), "solve a problem with one variable");
    }
  }

  /** Minimises x, where both a bound and a row say that x is from 1 to 2. */
  static Problem tinyLp() {
    DoubleBuffer one = DoubleBuffer.wrap(new double[] {1});
    DoubleBuffer two = DoubleBuffer.wrap(new double[] {2});
    return new Problem(
        new Objective(false, 0, one, QuadraticTerms.NONE),
        new Columns(one, two, ByteBuffer.wrap(new byte[] {Columns.CONTINUOUS})),
        new Rows(one, two, Buffers.NO_INTS),
        new SparseVectors(IntBuffer.wrap(new int[] {0, 1}), IntBuffer.allocate(1), one),
        Extensions.NONE);
  }
}
