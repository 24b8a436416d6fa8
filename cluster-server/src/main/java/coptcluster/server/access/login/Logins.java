package coptcluster.server.access.login;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/**
 * Which secret each role must prove. Passwords are stretched when they are set, never at a login.
 */
public final class Logins {
  /** The text is kept too, for this node's own login at its parent. */
  private record SharedPassword(String text, Optional<Scram.Verifier> verifier) {}

  private final LoginSettings settings;
  private final KeyRing keys;
  private final Optional<Scram.Verifier> admin;
  private final Optional<Scram.Verifier> node;
  private volatile SharedPassword shared;

  public Logins(LoginSettings settings, KeyRing keys) {
    this.settings = settings;
    this.keys = keys;
    admin = stretch(settings.adminPassword());
    node = stretch(settings.nodePassword());
    shared = new SharedPassword(settings.password(), stretch(settings.password()));
  }

  private static Optional<Scram.Verifier> stretch(String password) {
    return password.isEmpty()
        ? Optional.empty()
        : Optional.of(Scram.newVerifier(Wire.Secret.SECRET_PASSWORD, password));
  }

  public String password() {
    return shared.text;
  }

  public void setPassword(String password) {
    shared = new SharedPassword(password, stretch(password));
  }

  public boolean hasAdminPassword() {
    return admin.isPresent();
  }

  public boolean hasNodePassword() {
    return node.isPresent();
  }

  /** A personal key stands in for the password, and its name is closed to those who lack it. */
  public Map<Wire.Secret, Scram.Verifier> forClient(String user, Collection<Wire.Secret> held) {
    if (held.contains(Wire.Secret.SECRET_PERSONAL_KEY)) {
      return Map.of(
          Wire.Secret.SECRET_PERSONAL_KEY,
          keys.find(user)
              .filter(key -> key.user().equals(user))
              .orElseThrow(
                  () ->
                      failed(
                          "this server has no personal key for "
                              + user
                              + "; ask its administrator for one, or clear Key in client.ini"))
              .verifier());
    } else if (settings.requireUserKeys()) {
      throw failed(
          "this server admits only users with a personal key; ask its administrator for one, and set Key in client.ini");
    } else if (keys.find(user).isPresent()) {
      throw failed(
          "the name " + user + " has a personal key on this server; set Key in client.ini");
    }
    return demand(shared.verifier, held, "set Passwd in client.ini");
  }

  public Map<Wire.Secret, Scram.Verifier> forTool(Collection<Wire.Secret> held) {
    return demand(
        admin.or(() -> shared.verifier),
        held,
        "give its "
            + (admin.isPresent() ? "AdminPassWd" : "PassWd")
            + " with -x, --password-file or COPT_CLUSTER_PASSWD");
  }

  /**
   * A node whose address is not {@code listed} also proves {@code NodePassWd}, which must be set.
   */
  public Map<Wire.Secret, Scram.Verifier> forNode(boolean listed, Collection<Wire.Secret> held) {
    Map<Wire.Secret, Scram.Verifier> demands = new EnumMap<>(Wire.Secret.class);
    demands.putAll(demand(shared.verifier, held, "give this node the same [Main] PassWd"));
    if (!listed) {
      demands.put(Wire.Secret.SECRET_NODE_PASSWORD, node.orElseThrow());
    }
    return demands;
  }

  /** What a child proves besides, if both have an {@code AdminPassWd}. */
  public Map<Wire.Secret, Scram.Verifier> forChildAsAdministrator(Collection<Wire.Secret> held) {
    return admin.isPresent() && held.contains(Wire.Secret.SECRET_ADMIN_PASSWORD)
        ? Map.of(Wire.Secret.SECRET_ADMIN_PASSWORD, admin.get())
        : Map.of();
  }

  /** The key of a node that this one has submitted stands in for {@code NodePassWd}. */
  public Map<Wire.Secret, Scram.Verifier> forNodeWithKey(
      Optional<StoredKey> key, Collection<Wire.Secret> held) {
    if (key.isEmpty()) {
      throw failed("this node's key is void: its allocation has ended, or is another root's");
    }
    Map<Wire.Secret, Scram.Verifier> demands = forNode(true, held);
    demands.put(Wire.Secret.SECRET_PERSONAL_KEY, key.get().verifier());
    return demands;
  }

  private static Map<Wire.Secret, Scram.Verifier> demand(
      Optional<Scram.Verifier> password, Collection<Wire.Secret> held, String advice) {
    if (password.isEmpty()) {
      return Map.of();
    } else if (!held.contains(Wire.Secret.SECRET_PASSWORD)) {
      throw failed("the server needs a password; " + advice);
    }
    return Map.of(Wire.Secret.SECRET_PASSWORD, password.get());
  }

  private static Refusal failed(String message) {
    return new Refusal(ErrorCode.LOGIN_FAILED, message);
  }
}
