package coptcluster.settings;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What a client, a tool or a node proves itself with, and how it checks the server.
 *
 * @param password empty for none, as are {@code nodePassword} and {@code adminPassword}
 * @param adminPassword a node's own, with which it may read the jobs of the nodes above it
 * @param tls empty for plain text
 * @param provesSecret whether a login proves {@code clientSecret}, and does not only name it
 */
public record Credentials(
    String password,
    Optional<PersonalKey> key,
    String nodePassword,
    String adminPassword,
    Optional<TlsSetup> tls,
    ClientSecret clientSecret,
    boolean provesSecret) {
  public static final Credentials NONE = new Credentials("");

  public Credentials(String password) {
    this(password, Optional.empty(), "", Optional.empty());
  }

  public Credentials(
      String password, Optional<PersonalKey> key, String nodePassword, Optional<TlsSetup> tls) {
    this(password, key, nodePassword, "", tls, ClientSecret.NONE, false);
  }

  public Credentials withAdminPassword(String own) {
    return new Credentials(password, key, nodePassword, own, tls, clientSecret, provesSecret);
  }

  public Credentials withClientSecret(ClientSecret own) {
    return new Credentials(password, key, nodePassword, adminPassword, tls, own, provesSecret);
  }

  /**
   * For a connection that submits, lists or changes jobs. Others are spared the signature and its
   * round trip.
   */
  public Credentials provingSecret() {
    clientSecret.requireUndamaged();
    return new Credentials(
        password, key, nodePassword, adminPassword, tls, clientSecret, clientSecret.exists());
  }

  /** Reads the keys of a {@code client.ini} that lies in {@code folder}. */
  static Credentials read(IniSection keys, Path folder) {
    String key = keys.secretWord("Key");
    Optional<PersonalKey> personal = key.isEmpty() ? Optional.empty() : PersonalKey.parse(key);
    if (!key.isEmpty() && personal.isEmpty()) {
      throw new Refusal(
          ErrorCode.CONFIGURATION,
          "Key is not a personal key: copy all that 'copt_clstool adduser' printed after 'Key =', name included");
    }
    return new Credentials(
            keys.secret("Passwd|PassWord"), personal, "", TlsSetup.read(keys, folder))
        .withClientSecret(ClientSecret.ofThisAccount());
  }

  /** The password or personal key of this kind, or empty. */
  public String secret(Wire.Secret kind) {
    return switch (kind) {
      case SECRET_PASSWORD -> password;
      case SECRET_PERSONAL_KEY -> key.map(PersonalKey::secret).orElse("");
      case SECRET_NODE_PASSWORD -> nodePassword;
      case SECRET_ADMIN_PASSWORD -> adminPassword;
      case SECRET_CLIENT, SECRET_UNSPECIFIED, UNRECOGNIZED -> "";
    };
  }

  @Override
  public String toString() {
    return "Credentials(hidden)";
  }
}
