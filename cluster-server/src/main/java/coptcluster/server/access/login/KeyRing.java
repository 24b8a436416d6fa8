package coptcluster.server.access.login;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.server.config.AtomicFiles;
import coptcluster.settings.Failures;
import coptcluster.settings.PersonalKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The personal keys in force: this node's own, which it stores, and those that it inherits from its
 * parent, which it does not. An inherited key wins, and names that differ only in case are one
 * name.
 */
public final class KeyRing {
  /** So that all of them fit in one frame on their way to a child. */
  static final int MAX_KEYS = 2_500;

  private final Path file;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  @GuardedBy("this")
  private Map<String, StoredKey> own;

  @GuardedBy("this")
  private Map<String, StoredKey> inherited = byName(List.of());

  private volatile Map<String, StoredKey> all;

  /** Opens the file, which need not exist yet. */
  public KeyRing(Path file) {
    this.file = file;
    try {
      own =
          byName(
              Files.notExists(file)
                  ? List.of()
                  : KeyFormat.decode(file.toString(), Files.readAllBytes(file)));
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.CONFIGURATION, "cannot read " + file + ": " + Failures.describe(e), e);
    }
    all = own;
  }

  private static Map<String, StoredKey> byName(Collection<StoredKey> keys) {
    Map<String, StoredKey> map = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    keys.forEach(key -> map.put(key.user(), key));
    return map;
  }

  /** Never waits. */
  public Optional<StoredKey> find(String user) {
    return Optional.ofNullable(all.get(user));
  }

  /** In the order of their names. */
  public List<StoredKey> keys() {
    return List.copyOf(all.values());
  }

  public synchronized boolean isInherited(String user) {
    return inherited.containsKey(user);
  }

  /** Makes a key, which is returned only once its verifier is on disk. */
  public synchronized PersonalKey add(String user) {
    if (!PersonalKey.USER.matcher(user).matches()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "'"
              + user
              + "' cannot have a key: a name starts with a letter or digit, has at most 64 characters, and may hold blanks and . _ - @ $ '");
    } else if (all.containsKey(user)) {
      throw new Refusal(
          ErrorCode.INVALID, user + " has a key already; to replace it, run deluser first");
    } else if (all.size() >= MAX_KEYS) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "the server has its limit of " + MAX_KEYS + " keys; remove some with deluser");
    }
    PersonalKey key = PersonalKey.generate(user);
    Map<String, StoredKey> changed = byName(own.values());
    changed.put(
        user,
        new StoredKey(
            user,
            Instant.now().truncatedTo(ChronoUnit.SECONDS),
            Scram.newVerifier(Wire.Secret.SECRET_PERSONAL_KEY, key.secret())));
    store(changed);
    return key;
  }

  /** Puts another key in place of one of this node's own. A revoked one stays revoked. */
  public synchronized void replace(String user, Scram.Verifier verifier) {
    StoredKey old = own.get(user);
    if (old == null) {
      throw new Refusal(ErrorCode.NOT_FOUND, user + " has no key to replace");
    }
    Map<String, StoredKey> changed = byName(own.values());
    changed.put(user, new StoredKey(old.user(), old.created(), verifier));
    store(changed);
  }

  public synchronized void remove(String user) {
    Map<String, StoredKey> changed = byName(own.values());
    if (changed.remove(user) == null) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          inherited.containsKey(user)
              ? "the key of " + user + " is inherited; run deluser at the node that made it"
              : user + " has no key; getusers lists those who have one");
    }
    store(changed);
  }

  @GuardedBy("this")
  private void store(Map<String, StoredKey> changed) {
    try {
      AtomicFiles.replace(file, KeyFormat.encode(changed.values()));
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.STORAGE,
          "cannot write " + file + ": " + Failures.describe(e) + "; no key was changed",
          e);
    }
    own = changed;
    publish();
  }

  /** The verifiers of all keys in force, for a child's {@link #inherit}. Never waits. */
  public byte[] export() {
    return KeyFormat.encode(all.values());
  }

  /**
   * Replaces the inherited keys with a parent's {@link #export}. It may wait for a write to disk.
   */
  public synchronized void inherit(byte[] exported) {
    inherited = byName(KeyFormat.decode("the parent's list of keys", exported));
    publish();
  }

  /** Runs a listener, which must not block, after each change of what {@link #export} gives. */
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  @GuardedBy("this")
  private void publish() {
    Map<String, StoredKey> merged = byName(own.values());
    merged.putAll(inherited);
    if (!merged.equals(all)) {
      all = merged;
      listeners.forEach(Runnable::run);
    }
  }
}
