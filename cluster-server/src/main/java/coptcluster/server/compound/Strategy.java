package coptcluster.server.compound;

import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.Task;
import java.util.List;
import java.util.Optional;

/**
 * Decides what the parts of a compound job are, and what comes of them. It has no thread and does
 * no I/O. Calls come one at a time, and never from within one of its own calls to its {@link Crew}.
 *
 * <p>A part gets its task only once it has a token, so that the choice can rest on the node and on
 * all results so far. Each part that got one ends in {@link #ended}, {@link #failed} or {@link
 * #lost}, unless the job is over first.
 */
public interface Strategy extends AutoCloseable {
  /**
   * A request for a token.
   *
   * @param engine empty for the one that the job asked for
   * @param seconds the longest that the part will solve; 0 if that is not known
   * @param spare whether it takes only a token that nobody else wants, and gives way to them
   */
  record Wish(String engine, double seconds, boolean spare) {}

  /**
   * What a part runs.
   *
   * @param name what lists call the part, such as {@code plan.mps (trial 7)}
   * @param task its payloads must stay open until the strategy is closed
   */
  record Assignment(String name, Task task) {}

  /**
   * The requests that should be waiting now, beside the parts that run. It is asked after each
   * start and end, and ten times a second. A request that waits stays while its engine is wanted.
   */
  List<Wish> wishes();

  /**
   * What to run on a token, or nothing to give it back. The job's own token is offered first. A
   * session's is offered again whenever it is idle, whatever the wishes are.
   *
   * @param part a number that no other part of this attempt has
   */
  Optional<Assignment> assign(int part, Location location);

  default void log(int part, List<String> lines) {}

  default void progress(int part, Progress figures) {}

  /** The solution is valid only during the call, and may be empty. */
  default void incumbent(int part, Progress figures, String engine, Payload solution) {}

  /**
   * The strategy closes the outcome. An INTERRUPTED that it did not ask for means that a person or
   * the memory guard has stopped the part.
   */
  void ended(int part, Outcome outcome);

  /** The engine refused the task, or crashed on it. */
  void failed(int part, Refusal cause);

  /**
   * The part has no result through no fault of its own: its node is gone, or it had to give way.
   */
  void lost(int part, String cause);

  /** The job is to end soon, with what it has. The crew stops all its parts. */
  void stop(StopReason reason);

  /**
   * Empty while the job goes on. It is asked as often as {@link #wishes} and just before it, so it
   * may act on the time. Once it is given, the crew stops the parts that are left and closes it.
   *
   * @throws Refusal if the job has failed
   */
  Optional<Outcome> outcome();

  @Override
  default void close() {}
}
