package coptcluster.server.engines;

import coptcluster.engine.Engine;
import coptcluster.model.ParameterInfo;
import coptcluster.model.run.EngineVersion;
import java.util.List;

/**
 * The parameters that one engine accepts, the common ones first. It travels between nodes.
 *
 * @param engine as {@link EngineVersion#toString} writes it
 */
public record ParameterList(String engine, List<Entry> parameters) {
  /** A parameter, and what it does on this engine. */
  public record Entry(ParameterInfo info, String meaning) {}

  /** An engine cannot list its parameters, so it is asked about every name. May block briefly. */
  public static ParameterList of(Engine engine) {
    EngineVersion version = engine.version();
    return new ParameterList(
        version.toString(),
        ParameterMeanings.names()
            .flatMap(
                name ->
                    engine.parameter(name).stream()
                        .map(info -> new Entry(info, ParameterMeanings.of(name, version.name()))))
            .toList());
  }
}
