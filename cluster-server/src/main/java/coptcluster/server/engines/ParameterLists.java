package coptcluster.server.engines;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.network.Caller;
import coptcluster.server.tree.Answers;
import coptcluster.server.tree.MissingNode;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.TreeQueries;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parameters of each engine that this node or one below it has. */
public final class ParameterLists {
  private static final Query<Question, Offer> PARAMETERS =
      new Query<>(
          "parameters", QueryCodec.recordQuestion(Question.class), QueryCodec.record(Offer.class));

  private static final Comparator<EngineVersion> BY_NAME_THEN_NEWEST =
      Comparator.comparing(EngineVersion::name).thenComparing(EngineVersion.BY_AGE.reversed());

  /** A job that has not {@code named} its engine also takes what the other free engines do. */
  record Question(String engine, boolean named) {}

  /** One node's engines, and the list of the one that was asked for if the node has it. */
  record Offer(List<String> engines, @Nullable ParameterList list) {}

  /**
   * What someone who is about to submit a job can choose from.
   *
   * @param defaultEngine what a job gets that names none, such as {@code highs} or {@code copt:8}
   * @param list empty if no node that answered has the engine, as while its nodes are down
   */
  public record Choices(
      String defaultEngine,
      List<EngineVersion> engines,
      Optional<ParameterList> list,
      List<MissingNode> missing) {}

  private final InstalledEngines engines;
  private final TokenDesk desk;
  private final TreeQueries tree;

  public ParameterLists(InstalledEngines engines, TokenDesk desk, TreeQueries tree) {
    this.engines = engines;
    this.desk = desk;
    this.tree = tree;
    tree.answerAbove(PARAMETERS, (caller, question) -> offer(question));
  }

  /**
   * Blocks until the nodes have answered.
   *
   * @param engine as a job names it; empty for the default
   * @throws Refusal if it names an engine that no node has
   */
  public Choices choices(Caller caller, String engine) {
    String defaultEngine = desk.defaultEngine();
    boolean named = !engine.isEmpty();
    String wanted = (named ? engine : defaultEngine).toLowerCase(Locale.ROOT);
    Answers<Offer> answers = tree.gather(PARAMETERS, caller, new Question(wanted, named));
    List<EngineVersion> present =
        answers.values().stream()
            .flatMap(offer -> offer.engines().stream())
            .distinct()
            .map(EngineVersion::parse)
            .sorted(BY_NAME_THEN_NEWEST)
            .toList();
    // This node's own list comes first, and is the one that a submission here is held against.
    Optional<ParameterList> list =
        answers.values().stream().map(Offer::list).filter(Objects::nonNull).findFirst();
    if (named && list.isEmpty() && answers.missing().isEmpty()) {
      throw new Refusal(
          ErrorCode.ENGINE_UNAVAILABLE,
          "no node has the engine %s; choose one of %s"
              .formatted(engine, String.join(", ", texts(present))));
    }
    return new Choices(defaultEngine, present, list, answers.missing());
  }

  private Offer offer(Question question) {
    List<EngineVersion> own = desk.inventory().engines();
    return new Offer(
        texts(own),
        own.stream()
            .filter(version -> version.matches(question.engine()))
            .findFirst()
            .map(version -> ParameterList.of(engines.engine(version, question.named())))
            .orElse(null));
  }

  private static List<String> texts(List<EngineVersion> versions) {
    return versions.stream().map(EngineVersion::toString).toList();
  }
}
