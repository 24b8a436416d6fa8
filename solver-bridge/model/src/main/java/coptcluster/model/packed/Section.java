package coptcluster.model.packed;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;

/** Names one array of a {@link Bundle}. Tags are part of the protocol and never change. */
public record Section<B extends Buffer>(int tag, Class<B> type) {
  // The problem. OBJECTIVE holds the direction (1 or -1 for maximise) and the constant.
  public static final Section<DoubleBuffer> OBJECTIVE = doubles(1);
  public static final Section<DoubleBuffer> COSTS = doubles(2);
  public static final Section<DoubleBuffer> COLUMN_LOWER = doubles(3);
  public static final Section<DoubleBuffer> COLUMN_UPPER = doubles(4);
  public static final Section<ByteBuffer> COLUMN_TYPES = bytes(5);
  public static final Section<DoubleBuffer> ROW_LOWER = doubles(6);
  public static final Section<DoubleBuffer> ROW_UPPER = doubles(7);
  public static final Section<IntBuffer> LAZY_ROWS = ints(8);
  public static final Section<IntBuffer> USER_CUTS = ints(9);
  // Tags 10 to 79 are the problem's compound parts, laid out in ProblemPacking.

  // A basis, given as a hint or returned with a solution.
  public static final Section<ByteBuffer> COLUMN_BASIS = bytes(80);
  public static final Section<ByteBuffer> ROW_BASIS = bytes(81);

  // A solution.
  public static final Section<DoubleBuffer> VALUES = doubles(100);
  public static final Section<DoubleBuffer> ROW_ACTIVITIES = doubles(101);
  public static final Section<DoubleBuffer> ROW_DUALS = doubles(102);
  public static final Section<DoubleBuffer> REDUCED_COSTS = doubles(103);
  public static final Section<DoubleBuffer> QUADRATIC_ROW_ACTIVITIES = doubles(104);
  public static final Section<DoubleBuffer> POOL_OBJECTIVES = doubles(105);

  /** The pool's solutions end to end, each with a value for every column. */
  public static final Section<DoubleBuffer> POOL_VALUES = doubles(106);

  /** One number, for a solution that is to be written to a file. */
  public static final Section<DoubleBuffer> OBJECTIVE_VALUE = doubles(107);

  // Proof that an LP is infeasible (a multiplier for each row) or unbounded (a step for each
  // column). The server checks them, and sends them only if ReqFarkasRay is set.
  public static final Section<DoubleBuffer> DUAL_RAY = doubles(108);
  public static final Section<DoubleBuffer> PRIMAL_RAY = doubles(109);

  // An irreducible inconsistent subsystem: 1 for each member, else 0.
  public static final Section<ByteBuffer> IIS_COLUMN_LOWER = bytes(110);
  public static final Section<ByteBuffer> IIS_COLUMN_UPPER = bytes(111);
  public static final Section<ByteBuffer> IIS_ROW_LOWER = bytes(112);
  public static final Section<ByteBuffer> IIS_ROW_UPPER = bytes(113);
  public static final Section<ByteBuffer> IIS_SOS_SETS = bytes(114);
  public static final Section<ByteBuffer> IIS_INDICATORS = bytes(115);

  // A feasibility relaxation: its point, and how far each bound had to give (never negative).
  public static final Section<DoubleBuffer> RELAXED_VALUES = doubles(120);
  public static final Section<DoubleBuffer> RELAXED_COLUMN_LOWER = doubles(121);
  public static final Section<DoubleBuffer> RELAXED_COLUMN_UPPER = doubles(122);
  public static final Section<DoubleBuffer> RELAXED_ROW_LOWER = doubles(123);
  public static final Section<DoubleBuffer> RELAXED_ROW_UPPER = doubles(124);

  // Names in UTF-8, each ended by a zero. They are optional in a model, and engines ignore them.
  // An empty name, or one that a short array leaves out, stands for the default.
  public static final Section<ByteBuffer> COLUMN_NAMES = bytes(130);
  public static final Section<ByteBuffer> ROW_NAMES = bytes(131);
  public static final Section<ByteBuffer> QUADRATIC_ROW_NAMES = bytes(132);
  public static final Section<ByteBuffer> SOS_NAMES = bytes(133);
  public static final Section<ByteBuffer> INDICATOR_NAMES = bytes(134);
  public static final Section<ByteBuffer> PROBLEM_NAME = bytes(135);
  public static final Section<ByteBuffer> OBJECTIVE_NAME = bytes(136);

  // The content of a parameter file: names as above, and a value for each.
  public static final Section<ByteBuffer> PARAMETER_NAMES = bytes(140);
  public static final Section<DoubleBuffer> PARAMETER_VALUES = doubles(141);

  /** A file that the server has written. */
  public static final Section<ByteBuffer> FILE_BYTES = bytes(150);

  // With ReqSensitivity: the ranges of each cost and bound over which the basis stays optimal.
  public static final Section<DoubleBuffer> SA_COST_LOW = doubles(160);
  public static final Section<DoubleBuffer> SA_COST_UP = doubles(161);
  public static final Section<DoubleBuffer> SA_COLUMN_LOWER_LOW = doubles(162);
  public static final Section<DoubleBuffer> SA_COLUMN_LOWER_UP = doubles(163);
  public static final Section<DoubleBuffer> SA_COLUMN_UPPER_LOW = doubles(164);
  public static final Section<DoubleBuffer> SA_COLUMN_UPPER_UP = doubles(165);
  public static final Section<DoubleBuffer> SA_ROW_LOWER_LOW = doubles(166);
  public static final Section<DoubleBuffer> SA_ROW_LOWER_UP = doubles(167);
  public static final Section<DoubleBuffer> SA_ROW_UPPER_LOW = doubles(168);
  public static final Section<DoubleBuffer> SA_ROW_UPPER_UP = doubles(169);

  // Tags 180 to 192 are what a callback adds, laid out in CallbackPacking.

  /** In a callback's question, the best solution so far. */
  public static final Section<DoubleBuffer> INCUMBENT_VALUES = doubles(193);

  // An explanation of infeasibility: one element or name for each of its items.
  public static final Section<ByteBuffer> EXPLAINED_KINDS = bytes(200);
  public static final Section<ByteBuffer> EXPLAINED_SIDES = bytes(201);
  public static final Section<ByteBuffer> EXPLAINED_NAMES = bytes(202);
  public static final Section<DoubleBuffer> EXPLAINED_LOWER = doubles(203);
  public static final Section<DoubleBuffer> EXPLAINED_UPPER = doubles(204);
  public static final Section<DoubleBuffer> EXPLAINED_CHANGES = doubles(205);

  static Section<ByteBuffer> bytes(int tag) {
    return new Section<>(tag, ByteBuffer.class);
  }

  static Section<IntBuffer> ints(int tag) {
    return new Section<>(tag, IntBuffer.class);
  }

  static Section<DoubleBuffer> doubles(int tag) {
    return new Section<>(tag, DoubleBuffer.class);
  }
}
