package coptcluster.server.provision;

import com.google.protobuf.InvalidProtocolBufferException;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.server.access.login.KeyRing;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.settings.PersonalKey;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;

/**
 * Slurm keeps a batch script on its disks, and some sites keep it for good. So a node that has
 * joined exchanges the key in its script for one that never leaves its memory. 
 */
final class KeyExchange {

  private final PersonalKey invited;
  private final PersonalKey own;
  private boolean offered;
  private boolean done;
  private boolean triedOwn;

  KeyExchange(PersonalKey invited) {
    this.invited = invited;
    this.own = PersonalKey.generate(invited.user());
  }

  /** If an offer got no answer, the root may hold either key, so they take turns. */
  synchronized PersonalKey forNextLogin() {
    triedOwn = done || (offered && !triedOwn);
    return triedOwn ? own : invited;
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
