package coptcluster.batch;

import static coptcluster.batch.BatchFixtures.end;
import static coptcluster.batch.BatchFixtures.submit;
import static java.lang.Double.POSITIVE_INFINITY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.client.BatchExplanation;
import coptcluster.client.BatchQueue;
import coptcluster.client.EnvrConfig;
import coptcluster.client.NoResultException;
import coptcluster.engines.RealCoptIT;
import coptcluster.kit.Program;
import coptcluster.kit.Refusals;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Action;
import coptcluster.model.Columns;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Names;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.explanation.Conclusion;
import coptcluster.model.explanation.Culprit;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.NamePacking;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.run.Task;
import coptcluster.protocol.Wire;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.DenseProblem;
import coptcluster.testing.Prerequisites;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batch jobs that say why a model is infeasible, on each engine. */
@Timeout(300)
class ExplanationIT {
  /** Only integrality makes it infeasible. */
  private static final String ODD =
      "Minimize\n obj: x\nSubject To\n odd: 2 x - y = 1\nBounds\n x free\n 0.2 <= y <= 0.8\nGeneral\n x\nEnd\n";

  /** Moving the bound of y by 5e-8 would make it feasible. */
  private static final String BIG_M =
      "Minimize\n obj: x\nSubject To\n need: x >= 5\n link: x - 100000000 y <= 0\nBounds\n y <= 0\nEnd\n";

  @TempDir static Path folder;
  private static TestDaemon daemon;

  @BeforeAll
  static void start() throws Exception {
    List<Path> libraries = CoptLibraries.real();
    if (!libraries.isEmpty()) {
      RealCoptIT.install(folder, libraries.get(libraries.size() - 1));
    }
    daemon = TestDaemon.start(folder);
  }

  @AfterAll
  static void stop() {
    daemon.close();
  }

  private static BatchClient client(String engine) {
    Prerequisites.require(
        !engine.equals("copt") || !CoptLibraries.real().isEmpty(), "libcopt from .ci/run");
    return BatchFixtures.client(daemon, "Engine=" + engine);
  }

  private static Task text(String model) {
    return Task.of(
            Action.SOLVE,
            new MemoryPayload(ByteBuffer.wrap(model.getBytes(UTF_8))),
            Parameters.NONE)
        .withFile("lp", "model.lp");
  }

  private static String submitAs(BatchClient client, BatchAction action, Task task) {
    return submit(
        client,
        new Submission(
            UUID.randomUUID().toString(), "model", "", task.withAction(action.action())));
  }

  /** Whatever the job has found, none of it passes for a solution. */
  private static BatchClient.Fetched explained(BatchClient client, String id) {
    Wire.BatchJob job = end(client, id);
    assertThat(job.getFailure().getMessage()).isEmpty();
    assertThat(BatchReport.fields(job))
        .containsEntry("hasSolution", false)
        .containsEntry("objective", null)
        .containsEntry("bound", null)
        .doesNotContainEntry("status", "OPTIMAL");
    assertThat(client.fetch(id).arrays().size()).isEqualTo(Bundle.EMPTY.size());
    return client.fetchExplanation(id);
  }

  private static Conclusion conclusion(BatchClient.Fetched fetched) {
    return BatchReport.requireConclusion(fetched.job());
  }

  @ParameterizedTest
  @ValueSource(strings = {"highs", "scip", "copt"})
  void galenetShowsItsConflictAndItsLeastRelaxation(String engine) {
    BatchClient client = client(engine);
    String solve =
        submitAs(
            client,
            BatchAction.SOLVE,
            Submission.fileTask(Prerequisites.publicModels().resolve("galenet.mps")));

    BatchClient.Fetched conflict = explained(client, client.explain(solve, BatchAction.IIS));
    assertThat(conflict.job().getEngine()).isEqualTo(engine);
    assertThat(conclusion(conflict).minimal()).isTrue();
    assertThat(conflict.culprits())
        .contains(
            new Culprit(
                Culprit.Kind.ROW, "D8", Culprit.Side.LOWER, 30, POSITIVE_INFINITY, Double.NaN))
        .extracting(Culprit::kind, Culprit::name)
        .contains(tuple(Culprit.Kind.ROW, "NODE5"), tuple(Culprit.Kind.BOUND, "T35"));

    BatchClient.Fetched relaxation = explained(client, client.explain(solve, BatchAction.RELAX));
    assertThat(BatchReport.status(relaxation.job())).isEqualTo("INFEASIBLE");
    assertThat(conclusion(relaxation).minimal()).isTrue();
    assertThat(conclusion(relaxation).amount()).isCloseTo(28, within(1e-6));
    assertThat(relaxation.culprits().stream().mapToDouble(item -> Math.abs(item.change())).sum())
        .isCloseTo(28, within(1e-6));
  }

