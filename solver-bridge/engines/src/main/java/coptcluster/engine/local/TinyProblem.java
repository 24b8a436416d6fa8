package coptcluster.engine.local;

import coptcluster.engine.Solver;
import coptcluster.model.Action;
import coptcluster.model.Buffers;
import coptcluster.model.Columns;
import coptcluster.model.Extensions;
import coptcluster.model.Hints;
import coptcluster.model.Objective;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.Rows;
import coptcluster.model.SparseVectors;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;

/** Minimises x, where both a bound and a row say that x is from 1 to 2. */
public final class TinyProblem {
  public static final double OPTIMUM = 1;

  private TinyProblem() {}

  public static Problem lp() {
    return of(Columns.CONTINUOUS);
  }

  public static Problem mip() {
    return of(Columns.INTEGER);
  }

  /** Loads the solver's library and the classes of a solve, so that no job has to wait for them. */
  public static void warmUp(Solver solver, Problem problem) {
    Parameters plain = Parameters.NONE.with(Parameters.CONFIRM_TIME.name(), 0);
    Task task = Task.of(Action.SOLVE, ProblemPacking.pack(problem, Hints.NONE), plain);
    new LocalEngine(solver).run(task, Monitor.NONE, new StopSignal()).close();
  }

  private static Problem of(byte type) {
    DoubleBuffer one = DoubleBuffer.wrap(new double[] {1});
    DoubleBuffer two = DoubleBuffer.wrap(new double[] {2});
    return new Problem(
        new Objective(false, 0, one, QuadraticTerms.NONE),
        new Columns(one, two, ByteBuffer.wrap(new byte[] {type})),
        new Rows(one, two, Buffers.NO_INTS),
        new SparseVectors(IntBuffer.wrap(new int[] {0, 1}), IntBuffer.allocate(1), one),
        Extensions.NONE);
  }
}
