package coptcluster.soak;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Holds what the soak's clients report to the product's promises. It reads these lines:
 *
 * <pre>
 * answer session|batch PUZZLE BONUS STATUS [OBJECTIVE VALUE...]
 * submitted PUZZLE JOB
 * abandoned JOB REASON
 * failed session|solve|batch CODE MESSAGE
 * crashed STACK
 * </pre>
 */
final class Referee {
  /** Tells a whole line from the last words of a client that was killed. */
  static final String LINE_END = " ;";

  /** How a solve may end that ran out of nodes to move to. */
  private static final Set<String> CUT_SHORT = Set.of("INTERRUPTED", "UNFINISHED");

  private final Map<String, Puzzle> puzzles;

  @GuardedBy("this")
  private final Map<String, String> acknowledged = new LinkedHashMap<>();

  @GuardedBy("this")
  private final Map<String, Integer> counts = new TreeMap<>();

  @GuardedBy("this")
  private final Map<String, String> examples = new TreeMap<>();

  @GuardedBy("this")
  private final List<String> breaches = new ArrayList<>();

  @GuardedBy("this")
  private boolean lossesExcused;

  Referee(Map<String, Puzzle> puzzles) {
    this.puzzles = puzzles;
  }

  /** Until now, every solve that began had to reach its end. */
  synchronized void excuseLosses() {
    lossesExcused = true;
  }

  synchronized void hear(String source, String line) {
    String[] words = line.split(" ", -1);
    Optional<String> breach =
        switch (words[0]) {
          case "answer" -> {
            count(source + " " + words[1] + " " + words[4]);
            yield judgeAnswer(words);
          }
          case "submitted" ->
              Optional.ofNullable(acknowledged.put(words[2], words[1]))
                  .map(earlier -> "an id was given out twice");
          case "abandoned" -> {
            count(source + " batch FAILED");
            boolean explained = lossesExcused && line.contains("after 3 crashes");
            yield Optional.of("a job failed").filter(any -> !explained);
          }
          case "failed" -> {
            ErrorCode code = ErrorCode.of(Integer.parseInt(words[2]));
            examples.putIfAbsent(count(source + " " + words[1] + " error " + code), line);
            boolean lost = words[1].equals("solve") || code == ErrorCode.ENGINE_CRASHED;
            boolean explained = isDueToFault(code) && (lossesExcused || !lost);
            yield Optional.of("no fault explains this error").filter(any -> !explained);
          }
          default -> Optional.of("a client broke down");
        };
    if (breach.isPresent()) {
      breaches.add(
          breach.get() + ": " + source + " " + line.substring(0, Math.min(2_000, line.length())));
    }
  }

  /** An outage must not pass for a bug, nor for a mistake of the user's. */
  private static boolean isDueToFault(ErrorCode code) {
    return code == ErrorCode.ENGINE_CRASHED || code.exitCode() == ErrorCode.UNREACHABLE.exitCode();
  }

  @GuardedBy("this")
  private Optional<String> judgeAnswer(String[] words) {
    Puzzle puzzle = puzzles.get(words[2]);
    String status = words[4];
    boolean optimal = status.equals("OPTIMAL");
    if (!optimal
        && !(status.equals("TIMEOUT") && puzzle.isEndless())
        && !(lossesExcused && CUT_SHORT.contains(status) && words[1].equals("session"))) {
      return Optional.of("a wrong status");
    } else if (words.length == 5) {
      return Optional.of("no solution").filter(any -> optimal);
    }
    return puzzle.fault(
        Integer.parseInt(words[3]),
        optimal,
        Double.parseDouble(words[5]),
        Arrays.stream(words, 6, words.length).mapToDouble(Double::parseDouble).toArray());
  }

  /** Notes an event for the report. */
  synchronized String count(String event) {
    counts.merge(event, 1, Integer::sum);
    return event;
  }

  synchronized int times(String event) {
    return counts.getOrDefault(event, 0);
  }

  /** The puzzle of each batch job whose id a client was given. */
  synchronized Map<String, String> acknowledged() {
    return new LinkedHashMap<>(acknowledged);
  }

  synchronized List<String> breaches() {
    return List.copyOf(breaches);
  }

  synchronized String report() {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, Integer> each : counts.entrySet()) {
      String example = examples.getOrDefault(each.getKey(), "");
      text.append("%7d  %s  %s%n".formatted(each.getValue(), each.getKey(), example));
    }
    return text.toString();
  }
}
