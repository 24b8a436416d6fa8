package coptcluster.server.network;

/** A compressed frame on its way through a pipeline, without the length that precedes it. */
final class Deflated {
  private final byte[] bytes;

  Deflated(byte[] bytes) {
    this.bytes = bytes;
  }

  byte[] bytes() {
    return bytes;
  }
}
