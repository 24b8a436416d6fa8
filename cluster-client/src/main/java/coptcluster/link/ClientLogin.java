package coptcluster.link;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.settings.Credentials;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The client's side of one login: it proves its secrets, and has the server prove them in turn. */
final class ClientLogin {
  private static final int MAX_REMEMBERED = 256;

  private record Recipe(String secret, ByteString salt, int iterations) {}

  /** A server keeps its salt, so a process stretches each secret once however often it connects. */
  private static final Map<Recipe, Scram.Prover> STRETCHED = new ConcurrentHashMap<>();

  private final Credentials credentials;
  private final Wire.Hello hello;
  private final Set<Wire.Secret> asked = EnumSet.noneOf(Wire.Secret.class);
  private final List<ByteString> signatures = new ArrayList<>();

  ClientLogin(Wire.Hello anonymous, Credentials credentials) {
    this.credentials = credentials;
    Wire.Hello.Builder greeting = anonymous.toBuilder();
    for (Wire.Secret kind : Wire.Secret.values()) {
      if (!credentials.secret(kind).isEmpty()) {
        greeting.addSecrets(kind).setNonce(Scram.random(Scram.NONCE_BYTES));
      }
    }
    greeting.setClientKey(credentials.clientSecret().publicKey());
    if (credentials.provesSecret()) {
      greeting.addSecrets(Wire.Secret.SECRET_CLIENT).setNonce(Scram.random(Scram.NONCE_BYTES));
    }
    if (credentials.key().isPresent()) {
      greeting.setUser(credentials.key().get().user());
    }
    hello = greeting.build();
  }

  Wire.Hello hello() {
    return hello;
  }

  Wire.Login answer(Wire.Challenge challenge) throws ProtocolException {
    Wire.Login.Builder login = Wire.Login.newBuilder();
    for (Wire.Demand demand : challenge.getDemandsList()) {
      if (demand.getSecret() == Wire.Secret.UNRECOGNIZED) {
        throw unsound();
      }
      ByteString transcript = Scram.transcript(hello, challenge, demand.getSecret());
      if (demand.getSecret() == Wire.Secret.SECRET_CLIENT && credentials.provesSecret()) {
        login.addProofs(credentials.clientSecret().sign(transcript));
        continue;
      }
      String secret = credentials.secret(demand.getSecret());
      // An impostor would ask for less stretching, to guess the password from the proof.
      if (secret.isEmpty()
          || !asked.add(demand.getSecret())
          || demand.getSalt().size() < Scram.SALT_BYTES
          || demand.getIterations() < Scram.iterationsFor(demand.getSecret())
          || demand.getIterations() > Scram.MAX_ITERATIONS) {
        throw unsound();
      }
      if (STRETCHED.size() >= MAX_REMEMBERED) {
        STRETCHED.clear();
      }
      Scram.Prover prover =
          STRETCHED.computeIfAbsent(
              new Recipe(secret, demand.getSalt(), demand.getIterations()),
              recipe -> Scram.derive(recipe.secret, recipe.salt, recipe.iterations));
      login.addProofs(prover.proof(transcript));
      // A parent may well have another AdminPassWd, so it proves nothing about this one.
      if (demand.getSecret() != Wire.Secret.SECRET_ADMIN_PASSWORD) {
        signatures.add(prover.verifier().signature(transcript));
      }
    }
    return login.build();
  }

  private static ProtocolException unsound() {
    return new ProtocolException("the server's login challenge is not sound");
  }

  /**
   * Throws a {@link Refusal} unless the server has proved what it asked for, and any personal key.
   */
  void check(Wire.Welcome welcome, ServerAddress address, Consumer<Notice> notices) {
    if (!Scram.same(
            ByteString.copyFrom(signatures), ByteString.copyFrom(welcome.getSignaturesList()))
        || (credentials.key().isPresent() && !asked.contains(Wire.Secret.SECRET_PERSONAL_KEY))) {
      throw new Refusal(
          ErrorCode.LOGIN_FAILED,
          address
              + " did not prove that it knows the password or key, so it may be an impostor; check the address");
    } else if (signatures.isEmpty() && !credentials.password().isEmpty()) {
      // Not a refusal: a password is given to the clients first, and to the server afterwards.
      notices.accept(
          Notice.warning(
              address + " asks for no password, so it has not proved that it knows yours"));
    }
  }
}
