package coptcluster.engine.verdict;

import coptcluster.engine.Sequel;
import coptcluster.engine.Solver;
import coptcluster.model.Basis;
import coptcluster.model.Checked;
import coptcluster.model.Hints;
import coptcluster.model.Penalties;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.Summary;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** Settles what the answer to one problem is, from the first solver's answer on. */
final class Inquiry {
  /** An outcome, and the way that it came. */
  private record Answer(Way way, Outcome outcome) {}

  /** An outcome, and what is known of it after all the checks. */
  private record Review(Outcome outcome, Finding finding) {}

  private final Problem problem;
  private final Answer first;
  private final TimeBudget time;
  private final Monitor monitor;
  private final StopSignal stop;
  private final Tolerances tolerances;
  private final Evidence evidence;
  private final Ways ways;
  private final SideRuns runs;
  private final Searches searches;
  private final List<String> faults = new ArrayList<>();
  private Outcome provisional;

  /** The time that the first solver did not count. */
  private final double uncounted;

  /** What an inquiry may use, besides the first answer. */
  record Means(Task task, List<Solver> peers, TimeBudget time, Monitor monitor, StopSignal stop) {}

  Inquiry(Problem problem, Way way, Outcome outcome, Means means) {
    this.problem = problem;
    first = new Answer(way, outcome);
    provisional = outcome;
    time = means.time;
    monitor = means.monitor;
    stop = means.stop;
    uncounted = time.elapsed() - outcome.summary().figures().seconds();
    tolerances = new Tolerances(problem, way.parameters());
    evidence = new Evidence(problem, tolerances, Math.max(0.1, time.search()));
    ways = new Ways(way, means.peers, problem);
    runs = new SideRuns(means.task, time, stop);
    searches = new Searches(problem, evidence, ways, runs, () -> allow(provisional, time.repair()));
  }

  Outcome settle() {
    Optional<Answer> next = Optional.of(first);
    while (next.isPresent()) {
      Answer answer = next.get();
      Review review = review(answer);
      if (review.finding.fault().isEmpty()) {
        return reported(Answers.checked(review.outcome, review.finding.checked()));
      }
      noteFault(answer, review.finding.fault().get());
      if (evidence.conclusion().isEmpty() && faults.size() == 1) {
        tryLinearPart();
      }
      if (evidence.conclusion().isPresent()) {
        Outcome proved = Answers.withoutSolution(first.outcome, evidence.conclusion().get());
        return reported(Answers.checked(proved, Checked.CERTIFICATE));
      }
      next = repair(answer).or(this::solveAgain);
    }
    return unsettled();
  }

  private void noteFault(Answer answer, String fault) {
    ways.discard(answer.way);
    faults.add(Answers.describe(answer.outcome, fault));
    if (first.way.parameters().get("Logging").orElse(1) != 0) {
      monitor.log(List.of("Check failed: " + faults.get(faults.size() - 1)));
    }
  }

  /** Arithmetic first, and then whichever second search suits the verdict. */
  private Review review(Answer answer) {
    Outcome outcome = answer.outcome;
    Finding finding = evidence.examine(outcome);
    SolveStatus status = outcome.summary().status();
    if (finding.isFinal() || !runs.canRunUntil(time.deadline(time.search()))) {
      return concluded(outcome, finding);
    }
    Outcome asItStands = reported(Answers.checked(outcome, finding.checked()));
    return switch (status) {
      case UNBOUNDED, INF_OR_UNB -> reviewUnbounded(answer, allow(asItStands, time.search()));
      case OPTIMAL, INFEASIBLE ->
          problem.isMip()
              ? reviewSearch(answer, finding, asItStands)
              : reviewContinuous(answer, finding, asItStands);
      case IMPRECISE -> reviewLinearPart(outcome, finding, asItStands);
      default -> new Review(outcome, finding);
    };
  }

  /** A solver that could not tell infeasible from unbounded gives way to a proof of either. */
  private Review concluded(Outcome outcome, Finding finding) {
    boolean sharper =
        outcome.summary().status() == SolveStatus.INF_OR_UNB
            && finding.checked() == Checked.CERTIFICATE;
    return new Review(
        sharper ? Answers.withoutSolution(outcome, evidence.conclusion().orElseThrow()) : outcome,
        finding);
  }

  /** Examines an answer again after a search, which counts for it only if it ran to its end. */
  private Review reexamined(Outcome outcome, boolean agreed) {
    Finding finding = evidence.examine(outcome);
    return concluded(
        outcome, agreed && !finding.isFinal() ? Finding.of(Checked.SECOND_SEARCH) : finding);
  }

