package coptcluster.server.network;

import com.google.protobuf.ByteString;
import java.util.HexFormat;

/**
 * What a caller has shown of its client secret. Naming the secret is enough to mark a solve as its
 * own. To see or change anything under that mark, the caller must also have proved it.
 *
 * @param fingerprint as in {@link Owner}
 */
public record SecretClaim(String fingerprint, boolean proven) {
  public static final SecretClaim NONE = new SecretClaim(Owner.NO_SECRET, false);

  /** A public key is short enough to be its own fingerprint. */
  static SecretClaim named(ByteString publicKey) {
    return publicKey.isEmpty()
        ? NONE
        : new SecretClaim(HexFormat.of().formatHex(publicKey.toByteArray()), false);
  }

  SecretClaim asProven() {
    return new SecretClaim(fingerprint, true);
  }
}
