package coptcluster.engine.copt;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** What libcopt is handed to license itself. Only libcopt judges it. */
public sealed interface CoptLicense {
  String LICENSE_NAME = "license.dat";
  String KEY_NAME = "license.key";

  /** Nothing: libcopt looks in its usual places, and without a licence limits problem sizes. */
  record Unconfigured() implements CoptLicense {}

  /** A licence file and its public key, under any names. */
  record KeyFiles(Path license, Path key) implements CoptLicense {
    /** The pair with the usual names in a folder. */
    public static KeyFiles in(Path folder) {
      return new KeyFiles(folder.resolve(LICENSE_NAME), folder.resolve(KEY_NAME));
    }

    /** Half a pair counts, so that the missing half is reported rather than passed over. */
    public boolean isPresent() {
      return Files.exists(license) || Files.exists(key);
    }
  }

  /** A floating or web licence, as the names and values of libcopt's environment settings. */
  record Leased(Map<String, String> settings) implements CoptLicense {
    public static final String FLOATING_HOST = "Floating";
    public static final String FLOATING_PORT = "Port";

    public Leased {
      settings = Map.copyOf(settings);
    }

    /** As {@code host:port}; empty for a web licence. */
    Optional<String> floatingServer() {
      return Optional.ofNullable(settings.get(FLOATING_HOST))
          .map(host -> host + ":" + settings.get(FLOATING_PORT));
    }

    /** Leaves the values out, since one may be an access key. */
    @Override
    public String toString() {
      return "Leased" + settings.keySet();
    }
  }
}
