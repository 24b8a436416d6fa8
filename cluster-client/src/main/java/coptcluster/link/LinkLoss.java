package coptcluster.link;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.settings.Failures;
import coptcluster.settings.ServerAddress;
import java.io.IOException;

/** What the user is told of a lost link. */
public final class LinkLoss {
  private LinkLoss() {}

  public static String describe(ServerAddress server, IOException loss) {
    return "lost the connection to " + server + " (" + Failures.describe(loss) + ")";
  }

  /** The error for a path on which no link lasts. */
  public static Refusal tooOften(ServerAddress server, IOException last) {
    return new Refusal(ErrorCode.CONNECTION_LOST, describe(server, last) + " too many times");
  }
}