  private Review reviewSearch(Answer answer, Finding finding, Outcome asItStands) {
    if (answer.way.solver().isTrustedWithMips()) {
      return new Review(answer.outcome, finding);
    }
    Summary summary = answer.outcome.summary();
    OptionalDouble cutoff =
        summary.status() == SolveStatus.OPTIMAL
            ? OptionalDouble.of(tolerances.cutoff(summary.figures()))
            : OptionalDouble.empty();
    List<Way> challengers = ways.challengers(answer.way, false);
    double deadline = allow(asItStands, time.search());
    return reexamined(answer.outcome, searches.findsNoSolution(challengers, cutoff, deadline));
  }

  private Review reviewUnbounded(Answer answer, double deadline) {
    boolean none =
        evidence.witness().isEmpty()
            && searches.findsNoSolution(
                ways.challengers(answer.way, !problem.isMip()), OptionalDouble.empty(), deadline);
    searches.findRay(deadline);
    Review review = reexamined(answer.outcome, false);
    if (none && !review.finding.isFinal()) {
      // With no solution to move along it, a ray proves no more than this.
      SolveStatus status = answer.outcome.summary().status();
      return evidence.hasRay() || status == SolveStatus.INF_OR_UNB
          ? new Review(
              Answers.withoutSolution(answer.outcome, SolveStatus.INF_OR_UNB),
              Finding.of(Checked.SECOND_SEARCH))
          : review;
    }
    return review;
  }

  /** Other ways are tried until one leaves the duals or the ray that this answer lacks. */
  private Review reviewContinuous(Answer answer, Finding finding, Outcome asItStands) {
    Outcome outcome = answer.outcome;
    boolean optimal = outcome.summary().status() == SolveStatus.OPTIMAL;
    if (optimal && tolerances.isInexactByRequest()) {
      return new Review(outcome, finding);
    } else if (!evidence.isCertifiable()) {
      return optimal
          ? reviewLinearPart(outcome, finding, asItStands)
          : new Review(outcome, finding);
    } else if (!optimal) {
      double deadline = allow(asItStands, time.search());
      searches.findConflict(deadline);
      List<Way> challengers = ways.challengers(answer.way, false);
      return reexamined(
          outcome,
          evidence.conclusion().isEmpty()
              && searches.findsNoSolution(challengers, OptionalDouble.empty(), deadline));
    }
    boolean rough = evidence.hasDuals(outcome);
    double deadline = allow(asItStands, rough ? time.refinement() : time.search());
    boolean agreed = false;
    for (Way way : ways.challengers(answer.way, rough)) {
      Optional<Outcome> other =
          runs.run(way.aside(), problem, start(), Monitor.NONE, deadline)
              .filter(Answers::hasVerdict);
      if (other.isEmpty()) {
        continue;
      }
      Finding its = evidence.examine(other.get());
      evidence.offerWitness(Answers.values(other.get()));
      boolean holds =
          its.fault().isEmpty() && other.get().summary().status() == SolveStatus.OPTIMAL;
      Review review = reexamined(outcome, false);
      if (review.finding.fault().isPresent()) {
        ways.prefer(way);
        return review;
      } else if (holds && its.checked() == Checked.CERTIFICATE) {
        return new Review(way.sharesSolverWith(answer.way) ? other.get() : outcome, its);
      }
      agreed |= holds && !way.sharesSolverWith(answer.way);
    }
    searches.findRay(deadline);
    return reexamined(outcome, agreed);
  }

  /**
   * No duals prove the optimum of such a problem, but its linear part may show that it has none.
   */
  private Review reviewLinearPart(Outcome outcome, Finding finding, Outcome asItStands) {
    boolean feasible = finding.checked() == Checked.SOLUTION;
    if (feasible && evidence.rulesOutRays(outcome)) {
      return new Review(outcome, finding);
    }
    double deadline = allow(asItStands, time.refinement());
    if (!feasible) {
      searches.findConflict(deadline);
    }
    searches.findRay(deadline);
    return reexamined(outcome, false);
  }

