package coptcluster.server.compound;

import coptcluster.model.run.Monitor;
import coptcluster.model.run.StopReason;
import coptcluster.server.compound.CompoundWire.CompoundState;

/** What a {@link Strategy} acts through. */
public interface Crew {
  /** The time since this attempt at the job began. */
  double seconds();

  /** Takes the job's one log, its progress and its solutions. */
  Monitor monitor();

  /** Whether a session's token is about to be offered. */
  default boolean hasIdleToken() {
    return false;
  }

  /** Asks a part to stop. Its end follows as usual. */
  void stop(int part, StopReason reason);

  /** What those who ask about the job see from now on. It is stored with the job's end. */
  void show(CompoundState state);

  /**
   * The same, and stores it in the background for an attempt after a restart. A session's job has
   * no such attempt.
   */
  void keep(CompoundState state);
}
