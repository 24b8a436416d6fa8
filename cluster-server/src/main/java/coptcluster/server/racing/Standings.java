package coptcluster.server.racing;

import coptcluster.model.Checked;
import coptcluster.model.Direction;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.Outcome;
import coptcluster.run.BestSolution;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Judges what the racers have found, at one moment. */
final class Standings {
  private static final Set<SolveStatus> PROOFS =
      Set.of(
          SolveStatus.OPTIMAL,
          SolveStatus.INFEASIBLE,
          SolveStatus.UNBOUNDED,
          SolveStatus.INF_OR_UNB);

  private static final double USUAL_TOLERANCE = 1e-6;

  /** Those of a solver's own attributes that a result made of several racers' would belie. */
  private static final List<String> OF_STATUS_AND_BOUND =
      List.of("Status", "MipStatus", "LpStatus", "ObjBound", "BestBnd", "BestGap");

  /** The arrays are a racer's, which closes them. */
  record Result(Racer winner, Payload arrays, Summary summary) {}

  private final Parameters asked;
  private final List<Racer> ended;
  private final List<Racer> withFinding;

  /** {@code ended} is in the order in which they did. */
  Standings(List<Racer> all, List<Racer> ended, Parameters asked) {
    this.asked = asked;
    this.ended = ended;
    withFinding =
        Stream.concat(ended.stream(), all.stream())
            .distinct()
            .filter(racer -> racer.finding().isPresent())
            .toList();
  }

  /** Only of a racer that has ended. */
  private static Summary result(Racer racer) {
    return racer.result().summary();
  }

  private static Outcome finding(Racer racer) {
    return racer.finding().orElseThrow();
  }

  /** The first racer to end with a proof that no solution contradicts. */
  Optional<Racer> prover() {
    return ended.stream()
        .filter(racer -> PROOFS.contains(result(racer).status()) && overturner(racer).isEmpty())
        .findFirst();
  }

  /** The racer whose solution shows that this one's proof is wrong. */
  Optional<Racer> overturner(Racer racer) {
    return ended.contains(racer) && PROOFS.contains(result(racer).status())
        ? leader()
            .filter(
                other ->
                    betterSolution(racer, other)
                        .filter(revised -> revised.status() != result(racer).status())
                        .isPresent())
        : Optional.empty();
  }

  /** Says how this racer's proof has been overturned, if it has. */
  Optional<String> overturning(Racer racer) {
    return overturner(racer)
        .map(
            by ->
                "%s ended %s, which racer %d has overturned with a solution of %s"
                    .formatted(
                        racer.describe(),
                        result(racer).status(),
                        by.number,
                        RaceLog.format(finding(by).summary().figures().objective())));
  }

  /** What a proof comes to beside another racer's solution; empty if that changes nothing. */
  private Optional<Summary> betterSolution(Racer prover, Racer other) {
    Summary proof = result(prover);
    Progress found = finding(other).summary().figures();
    // A certificate is the server's own arithmetic, which no solver's word can overturn.
    return BestSolution.insteadOf(proof, found, finding(other).summary().engine())
        .filter(unused -> proof.checked() != Checked.CERTIFICATE)
        .filter(unused -> proof.checked() == Checked.NOTHING || Racer.isChecked(finding(other)))
        .filter(revised -> revised.status() == proof.status() || !isNear(proof.figures(), found));
  }

  /** Whether the solvers' tolerances can account for a solution that lies past a proof's bound. */
  private boolean isNear(Progress proof, Progress found) {
    double bound = Double.isFinite(proof.bound()) ? proof.bound() : proof.objective();
    double tolerance =
        Math.max(
            USUAL_TOLERANCE,
            Math.max(asked.get("FeasTol").orElse(0), asked.get("IntTol").orElse(0)));
    return Math.abs(bound - found.objective()) <= tolerance * (10 + Math.abs(bound));
  }

  /** The racer with the best solution. Of equals, the one that ended first. */
  private Optional<Racer> leader() {
    return withFinding.stream()
        .filter(racer -> finding(racer).summary().hasSolution())
        .reduce((best, next) -> Racer.beats(finding(next), finding(best)) ? next : best);
  }

  /**
   * The race's result as things stand; empty if no racer has anything.
   *
   * @param limit the status if there is no proof and no racer's own tells why the race has ended
   */
  Optional<Result> verdict(Optional<SolveStatus> limit) {
    Optional<Racer> prover = prover();
    if (prover.isPresent()) {
      return Optional.of(proven(prover.get()));
    }
    return leader()
        .or(() -> withFinding.stream().findFirst())
        .map(leader -> new Result(leader, finding(leader).arrays(), unproven(leader, limit)));
  }

  /** A solution may be better than the prover's, and still within the gap that it has proved. */
  private Result proven(Racer prover) {
    Summary proof = result(prover);
    return leader()
        .filter(leader -> betterSolution(prover, leader).isPresent())
        .map(
            leader ->
                new Result(
                    prover,
                    finding(leader).arrays(),
                    revised(finding(leader).summary(), proof.status(), proof.figures().bound())))
        .orElse(new Result(prover, prover.result().arrays(), proof));
  }

  private Summary unproven(Racer leader, Optional<SolveStatus> limit) {
    Summary best = finding(leader).summary();
    List<Summary> sound =
        ended.stream().filter(racer -> overturner(racer).isEmpty()).map(Standings::result).toList();
    SolveStatus status =
        limit
            .or(
                () ->
                    sound.stream()
                        .map(Summary::status)
                        .filter(own -> own != SolveStatus.INTERRUPTED)
                        .findFirst())
            .orElse(sound.size() < ended.size() ? SolveStatus.NUMERICAL : SolveStatus.INTERRUPTED);
    List<Progress> figures = new ArrayList<>();
    Direction direction = best.figures().direction();
    figures.add(new Progress(0, best.figures().objective(), Double.NaN, direction));
    sound.forEach(
        each ->
            figures.add(
                new Progress(0, Double.NaN, each.figures().bound(), each.figures().direction())));
    double bound = together(figures).bound();
    return status == best.status() && Double.compare(bound, best.figures().bound()) == 0
        ? best
        : revised(best, status, bound);
  }

  private static Summary revised(Summary solved, SolveStatus status, double bound) {
    Map<String, Double> attributes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    attributes.putAll(solved.attributes());
    OF_STATUS_AND_BOUND.forEach(attributes::remove);
    Progress own = solved.figures();
    return new Summary(
        status,
        new Progress(own.seconds(), own.objective(), bound, own.direction()),
        attributes,
        List.of(),
        solved.warnings(),
        solved.withStatus(status).checked(),
        solved.engine());
  }

  /**
   * The best objective of all, with the best of the bounds that it does not contradict. Without a
   * direction, which a solution brings, the first known bound is taken.
   */
  static Progress together(List<Progress> all) {
    Direction direction =
        all.stream()
            .map(Progress::direction)
            .filter(known -> known != Direction.UNKNOWN)
            .findFirst()
            .orElse(Direction.UNKNOWN);
    int sign = direction.sign();
    double objective = Double.NaN;
    for (Progress each : all) {
      if (Double.isNaN(objective) || sign * each.objective() < sign * objective) {
        objective = each.objective();
      }
    }
    double bound = Double.NaN;
    for (Progress each : all) {
      if (!BestSolution.contradicts(objective, each.bound(), sign)
          && (Double.isNaN(bound) || sign * each.bound() > sign * bound)) {
        bound = each.bound();
      }
    }
    return new Progress(0, objective, bound, direction);
  }
}
