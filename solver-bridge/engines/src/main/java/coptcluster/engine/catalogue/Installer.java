package coptcluster.engine.catalogue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * What a {@link Catalogue} has to know of one solver.
 *
 * @param <V> a version that has started
 */
public interface Installer<V extends Listing.Usable> {
  /** The name of the library's file in a version's folder. */
  String libraryName();

  /** The files beside the library on which this folder's start depends, such as its licence. */
  default List<Path> otherFiles(Path folder) {
    return List.of();
  }

  /**
   * Tries a private copy of the library, and makes its engine. A loaded library that is overwritten
   * in place kills its process, so the original is never loaded.
   *
   * @param library in a folder whose name should be its version
   * @throws Refusal that says why the library cannot be used
   */
  V start(Path library) throws IOException, InterruptedException;
}
