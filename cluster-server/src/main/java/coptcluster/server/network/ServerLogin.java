package coptcluster.server.network;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Signatures;
import coptcluster.protocol.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The server's side of one login: its challenge, and the check of the answer. */
final class ServerLogin {
  /**
   * A login that has passed.
   *
   * @param signatures the server's own proofs
   * @param allRight false if a node had another {@code AdminPassWd}, which counts as a guess
   */
  record Accepted(Caller caller, List<ByteString> signatures, boolean allRight) {}

  private final Caller claimed;
  private final Wire.Hello hello;
  private final Map<Wire.Secret, Scram.Verifier> verifiers;
  private final Wire.Challenge challenge;

  ServerLogin(Caller claimed, Wire.Hello hello, Map<Wire.Secret, Scram.Verifier> verifiers) {
    if (hello.getNonce().size() != Scram.NONCE_BYTES) {
      throw new Refusal(
          ErrorCode.PROTOCOL, "a login needs a nonce of " + Scram.NONCE_BYTES + " bytes in Hello");
    }
    this.claimed = claimed;
    this.hello = hello;
    this.verifiers = new TreeMap<>(verifiers);
    Wire.Challenge.Builder asking =
        Wire.Challenge.newBuilder().setNonce(Scram.random(Scram.NONCE_BYTES));
    this.verifiers.forEach(
        (kind, verifier) ->
            asking.addDemands(
                Wire.Demand.newBuilder()
                    .setSecret(kind)
                    .setSalt(verifier.salt())
                    .setIterations(verifier.iterations())));
    if (offersClientSecret(hello)) {
      asking.addDemands(Wire.Demand.newBuilder().setSecret(Wire.Secret.SECRET_CLIENT));
    }
    challenge = asking.build();
  }

  static boolean offersClientSecret(Wire.Hello hello) {
    return !hello.getClientKey().isEmpty()
        && hello.getSecretsList().contains(Wire.Secret.SECRET_CLIENT);
  }

  Map<Wire.Secret, Scram.Verifier> verifiers() {
    return verifiers;
  }

  Wire.Challenge challenge() {
    return challenge;
  }

  /** Empty if only a signature is asked for, which nobody can find by guessing. */
  Optional<LoginThrottle.Attempts> attempts() {
    return verifiers.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new LoginThrottle.Attempts(
                claimed.address(), claimed.role().name() + " " + verifiers.keySet()));
  }

  /** Throws a {@link Refusal} that names the wrong secret. */
  Accepted check(Wire.Login login) {
    Caller caller = claimed;
    List<ByteString> signatures = new ArrayList<>();
    boolean allRight = true;
    for (Wire.Demand demand : challenge.getDemandsList()) {
      Wire.Secret kind = demand.getSecret();
      int index = signatures.size();
      ByteString proof = index < login.getProofsCount() ? login.getProofs(index) : ByteString.EMPTY;
      ByteString transcript = Scram.transcript(hello, challenge, kind);
      Scram.Verifier verifier = verifiers.get(kind);
      boolean right =
          verifier == null
              ? Signatures.verifies(hello.getClientKey(), transcript, proof)
              : verifier.accepts(proof, transcript);
      boolean optional = kind == Wire.Secret.SECRET_ADMIN_PASSWORD;
      if (!right && !optional) {
        throw new Refusal(ErrorCode.LOGIN_FAILED, wrong(kind));
      }
      caller = right ? withProofOf(kind, caller) : caller;
      allRight &= right;
      signatures.add(
          verifier == null || optional ? ByteString.EMPTY : verifier.signature(transcript));
    }
    return new Accepted(caller, signatures, allRight);
  }

  private static Caller withProofOf(Wire.Secret kind, Caller caller) {
    return switch (kind) {
      case SECRET_PERSONAL_KEY -> caller.asProven();
      case SECRET_CLIENT -> caller.withSecret(caller.secret().asProven());
      case SECRET_ADMIN_PASSWORD -> caller.withAdminPassword();
      default -> caller;
    };
  }

  private String wrong(Wire.Secret kind) {
    if (kind == Wire.Secret.SECRET_PERSONAL_KEY) {
      return "wrong personal key for "
          + claimed.user()
          + "; check Key in client.ini, or ask the administrator for a new one";
    } else if (kind == Wire.Secret.SECRET_CLIENT) {
      return "the client's secret is damaged; restore the file coptcluster/secret in its configuration folder";
    } else if (kind == Wire.Secret.SECRET_NODE_PASSWORD) {
      return "wrong node password; [Cluster] NodePassWd must be the same as the parent's";
    }
    return switch (claimed.role()) {
      case ROLE_TOOL ->
          "wrong password; the tool needs the server's AdminPassWd or, if it has none, its PassWd";
      case ROLE_HOME -> "wrong password; [Main] PassWd must be the same on all nodes";
      case ROLE_NODE -> "wrong password; [Main] PassWd must be the same as the parent's";
      default -> "wrong password; check Passwd in client.ini, where case, quotes and # all count";
    };
  }
}
