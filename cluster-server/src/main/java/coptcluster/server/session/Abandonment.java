package coptcluster.server.session;

import com.google.protobuf.ByteString;
import coptcluster.protocol.Wire;

/**
 * A client's word that it has left a session for good.
 *
 * @param secretDigest proves that it is the session's client, and cannot resume the session
 */
record Abandonment(String sessionId, ByteString secretDigest) {
  static Abandonment of(Wire.ResumeSession proof) {
    return new Abandonment(proof.getSessionId(), SessionSecret.digest(proof.getResumeSecret()));
  }

  boolean isOfNode(String nodeName) {
    return sessionId.startsWith(nodeName + "-");
  }
}
