package coptcluster.server.history;

import coptcluster.batch.BatchReport;
import coptcluster.model.SolveStatus;
import coptcluster.server.command.NamedArguments;
import coptcluster.server.store.Conditions;
import coptcluster.server.store.SearchText;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which entries to take. Empty text takes all. It travels between nodes.
 *
 * @param engine a name, with or without a version
 * @param search part of a model's name, a user or an id
 * @param loop the id of a loop's first solve
 * @param fold whether the last solve of each loop stands for the others
 * @param untilMillis exclusive, unlike {@code sinceMillis}
 */
public record HistoryFilter(
    String user,
    String status,
    String kind,
    String node,
    String engine,
    String search,
    String job,
    String loop,
    boolean fold,
    long sinceMillis,
    long untilMillis) {
  /** The names that {@link #of} reads. */
  public static final List<String> NAMES =
      List.of(
          "user", "status", "kind", "node", "engine", "search", "job", "loop", "fold", "since",
          "until");

  private static final long NEVER = Long.MAX_VALUE;
  private static final Pattern WHOLE_ID = Pattern.compile("\\S+-\\d{18}");
  private static final List<String> STATUSES =
      Stream.concat(
              Arrays.stream(SolveStatus.values()).map(Enum::name),
              Stream.of(BatchReport.FEASIBLE, HistoryEntry.FAILED))
          .toList();

  public static HistoryFilter ofUser(String user) {
    return new HistoryFilter(user, "", "", "", "", "", "", "", false, 0, NEVER);
  }

  public static HistoryFilter of(NamedArguments arguments) {
    return new HistoryFilter(
        arguments.text("user"),
        arguments.choice("status", STATUSES),
        arguments.choice("kind", List.of("BATCH", "INTERACTIVE")).toLowerCase(Locale.ROOT),
        arguments.text("node"),
        arguments.text("engine").toLowerCase(Locale.ROOT),
        arguments.text("search"),
        arguments.text("job"),
        arguments.text("loop"),
        arguments.choice("fold", List.of("TRUE", "FALSE")).equals("TRUE"),
        arguments.time("since", Instant.EPOCH).toEpochMilli(),
        arguments.time("until", Instant.ofEpochMilli(NEVER)).toEpochMilli());
  }

  /** Whoever asks for a job or a loop by its id wants it even if it is folded away. */
  boolean folds() {
    return fold && job.isEmpty() && loop.isEmpty() && !WHOLE_ID.matcher(search).matches();
  }

  /** The conditions on the table {@code history}, but for those on time. */
  Conditions conditions() {
    Conditions conditions = new Conditions();
    conditions.addUnlessEmpty("job = ?", job);
    if (!loop.isEmpty()) {
      conditions.add("loop = ? AND loop <> ''", loop);
    }
    conditions.addUnlessEmpty("user = ?", user);
    conditions.addUnlessEmpty("status = ?", status);
    conditions.addUnlessEmpty("kind = ?", kind);
    conditions.addUnlessEmpty("node = ?", node);
    conditions.addUnlessEmpty("instr(engine || ':', ? || ':') = 1", engine);
    conditions.addUnlessEmpty("instr(search_text, ?)", SearchText.of(search));
    if (folds()) {
      conditions.add("folded = 0");
    }
    return conditions;
  }
}
