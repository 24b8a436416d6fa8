package coptcluster.server.tuning;

import coptcluster.server.compound.ModelKind;
import coptcluster.server.compound.Subject;
import java.util.List;
import java.util.stream.Stream;

/**
 * The changes that are worth a trial, with those that most often help first.
 *
 * <p>Each changes only the way to the answer. So there are no tolerances, gaps or limits here, and
 * neither PDLP nor a barrier without crossover, whose answers are less exact.
 */
final class SearchSpace {
  /** One parameter at one value. */
  record Change(String name, double value) {}

  private record Tables(List<Change> lp, List<Change> nonlinear, List<Change> mip) {
    Tables(String lp, String nonlinear, String mip) {
      this(parse(lp), parse(nonlinear), parse(mip));
    }

    Stream<Change> of(ModelKind kind) {
      return switch (kind) {
        case LP -> lp.stream();
        case NONLINEAR -> nonlinear.stream();
        case MIP -> mip.stream();
        case UNKNOWN, SEVERAL_OBJECTIVES -> Stream.concat(mip.stream(), lp.stream());
      };
    }

    private static List<Change> parse(String table) {
      return Stream.of(table.split("\\s+"))
          .map(word -> word.split("=", 2))
          .map(parts -> new Change(parts[0], Double.parseDouble(parts[1])))
          .toList();
    }
  }

  private static final Tables HIGHS =
      new Tables(
          "LpMethod=2 Presolve=0 DualPrice=0 DualPrice=1 Scaling=0 Scaling=1 Dualize=1 Dualize=0",
          "Presolve=0 Scaling=0",
          """
          HeurLevel=0 StrongBranching=0 Presolve=0 HeurLevel=3 StrongBranching=1 HeurLevel=1
          StrongBranching=3 LpMethod=2 DualPrice=0 Scaling=0
          """);

  private static final Tables SCIP =
      new Tables(
          "Presolve=0 DualPrice=0 DualPrice=1 Scaling=0",
          """
          HeurLevel=1 Presolve=1 CutLevel=1 HeurLevel=3 CutLevel=3 Presolve=3 HeurLevel=0
          Presolve=0 StrongBranching=0 DualPrice=0 Scaling=0
          """,
          """
          CutLevel=1 HeurLevel=1 CutLevel=0 HeurLevel=0 Presolve=1 StrongBranching=0 HeurLevel=3
          CutLevel=3 Presolve=0 Presolve=3 RootCutRounds=5 NodeCutRounds=0 ConflictAnalysis=0
          StrongBranching=1 StrongBranching=3 RootCutRounds=1 DualPrice=0 DualPrice=1 Scaling=0
          """);

  private static final Tables COPT =
      new Tables(
          """
          LpMethod=2 LpMethod=4 Presolve=1 Presolve=3 Dualize=1 DualPrice=0 DualPrice=1 Presolve=0
          Scaling=0 Scaling=1 Dualize=0 DualPerturb=0 DualPerturb=1 BarOrder=0 BarOrder=1
          BarHomogeneous=1 BarStart=0 BarStart=1 BarStart=2
          """,
          """
          Presolve=1 Presolve=0 Presolve=3 BarHomogeneous=0 BarHomogeneous=1 BarOrder=0 BarOrder=1
          Dualize=0 Dualize=1 Scaling=0 Scaling=1 BarStart=0 BarStart=1 BarStart=2
          """,
          """
          CutLevel=1 HeurLevel=1 CutLevel=0 HeurLevel=0 Presolve=1 StrongBranching=1 CutLevel=3
          HeurLevel=3 Presolve=3 StrongBranching=0 StrongBranching=3 Presolve=0 LpMethod=2
          TreeCutLevel=0 RootCutLevel=3 RootCutRounds=5 SubMipHeurLevel=0 SubMipHeurLevel=3
          DivingHeurLevel=0 DivingHeurLevel=3 RoundingHeurLevel=0 ConflictAnalysis=0
          ConflictAnalysis=1 DualPrice=0 DualPrice=1 Scaling=0
          """);

  private SearchSpace() {}

  /** What can matter to any of the order's files, and is not the user's to decide. */
  static List<Change> of(String engine, Order order) {
    Tables tables =
        switch (engine) {
          case "copt" -> COPT;
          case "scip" -> SCIP;
          default -> HIGHS;
        };
    return order.subjects().stream()
        .map(Subject::kind)
        .distinct()
        .flatMap(tables::of)
        .distinct()
        .filter(change -> !order.fixes(change.name()))
        .toList();
  }
}
