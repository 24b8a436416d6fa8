package coptcluster.link;

import coptcluster.model.ErrorCode;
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

  /** Throws the reason if the link was lost for breaking the protocol, as the next would be too. */
  public static void requireNoFault(IOException lost) {
    if (lost instanceof Dismissed dismissed && dismissed.reason.code() == ErrorCode.PROTOCOL) {
      throw dismissed.reason;
    }
  }

  public Refusal reason() {
    return reason;
  }
}
