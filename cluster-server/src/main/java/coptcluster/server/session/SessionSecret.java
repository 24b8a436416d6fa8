package coptcluster.server.session;

import com.google.protobuf.ByteString;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;

/**
 * Checks a session's secret without holding it. A digest of the secret lets another node end the
 * session but not resume it. Only a digest of that digest is kept, and it lets nobody do either.
 */
record SessionSecret(ByteString verifier) {
  /** For a session that no connection may take over. Nothing matches it. */
  static final SessionSecret NONE = new SessionSecret(ByteString.EMPTY);

  private static final SecureRandom RANDOM = new SecureRandom();

  static ByteString generate() {
    byte[] secret = new byte[16];
    RANDOM.nextBytes(secret);
    return ByteString.copyFrom(secret);
  }

  static SessionSecret of(ByteString secret) {
    return new SessionSecret(digest(digest(secret)));
  }

  static ByteString digest(ByteString bytes) {
    try {
      return ByteString.copyFrom(MessageDigest.getInstance("SHA-256").digest(bytes.toByteArray()));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }

  boolean matches(ByteString secret) {
    return matchesDigest(digest(secret));
  }

  boolean matchesDigest(ByteString shown) {
    return MessageDigest.isEqual(verifier.toByteArray(), digest(shown).toByteArray());
  }
}
