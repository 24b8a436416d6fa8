package coptcluster.server.racing;

import coptcluster.model.packed.Payload;
import coptcluster.server.compound.ModelKind;
import java.util.Optional;

/** What a race knows of its model. */
public interface Referee {
  /** What a check has made of a solution. */
  enum Ruling {
    HOLDS,
    FAILS,
    /** The model has not been read yet, or cannot be. */
    UNKNOWN
  }

  /** Empty until the model has been read, which the first call begins. It does not block. */
  Optional<ModelKind> kind();

  /** A solver's incumbents are only its word. This takes a pass over the model. */
  Ruling check(double objective, Payload solution);
}
