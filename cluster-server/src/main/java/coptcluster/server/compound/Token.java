package coptcluster.server.compound;

import coptcluster.model.Refusal;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.server.compound.Strategy.Assignment;

/** A token that a compound job has in hand. */
public interface Token {
  /** How a part has ended. */
  sealed interface End {
    /** The receiver closes the outcome. */
    record Ended(Outcome outcome) implements End {}

    record Failed(Refusal cause) implements End {}

    record Lost(String cause) implements End {}
  }

  Location location();

  /** Runs one part, and blocks until it has ended. */
  End run(Assignment assignment, Monitor monitor, StopSignal stop);

  /**
   * Whether it is a session's, which runs one part after another. Any other is given back after one
   * part.
   */
  default boolean isLent() {
    return false;
  }

  /** Gives it back unused. */
  default void decline() {}

  /** Makes a spare token one that does not give way. It must not block. */
  default void keep() {}
}
