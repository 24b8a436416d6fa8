package coptcluster.server.compound;

import coptcluster.server.compound.Strategy.Wish;

/** Where a compound job gets tokens beyond its own. No call may block. */
@FunctionalInterface
public interface TokenSource {
  /** Hears once how a request has turned out, and never from within a call of its own. */
  interface Taker {
    /** It may block until it is done with the token. */
    void take(Token token);

    /** The cluster has refused the request, or someone has cancelled it. */
    void denied(String cause);
  }

  /** A request that has been made. */
  @FunctionalInterface
  interface Pending {
    void withdraw();

    /** Why it waits; empty if that is not known. */
    default String reason() {
      return "";
    }
  }

  Pending request(Wish wish, Taker taker);
}
