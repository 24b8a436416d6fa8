package coptcluster.engine;

import java.util.Map;

/**
 * All that a process needs in order to make a solver.
 *
 * @param loader the name of a {@link SolverLoader} class
 */
public record SolverRecipe(String loader, Map<String, String> settings) {
  public SolverRecipe {
    settings = Map.copyOf(settings);
  }

  public static SolverRecipe of(
      Class<? extends SolverLoader> loader, Map<String, String> settings) {
    return new SolverRecipe(loader.getName(), settings);
  }

  /** See {@link SolverLoader#unpack}. */
  public void unpack() {
    newLoader().unpack(settings);
  }

  /** See {@link SolverLoader#load}. */
  public Solver load() {
    return newLoader().load(settings);
  }

  private SolverLoader newLoader() {
    try {
      return Class.forName(loader).asSubclass(SolverLoader.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(loader + " is no usable SolverLoader", e);
    }
  }
}
