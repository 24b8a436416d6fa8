package coptcluster.link;

import coptcluster.model.Refusal;
import java.io.IOException;

/** The server ended the whole connection, and said why. */
public final class Dismissed extends IOException {
  private static final long serialVersionUID = 1;

  private final Refusal reason;

  public Dismissed(Refusal reason) {
    super(reason.getMessage());
    this.reason = reason;
  }

  public Refusal reason() {
    return reason;
  }
}
