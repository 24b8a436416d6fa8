package coptcluster.settings;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What a client, a tool or a node proves itself with, and how it checks the server.
 *
 * @param password empty for none, as is {@code nodePassword}
 * @param tls empty for plain text
 */
public record Credentials(
    String password, Optional<PersonalKey> key, String nodePassword, Optional<TlsSetup> tls) {
  public static final Credentials NONE = new Credentials("");

  public Credentials(String password) {
    this(password, Optional.empty(), "", Optional.empty());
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
        keys.secret("Passwd|PassWord"), personal, "", TlsSetup.read(keys, folder));
  }

  /** The secret of this kind, or empty. */
  public String secret(Wire.Secret kind) {
    return switch (kind) {
      case SECRET_PASSWORD -> password;
      case SECRET_PERSONAL_KEY -> key.map(PersonalKey::secret).orElse("");
      case SECRET_NODE_PASSWORD -> nodePassword;
      case SECRET_CLIENT, SECRET_ADMIN_PASSWORD, SECRET_UNSPECIFIED, UNRECOGNIZED -> "";
    };
  }

  @Override
  public String toString() {
    return "Credentials(hidden)";
  }
}
