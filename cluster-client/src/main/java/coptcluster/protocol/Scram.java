package coptcluster.protocol;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** The arithmetic of a login: SCRAM-SHA-256 (RFC 7677) over the transcript in docs/security.md. */
public final class Scram {
  public static final int NONCE_BYTES = 32;
  public static final int SALT_BYTES = 16;
  public static final int KEY_BYTES = 32;

  /** What a server asks for a password, and the least that a client answers. */
  public static final int PASSWORD_ITERATIONS = 16_384;

  public static final int MAX_ITERATIONS = 1_000_000;

  /** Apart, so that a tool with no password does not spend its start-up on security providers. */
  private static final class Entropy {
    static final SecureRandom SOURCE = new SecureRandom();
  }

  private Scram() {}

  /** What a client derives from a secret. */
  public record Prover(ByteString clientKey, Verifier verifier) {
    public ByteString proof(ByteString transcript) {
      return xor(clientKey, hmac(verifier.storedKey, transcript));
    }
  }

  /** What a server keeps. It checks a proof, but cannot make one. */
  public record Verifier(
      ByteString salt, int iterations, ByteString storedKey, ByteString serverKey) {
    public boolean accepts(ByteString proof, ByteString transcript) {
      return proof.size() == storedKey.size()
          && same(storedKey, sha256(xor(proof, hmac(storedKey, transcript))));
    }

    /** The server's proof that it has this verifier. */
    public ByteString signature(ByteString transcript) {
      return hmac(serverKey, transcript);
    }

    @Override
    public String toString() {
      return "Verifier(hidden)";
    }
  }

  /** A personal key is random and too long to guess, so only passwords need stretching. */
  public static int iterationsFor(Wire.Secret kind) {
    return kind == Wire.Secret.SECRET_PERSONAL_KEY ? 1 : PASSWORD_ITERATIONS;
  }

  /** Slow by design, so not for an event loop. */
  public static Prover derive(String secret, ByteString salt, int iterations) {
    try {
      PBEKeySpec recipe =
          new PBEKeySpec(
              secret.toCharArray(), salt.toByteArray(), iterations, KEY_BYTES * Byte.SIZE);
      ByteString salted =
          ByteString.copyFrom(
              SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                  .generateSecret(recipe)
                  .getEncoded());
      ByteString clientKey = hmac(salted, ByteString.copyFromUtf8("Client Key"));
      ByteString serverKey = hmac(salted, ByteString.copyFromUtf8("Server Key"));
      return new Prover(clientKey, new Verifier(salt, iterations, sha256(clientKey), serverKey));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static Verifier newVerifier(Wire.Secret kind, String secret) {
    return derive(secret, random(SALT_BYTES), iterationsFor(kind)).verifier;
  }

  /**
   * What both proofs cover, so that neither serves for another connection, name, role or secret.
   */
  public static ByteString transcript(
      Wire.Hello hello, Wire.Challenge challenge, Wire.Secret kind) {
    ByteString transcript = ByteString.empty();
    for (ByteString field :
        List.of(
            ByteString.copyFromUtf8(
                "copt-cluster login " + hello.getRoleValue() + " " + kind.getNumber()),
            hello.getUserBytes(),
            hello.getMachineBytes(),
            hello.getNonce(),
            challenge.getNonce())) {
      byte[] length = ByteBuffer.allocate(Integer.BYTES).putInt(field.size()).array();
      transcript = transcript.concat(ByteString.copyFrom(length)).concat(field);
    }
    return transcript;
  }

  public static ByteString random(int size) {
    byte[] bytes = new byte[size];
    Entropy.SOURCE.nextBytes(bytes);
    return ByteString.copyFrom(bytes);
  }

  /** Compares in a time that does not tell where two values differ. */
  public static boolean same(ByteString expected, ByteString given) {
    return MessageDigest.isEqual(expected.toByteArray(), given.toByteArray());
  }

  private static ByteString hmac(ByteString key, ByteString message) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key.toByteArray(), "HmacSHA256"));
      return ByteString.copyFrom(mac.doFinal(message.toByteArray()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static ByteString sha256(ByteString message) {
    try {
      return ByteString.copyFrom(
          MessageDigest.getInstance("SHA-256").digest(message.toByteArray()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static ByteString xor(ByteString left, ByteString right) {
    byte[] result = left.toByteArray();
    for (int index = 0; index < result.length; index++) {
      result[index] ^= right.byteAt(index);
    }
    return ByteString.copyFrom(result);
  }
}