  @ParameterizedTest
  @ValueSource(strings = {"highs", "scip", "copt"})
  void arraysAreExplainedUnderTheirNames(String engine) {
    BatchClient client = client(engine);
    Problem problem =
        DenseProblem.maximize()
            .column('C', 1, 0, 3)
            .row(-8, 9, 1)
            .row(10, POSITIVE_INFINITY, 2)
            .build();
    Names names =
        new Names("", "", List.of("größe"), List.of("spare"), List.of(), List.of(), List.of());
    Task task =
        Task.of(
            Action.SOLVE,
            NamePacking.withNames(ProblemPacking.pack(problem, Hints.NONE), names),
            Parameters.NONE);

    assertThat(explained(client, submitAs(client, BatchAction.IIS, task)).culprits())
        .containsExactly(
            new Culprit(
                Culprit.Kind.ROW,
                "R0000001",
                Culprit.Side.LOWER,
                10,
                POSITIVE_INFINITY,
                Double.NaN),
            new Culprit(Culprit.Kind.BOUND, "größe", Culprit.Side.UPPER, 0, 3, Double.NaN));
    assertThat(explained(client, submitAs(client, BatchAction.RELAX, task)).culprits())
        .containsExactly(new Culprit(Culprit.Kind.BOUND, "größe", Culprit.Side.UPPER, 0, 3, 2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"highs", "scip", "copt"})
  void aFeasibleModelIsCalledFeasible(String engine) {
    BatchClient client = client(engine);
    for (Problem problem : List.of(SampleProblems.smallLp(), SampleProblems.smallMip())) {
      for (BatchAction action : List.of(BatchAction.IIS, BatchAction.RELAX)) {
        BatchClient.Fetched fetched =
            explained(client, submitAs(client, action, RunningSolve.task(problem)));
        assertThat(BatchReport.fields(fetched.job()))
            .as(action.label())
            .containsEntry("status", "FEASIBLE")
            .containsEntry("outcome", "feasible");
        assertThat(fetched.culprits()).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"scip", "copt"})
  void aConflictOfIntegralityHasEachSideThatItNeeds(String engine) {
    BatchClient client = client(engine);

    assertThat(explained(client, submitAs(client, BatchAction.IIS, text(ODD))).culprits())
        .containsExactly(
            new Culprit(Culprit.Kind.ROW, "odd", Culprit.Side.BOTH, 1, 1, Double.NaN),
            new Culprit(Culprit.Kind.BOUND, "y", Culprit.Side.BOTH, 0.2, 0.8, Double.NaN));
  }

  @ParameterizedTest
  @ValueSource(strings = {"highs", "scip", "copt"})
  void aModelThatOnlyATinyMoveWouldMendIsNotCalledFeasible(String engine) {
    BatchClient client = client(engine);

    assertThat(
            conclusion(explained(client, submitAs(client, BatchAction.RELAX, text(BIG_M)))).kind())
        .isIn(Conclusion.Kind.FOUND, Conclusion.Kind.UNKNOWN);
  }

  @Test
  void aBadlyScaledConflictIsCalledMinimalOnlyIfItIs() {
    BatchClient client = client("highs");
    BatchClient.Fetched conflict =
        explained(client, submitAs(client, BatchAction.IIS, text(BIG_M)));

    assertThat(conflict.culprits()).extracting(Culprit::name).contains("need", "link", "y");
    assertThat(conclusion(conflict).minimal()).isEqualTo(conflict.culprits().size() == 3);
  }

  @Test
  void anEngineThatCannotExplainAModelSaysSo() {
    BatchClient highs = client("highs");
    String failed = submitAs(highs, BatchAction.IIS, text(ODD));
    assertThat(BatchReport.remark(end(highs, failed)))
        .contains("only integrality makes infeasible");
    assertThat(BatchReport.conclusion(highs.fetchExplanation(failed).job())).isEmpty();

    Refusals.assertRefused(
            ErrorCode.UNSUPPORTED,
            () -> submitAs(highs, BatchAction.IIS, text(ODD).withFile("bin", "model.bin")))
        .hasMessageContaining(".bin file cannot be explained");
  }

  @Test
  void aStoppedSearchClaimsNoMoreThanItKnowsAndIsReplaced() {
    BatchClient client = client("highs");
    // Without its slack columns the market split has no solution that a search would find in time.
    Problem split = SampleProblems.endlessMip();
    double[] upper = new double[split.columns().count()];
    Arrays.setAll(
        upper, column -> split.columns().types().get(column) == Columns.CONTINUOUS ? 0 : 1);
    Problem tight =
        split.withColumns(
            new Columns(
                split.columns().lower(), DoubleBuffer.wrap(upper), split.columns().types()));
    String solve = submitAs(client, BatchAction.SOLVE, RunningSolve.task(tight));
    client.ask(Wire.JobVerb.JOB_VERB_CANCEL, solve);

    for (BatchAction action : List.of(BatchAction.IIS, BatchAction.RELAX)) {
      String id = client.explain(solve, action);
      Program.eventually("the search", () -> BatchFixtures.log(client, id).contains("Nodes"));
      assertThat(client.explain(solve, action)).isEqualTo(id);
      assertThat(BatchReport.hasSolution(BatchFixtures.status(client, id))).isFalse();
      client.ask(Wire.JobVerb.JOB_VERB_CANCEL, id);

      BatchClient.Fetched stopped = explained(client, id);
      assertThat(BatchReport.status(stopped.job())).isEqualTo("INTERRUPTED");
      assertThat(conclusion(stopped).minimal()).isFalse();
      assertThat(conclusion(stopped).kind())
          .isIn(
              Conclusion.Kind.UNKNOWN,
              action == BatchAction.IIS ? Conclusion.Kind.UNKNOWN : Conclusion.Kind.FOUND);
      String next = client.explain(solve, action);
      client.ask(Wire.JobVerb.JOB_VERB_CANCEL, next);
      assertThat(next).isNotEqualTo(id);
    }
  }

  @Test
  void theCommandLinePrintsBothExplanations() throws IOException {
    Files.writeString(folder.resolve("short.lp"), BatchFixtures.SHORT_OF_THREE.replace("_ü", ""));
    String id = daemon.cmd("submit", "short.lp", "--engine", "highs", "--key", "one").out().strip();

    assertThat(daemon.cmd("explain", id).out().lines())
        .containsExactly(
            "These cannot all hold:", "  row Bedarf >= 20", "  bound x <= 3", "  bound y <= 4");

    JsonNode relax =
        daemon
            .cmd(
                "submit",
                "short.lp",
                "--engine",
                "highs",
                "--key",
                "one",
                "--action",
                "relax",
                "--wait",
                "--json")
            .json();
    assertThat(relax.required("outcome").asText()).isEqualTo("found");
    JsonNode printed = daemon.cmd("explain", relax.required("job").asText(), "--json").json();
    assertThat(printed.required("job")).isEqualTo(relax.required("job"));
    assertThat(printed.required("amount").asDouble()).isCloseTo(3, within(1e-6));
    assertThat(printed.findValuesAsText("side")).containsOnly("upper");
  }

  @Test
  void theJavaApiReadsAnExplanationAndNoValues() throws Exception {
    EnvrConfig config = new EnvrConfig();
    config.set("Cluster", daemon.address());
    BatchQueue queue = new BatchQueue(config);
    String solve = submitAs(client("highs"), BatchAction.SOLVE, text(BatchFixtures.SHORT_OF_THREE));

    String conflict = queue.computeIIS(solve);
    String relaxation = queue.feasRelax(solve);
    queue.waitFor(conflict);
    queue.waitFor(relaxation);

    assertThat(queue.getExplanation(conflict).items())
        .startsWith(
            new BatchExplanation.Item(
                "row", "Bedarf_ü", "lower", 20, POSITIVE_INFINITY, Double.NaN));
    assertThat(queue.getExplanation(relaxation).amount()).isCloseTo(3, within(1e-6));
    assertThatThrownBy(() -> queue.getValues(relaxation)).isInstanceOf(NoResultException.class);
    assertThatThrownBy(() -> queue.getExplanation(solve))
        .isInstanceOf(NoResultException.class)
        .hasMessageContaining("it is a solve");
  }
}
