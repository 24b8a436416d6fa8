package coptcluster.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The numbers that both ends of a connection agree on. */
public final class Protocol {
  public static final int VERSION = 1;
  public static final int DEFAULT_PORT = 7878;
  public static final int MAX_PRIORITY = 99;
  public static final int MAX_ALLOCATED_TOKENS = 4096;

  /** Each frame follows its length, a big-endian integer of this many bytes. */
  public static final int LENGTH_BYTES = 4;

  public static final int MAX_FRAME_BYTES = 1 << 20;
  public static final int MAX_HANDSHAKE_FRAME_BYTES = 4096;

  /** How much of a blob goes in one frame: small enough that heartbeats pass on a slow link. */
  public static final int CHUNK_BYTES = 1 << 17;

  /** How many sessions one {@code Drop} may name as abandoned. */
  public static final int MAX_ABANDONED = 16;

  /** For a user, machine, engine, parameter or attribute. */
  public static final int MAX_NAME_CHARS = 255;

  /** The capability of a client or server that knows {@code CallbackQuestion}. */
  public static final String CALLBACKS = "callbacks";

  /** The capability of a side that takes {@link DeflatedFrames}. */
  public static final String DEFLATE = "deflate";

  /** The capability of a server that knows {@code KeepToken}. */
  public static final String SPARE_TOKENS = "spare";

  private Protocol() {}

  /** The version of this product. */
  public static String productVersion() {
    try (InputStream text = Protocol.class.getResourceAsStream("version.txt")) {
      return new String(requireNonNull(text).readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
