package coptcluster.engine.catalogue;

import coptcluster.engine.Engine;
import coptcluster.model.ErrorCode;
import java.nio.file.Path;
import java.util.List;

/**
 * What a scan found.
 *
 * @param versions those that can be used, newest first
 * @param faults the folders that cannot, by name; a version that was replaced by broken files is in
 *     both lists, since the copy that was loaded goes on serving
 * @param <V> a version that has started
 */
public record Listing<V extends Listing.Usable>(List<V> versions, List<Fault> faults) {
  /** A version that has started. */
  public interface Usable {
    Engine engine();
  }

  /** A folder that was skipped. */
  public record Fault(Path folder, ErrorCode code, String cause) {
    @Override
    public String toString() {
      return folder + ": " + cause;
    }
  }

  public static <V extends Usable> Listing<V> empty() {
    return new Listing<>(List.of(), List.of());
  }

  /** Whether someone has installed the solver here, working or not. */
  public boolean hasFolders() {
    return !versions.isEmpty() || !faults.isEmpty();
  }
}
