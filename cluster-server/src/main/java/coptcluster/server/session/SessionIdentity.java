package coptcluster.server.session;

import com.google.protobuf.ByteString;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.network.Caller;
import coptcluster.server.scheduling.Lease;

/** What never changes about a session: whose it is, and what it was granted. */
record SessionIdentity(Lease lease, Caller caller, SessionSecret secret) {
  String id() {
    return lease.request().id();
  }

  boolean isBatch() {
    return lease.request().batchJob().isPresent();
  }

  boolean isOwnedBy(Caller other, ByteString shownSecret) {
    return other.isSameUser(caller.who()) && secret.matches(shownSecret);
  }

  /** The session as a client is told of it, but for the secret. */
  Wire.SessionOpened.Builder describe(TokenDesk node) {
    return Wire.SessionOpened.newBuilder()
        .setSessionId(id())
        .setNode(node.address())
        .setHardware(isBatch() ? Hardware.of(lease, node.inventory()) : "")
        .setEngine(lease.engine().name())
        .setEngineVersion(lease.engine().version());
  }
}
