package coptcluster.server.session;

import coptcluster.server.host.Host;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Lease;

/** Says what a token runs on, so that the times of solves are compared only between like ones. */
public final class Hardware {
  private static final String PROCESSOR = Host.processor();

  private Hardware() {}

  public static String of(Lease lease, Inventory node) {
    int threads = node.threads(lease.request().requirements().threads());
    return PROCESSOR + ", " + threads + " of " + node.cores() + " cores";
  }
}
