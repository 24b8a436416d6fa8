package coptcluster.server.racing;

import coptcluster.model.Parameters;
import coptcluster.server.compound.ModelKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * How one racer differs from the solve that was asked for. No variant changes what counts as an
 * answer.
 *
 * @param engine empty for the job's own
 * @param changes what it sets beyond the job's parameters
 */
record Variant(String engine, Parameters changes) {
  static final Variant AS_ASKED = new Variant("", Parameters.NONE);

  /** In the order of their bits in {@code RaceEngines}. */
  private static final List<String> ENGINES = List.of("copt", "highs", "scip");

  private static final String SEED = "RandSeed";
  private static final String METHOD = "LpMethod";
  private static final String HEURISTICS = "HeurLevel";
  private static final int SIMPLEX = 1;
  private static final int BARRIER = 2;
  private static final int MOST_HEURISTICS = 3;

  /**
   * The variants of the racers after the first. The allowed engines take turns, those that are not
   * the job's own coming first.
   */
  static List<Variant> others(Parameters asked, String ownEngine, ModelKind kind) {
    int allowed = (int) asked.get(Parameters.RACE_ENGINES.name()).orElse(0);
    List<String> engines =
        allowed == 0
            ? List.of(ownEngine)
            : ENGINES.stream()
                .filter(name -> (allowed & 1 << ENGINES.indexOf(name)) != 0)
                .sorted(Comparator.comparing(ownEngine::equals))
                .toList();
    List<Variant> variants = new ArrayList<>();
    for (int index = 0; index < asked.get(Parameters.RACE.name()).orElse(1) - 1; index++) {
      String engine = engines.get(index % engines.size());
      boolean own = engine.equals(ownEngine);
      int earlier = index / engines.size() + (own ? 1 : 0);
      variants.add(new Variant(own ? "" : engine, changes(asked, engine, kind, earlier)));
    }
    return variants;
  }

  /** For a racer with so many before it on its engine. What the user has chosen stays. */
  private static Parameters changes(Parameters asked, String engine, ModelKind kind, int earlier) {
    if (earlier == 0) {
      return Parameters.NONE;
    }
    List<Integer> methods =
        kind == ModelKind.LP && asked.get(METHOD).orElse(-1) == -1
            ? otherMethods(engine)
            : List.of();
    if (earlier <= methods.size()) {
      return Parameters.NONE.with(METHOD, methods.get(earlier - 1));
    }
    double seed = (Math.max(0, asked.get(SEED).orElse(0)) + earlier) % Integer.MAX_VALUE;
    Parameters seeded = Parameters.NONE.with(SEED, seed);
    return kind == ModelKind.MIP && earlier % 3 == 2 && asked.get(HEURISTICS).orElse(-1) == -1
        ? seeded.with(HEURISTICS, MOST_HEURISTICS)
        : seeded;
  }

  /** HiGHS takes the simplex method by itself, SCIP has no other, and COPT may choose either. */
  private static List<Integer> otherMethods(String engine) {
    return switch (engine) {
      case "highs" -> List.of(BARRIER);
      case "copt" -> List.of(BARRIER, SIMPLEX);
      default -> List.of();
    };
  }

  Parameters appliedTo(Parameters asked) {
    Parameters all = asked;
    for (Map.Entry<String, Double> change : changes.asMap().entrySet()) {
      all = all.with(change.getKey(), change.getValue());
    }
    return all;
  }

  /** As in {@code RandSeed=2}; empty if it changes no parameter. */
  String describe() {
    return changes.asMap().entrySet().stream()
        .map(change -> change.getKey() + "=" + change.getValue().longValue())
        .collect(Collectors.joining(" "));
  }
}
