package coptcluster.server.provision.root;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.server.access.login.KeyRing;
import coptcluster.server.network.Caller;
import coptcluster.server.provision.ProvisionWire;
import coptcluster.server.tree.QueryCodec.Nothing;

/** The root's side of the exchange of a node's key. */
public final class NodeKeys {
  private NodeKeys() {}

  /** Returns once the new verifier is on disk, where a restarted root finds it. */
  public static Nothing exchange(KeyRing keys, Caller node, ProvisionWire.OwnKey key) {
    if (!node.proven()) {
      throw new Refusal(ErrorCode.FORBIDDEN, "only a node that this one submitted has a key");
    }
    keys.replace(node.user(), verifier(key));
    return Nothing.NOTHING;
  }

  private static Scram.Verifier verifier(ProvisionWire.OwnKey key) {
    // Stored with another size, it would keep the root from starting again.
    if (key.getSalt().size() != Scram.SALT_BYTES
        || key.getStoredKey().size() != Scram.KEY_BYTES
        || key.getServerKey().size() != Scram.KEY_BYTES) {
      throw new Refusal(ErrorCode.PROTOCOL, "the verifier has the wrong size");
    }
    return new Scram.Verifier(
        key.getSalt(),
        Scram.iterationsFor(Wire.Secret.SECRET_PERSONAL_KEY),
        key.getStoredKey(),
        key.getServerKey());
  }
}
