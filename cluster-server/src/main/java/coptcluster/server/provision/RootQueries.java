package coptcluster.server.provision;

import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.QueryCodec.Nothing;
import org.jspecify.annotations.Nullable;

/** What an elastic node asks of its root. */
public final class RootQueries {
  /** {@code millisLeft} is the time that the node's job has to go; null if that is not known. */
  public record CheckedIn(@Nullable Long millisLeft) {}

  /** Hands over the node's history. */
  public static final Query<ProvisionWire.CheckIn, CheckedIn> CHECK_IN =
      new Query<>(
          "checkin",
          QueryCodec.message(ProvisionWire.CheckIn.parser()),
          QueryCodec.record(CheckedIn.class));

  /** Replaces the key in the node's batch script with one that the node has made. */
  public static final Query<ProvisionWire.OwnKey, Nothing> EXCHANGE_KEY =
      new Query<>(
          "exchangekey", QueryCodec.message(ProvisionWire.OwnKey.parser()), QueryCodec.NO_ANSWER);

  private RootQueries() {}
}
