package coptcluster.server.provision.node;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.server.provision.ProvisionWire;
import coptcluster.settings.PersonalKey;

/**
 * Slurm keeps a batch script on its disks, and some sites keep it for good. So a node that has
 * joined exchanges the key in its script for one that never leaves its memory.
 */
final class KeyExchange {

  private final PersonalKey scriptKey;
  private final PersonalKey own;

  @GuardedBy("this")
  private boolean offered;

  @GuardedBy("this")
  private boolean done;

  @GuardedBy("this")
  private boolean triedOwn;

  KeyExchange(PersonalKey scriptKey) {
    this.scriptKey = scriptKey;
    this.own = PersonalKey.generate(scriptKey.user());
  }

  /** If an offer got no answer, the root may hold either key, so they take turns. */
  synchronized PersonalKey forNextLogin() {
    triedOwn = done || (offered && !triedOwn);
    return triedOwn ? own : scriptKey;
  }

  /** What the root needs to check the new key. */
  synchronized ProvisionWire.OwnKey offer() {
    offered = true;
    Scram.Verifier verifier = Scram.newVerifier(Wire.Secret.SECRET_PERSONAL_KEY, own.secret());
    return ProvisionWire.OwnKey.newBuilder()
        .setSalt(verifier.salt())
        .setStoredKey(verifier.storedKey())
        .setServerKey(verifier.serverKey())
        .build();
  }

  synchronized void taken() {
    done = true;
  }

  synchronized boolean isDone() {
    return done;
  }
}
