package coptcluster.server.network;

/**
 * What a caller has shown of its client secret. Naming the secret is enough to mark a solve as its
 * own. To see or change anything under that mark, the caller must also have proved it.
 *
 * @param fingerprint as in {@link Owner}
 */
public record SecretClaim(String fingerprint, boolean proven) {
  public static final SecretClaim NONE = new SecretClaim(Owner.NO_SECRET, false);
}