  /** Barrier methods call problems optimal that an LP shows to be infeasible or unbounded. */
  private void tryLinearPart() {
    double deadline = allow(unsettled(), time.repair() / 2);
    if (evidence.witness().isEmpty()) {
      evidence.best().ifPresent(point -> searches.polish(point.values()));
    }
    if (problem.objective().quadratic().count() > 0 || !problem.extensions().isLinear()) {
      if (evidence.best().isEmpty()) {
        searches.findConflict(deadline);
      }
      searches.findRay(deadline);
    }
    if (evidence.hasRay() && evidence.witness().isEmpty() && evidence.conclusion().isEmpty()) {
      searches.findsNoSolution(ways.plain(), OptionalDouble.empty(), deadline);
    }
  }

  /** A long search is not repeated for a solution that one LP can make feasible. */
  private Optional<Answer> repair(Answer answer) {
    Outcome outcome = answer.outcome;
    if (!problem.isMip()
        || faults.size() > 1
        || outcome.summary().status() != SolveStatus.OPTIMAL
        || evidence.witness().isPresent()
        || !evidence.isNearlyFeasible(outcome)) {
      return Optional.empty();
    }
    searches.polish(Answers.values(outcome));
    Progress claimed = outcome.summary().figures();
    return evidence
        .witness()
        .filter(point -> tolerances.isWithinGap(point.objective(), claimed.bound()))
        .map(
            point ->
                Answers.withSolution(
                    outcome, SolveStatus.OPTIMAL, problem, point.values(), claimed.bound()))
        .map(repaired -> new Answer(answer.way, repaired));
  }

  private Optional<Answer> solveAgain() {
    for (Optional<Way> way = ways.takeNext(); way.isPresent(); way = ways.takeNext()) {
      // A way that does not finish must leave time for the others.
      double deadline = allow(unsettled(), time.repair() / (ways.isEmpty() ? 1 : 2));
      double best = evidence.best().map(Evidence.Point::objective).orElse(Double.NaN);
      Progress soFar = new Progress(time.elapsed() - uncounted, best, Double.NaN);
      Monitor sequel = new Sequel(monitor, soFar, problem.objective().maximize());
      Optional<Outcome> outcome = runs.run(way.get(), problem, start(), sequel, deadline);
      if (outcome.filter(Answers::hasVerdict).isPresent()) {
        return Optional.of(new Answer(way.get(), outcome.get()));
      }
      outcome.ifPresent(evidence::examine);
    }
    return Optional.empty();
  }

  /** The best solution so far, for the next solve to start from. */
  private Hints start() {
    return evidence
        .best()
        .map(point -> new Hints(SparseVectors.dense(point.values()), Basis.NONE, Penalties.NONE))
        .orElse(Hints.NONE);
  }

  /** What is returned when no answer holds: the best solution, and no claim about it. */
  private Outcome unsettled() {
    SolveStatus status =
        stop.isRaised()
            ? SolveStatus.INTERRUPTED
            : time.isPastTimeLimit() ? SolveStatus.TIMEOUT : SolveStatus.NUMERICAL;
    Optional<DoubleBuffer> feasible = evidence.best().map(Evidence.Point::values);
    Outcome outcome =
        feasible
            .or(
                () ->
                    Optional.of(first.outcome)
                        .filter(evidence::isNearlyFeasible)
                        .map(Answers::values))
            .map(values -> Answers.withSolution(first.outcome, status, problem, values, Double.NaN))
            .orElseGet(() -> Answers.withoutSolution(first.outcome, status));
    Checked checked = feasible.isPresent() ? Checked.SOLUTION : Checked.NOTHING;
    return reported(Answers.checked(outcome, checked), "no other way gave an answer that holds");
  }

  /** Says what stands if the process dies in what follows, and returns the deadline for that. */
  private double allow(Outcome outcome, double seconds) {
    provisional = outcome;
    double deadline = time.deadline(seconds);
    monitor.provisional(outcome, Math.max(0, deadline - time.elapsed()));
    return deadline;
  }

  private Outcome reported(Outcome outcome) {
    String engine = outcome.summary().engine();
    return reported(
        outcome,
        engine.equals(first.outcome.summary().engine())
            ? "the answer has been corrected"
            : "this answer comes from " + engine);
  }

  /** Adds the time of the checks, and the story of any that failed. */
  private Outcome reported(Outcome outcome, String end) {
    Outcome whole = faults.isEmpty() ? outcome : Answers.inPlaceOf(first.outcome, outcome);
    Progress figures = whole.summary().figures();
    Summary summary =
        whole
            .summary()
            .withFigures(
                new Progress(time.elapsed() - uncounted, figures.objective(), figures.bound()))
            .withWarnings(faults.isEmpty() ? List.of() : List.of(faults.get(0) + "; " + end));
    return new Outcome(summary, whole.arrays());
  }
}
