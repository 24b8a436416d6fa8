package coptcluster.protocol;

import com.google.protobuf.ByteString;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.EdECPrivateKey;
import java.security.spec.EdECPrivateKeySpec;
import java.security.spec.NamedParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;

/**
 * Ed25519 (RFC 8032) on bare keys. A server has never seen a client's secret, so only a signature
 * can prove one without giving it away.
 */
public final class Signatures {
  public static final int KEY_BYTES = 32;

  private static final String ALGORITHM = "Ed25519";

  /** What the JDK expects before a bare public key (RFC 8410). */
  private static final ByteString PUBLIC_KEY_HEADER =
      ByteString.copyFrom(HexFormat.of().parseHex("302a300506032b6570032100"));

  private Signatures() {}

  /** A new private key, followed by its public key. */
  public static ByteString newKeyPair() {
    try {
      KeyPair pair = KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
      return ByteString.copyFrom(((EdECPrivateKey) pair.getPrivate()).getBytes().orElseThrow())
          .concat(
              ByteString.copyFrom(pair.getPublic().getEncoded())
                  .substring(PUBLIC_KEY_HEADER.size()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static ByteString sign(ByteString privateKey, ByteString message) {
    try {
      Signature signer = Signature.getInstance(ALGORITHM);
      signer.initSign(
          KeyFactory.getInstance(ALGORITHM)
              .generatePrivate(
                  new EdECPrivateKeySpec(NamedParameterSpec.ED25519, privateKey.toByteArray())));
      signer.update(message.toByteArray());
      return ByteString.copyFrom(signer.sign());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** False also for a malformed key or signature, since both come from the other side. */
  public static boolean verifies(ByteString publicKey, ByteString message, ByteString signature) {
    try {
      Signature verifier = Signature.getInstance(ALGORITHM);
      verifier.initVerify(
          KeyFactory.getInstance(ALGORITHM)
              .generatePublic(
                  new X509EncodedKeySpec(PUBLIC_KEY_HEADER.concat(publicKey).toByteArray())));
      verifier.update(message.toByteArray());
      return verifier.verify(signature.toByteArray());
    } catch (GeneralSecurityException e) {
      return false;
    }
  }
}
