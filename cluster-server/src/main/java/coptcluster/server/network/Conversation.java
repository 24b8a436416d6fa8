package coptcluster.server.network;

import coptcluster.protocol.Wire;

/** What serves one connection after its handshake. Every call comes on its event loop. */
public interface Conversation {
  /**
   * A {@link Refusal} that it throws answers the frame's request or, without one, ends the link.
   */
  void onFrame(Wire.Frame frame);

  /** What was sent has drained, so more may follow. */
  default void onWritable() {}

  /** The connection is gone. */
  void onClosed(Disconnect how);
}
