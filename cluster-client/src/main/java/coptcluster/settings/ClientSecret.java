package coptcluster.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Signatures;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/**
 * The secret that a client's jobs belong to. It is made at first use, and kept in a file of the
 * account that the Python client shares. A client that cannot keep one works without it.
 */
public final class ClientSecret {
  public static final ClientSecret NONE = new ClientSecret(ByteString.EMPTY, "", false);

  private static final int MAX_FILE_BYTES = 1_024;

  private final ByteString keyPair;
  private final String fault;
  private final boolean damaged;

  private ClientSecret(ByteString keyPair, String fault, boolean damaged) {
    this.keyPair = keyPair;
    this.fault = fault;
    this.damaged = damaged;
  }

  static ClientSecret ofThisAccount() {
    return file(System.getenv(), System.getProperty("os.name"), System.getProperty("user.home"))
        .map(ClientSecret::keptIn)
        .orElseGet(() -> new ClientSecret(ByteString.EMPTY, "there is no home folder", false));
  }

  /** {@code HOME} comes before Java's own idea of it, as it does for Python. */
  static Optional<Path> file(Map<String, String> environment, String system, String accountHome) {
    Optional<Path> folder = absolute(environment.getOrDefault("XDG_CONFIG_HOME", ""));
    if (folder.isEmpty() && system.startsWith("Windows")) {
      folder = absolute(environment.getOrDefault("APPDATA", ""));
    } else if (folder.isEmpty()) {
      String usual = system.startsWith("Mac") ? "Library/Application Support" : ".config";
      folder =
          absolute(environment.getOrDefault("HOME", accountHome)).map(home -> home.resolve(usual));
    }
    return folder.map(found -> found.resolve("coptcluster").resolve("secret"));
  }

  private static Optional<Path> absolute(String text) {
    return Optional.of(Path.of(text)).filter(Path::isAbsolute);
  }

  /** The secret in this file, which is made if it is missing. */
  public static ClientSecret keptIn(Path file) {
    try {
      if (!Files.exists(file)) {
        create(file);
      }
      // A byte order mark or line breaks may have come with a copy from another machine.
      String digits =
          Files.size(file) > MAX_FILE_BYTES
              ? ""
              : new String(Files.readAllBytes(file), UTF_8).replaceAll("[\\s\uFEFF]", "");
      return digits.length() == 4 * Signatures.KEY_BYTES
              && digits.chars().allMatch(HexFormat::isHexDigit)
          ? new ClientSecret(ByteString.copyFrom(HexFormat.of().parseHex(digits)), "", false)
          : new ClientSecret(
              ByteString.EMPTY,
              file
                  + " is damaged: it must hold 128 hexadecimal digits, saved as ASCII or UTF-8; restore it, or delete it to get a new secret, which your earlier jobs do not belong to",
              true);
    } catch (IOException | UnsupportedOperationException e) {
      String cause =
          e instanceof IOException failure ? Failures.describe(failure) : "no hard links";
      return new ClientSecret(ByteString.EMPTY, "cannot use " + file + ": " + cause, false);
    }
  }

  /** Of clients that start together one wins, and none sees half a file. */
  private static void create(Path file) throws IOException {
    Path folder = file.toAbsolutePath().resolveSibling("");
    // Only its owner can read a temporary file.
    Path draft = Files.createTempFile(Files.createDirectories(folder), "secret", ".tmp");
    try {
      Files.writeString(
          draft,
          HexFormat.of().formatHex(Signatures.newKeyPair().toByteArray()) + "\n",
          StandardOpenOption.WRITE,
          StandardOpenOption.SYNC);
      Files.createLink(file, draft);
    } catch (FileAlreadyExistsException e) {
      // Another client was quicker.
    } finally {
      Files.delete(draft);
    }
  }

  public boolean exists() {
    return !keyPair.isEmpty();
  }

  /** Empty if there is no secret. */
  public ByteString publicKey() {
    return exists() ? keyPair.substring(Signatures.KEY_BYTES) : ByteString.EMPTY;
  }

  public ByteString sign(ByteString message) {
    return Signatures.sign(keyPair.substring(0, Signatures.KEY_BYTES), message);
  }

  /** To go on without a damaged secret would hide the user's jobs, and submit a sweep twice. */
  void requireUndamaged() {
    if (damaged) {
      throw new Refusal(ErrorCode.CONFIGURATION, fault);
    }
  }

  /** What to tell a user who submits or lists jobs without a secret. */
  public Optional<Notice> warning() {
    return fault.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Notice.warning(
                "this client has no secret ("
                    + fault
                    + "), so only their ids lead to its jobs; keep the ids, or set XDG_CONFIG_HOME to a folder of yours"));
  }
}
