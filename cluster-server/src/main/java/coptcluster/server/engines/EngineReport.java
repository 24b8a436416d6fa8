package coptcluster.server.engines;

import coptcluster.engine.Engine;
import coptcluster.engine.SolverRecipe;
import coptcluster.engine.catalogue.Listing;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import coptcluster.server.command.Reply;
import coptcluster.settings.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one scan of all the providers found, and how that is put into words.
 *
 * @param byName in the order of {@link Providers#ALL}
 */
record EngineReport(Map<String, EngineProvider.Findings> byName) {
  static final EngineReport EMPTY = new EngineReport(Map.of());

  EngineProvider.Findings of(String name) {
    return byName.getOrDefault(name, EngineProvider.Findings.NONE);
  }

  /** Each solver's newest comes first. */
  List<Engine> engines() {
    return all().map(EngineProvider.Version::engine).toList();
  }

  List<EngineVersion> versions() {
    return engines().stream().map(Engine::version).toList();
  }

  /** The newest engine that a request matches. */
  Optional<Engine> find(String wanted) {
    return engines().stream().filter(engine -> engine.version().matches(wanted)).findFirst();
  }

  /** The solver that is the default because it is installed; empty if there is none. */
  String claimedDefault() {
    return byName.keySet().stream().filter(name -> of(name).claimsDefault()).findFirst().orElse("");
  }

  List<SolverRecipe> peers() {
    return Providers.PEERS.stream().flatMap(name -> of(name).peer().stream()).toList();
  }

  /** The refusal of a request for a version whose folder was skipped. */
  Optional<Refusal> faultOf(String wanted) {
    for (String name : byName.keySet()) {
      for (Listing.Fault fault : of(name).faults()) {
        EngineVersion meant = new EngineVersion(name, fault.folder().getFileName().toString());
        if (meant.matches(wanted)) {
          return Optional.of(
              new Refusal(
                  ErrorCode.ENGINE_UNAVAILABLE,
                  "%s is installed but does not start: %s\npresent: %s"
                      .formatted(meant, fault.cause(), String.join(", ", texts(versions())))));
        }
      }
    }
    return Optional.empty();
  }

  /** For the log: the engines and the faults that are new. */
  List<Notice> newsSince(EngineReport before) {
    List<Notice> notices = new ArrayList<>();
    all()
        .filter(version -> before.all().noneMatch(version::equals))
        .forEach(version -> notices.addAll(version.notices()));
    faults().stream()
        .filter(fault -> !before.faults().contains(fault))
        .forEach(fault -> notices.add(Notice.warning("skipped " + fault)));
    return notices;
  }

  /** For {@code getinfo}: each provider's own lines and faults, and then what concerns them all. */
  void addInfo(Reply reply, Map<String, EngineProvider> providers, String defaultEngine) {
    providers.forEach(
        (name, provider) -> {
          provider.addInfo(reply);
          of(name).faults().forEach(fault -> reply.line("  Skipped " + fault));
        });
    reply
        .line("  Default engine: " + defaultEngine)
        .fact("engines", texts(versions()))
        .fact("defaultEngine", defaultEngine)
        .fact("skippedEngines", texts(faults()));
  }

  private Stream<EngineProvider.Version> all() {
    return byName.values().stream().flatMap(found -> found.versions().stream());
  }

  private List<Listing.Fault> faults() {
    return byName.values().stream().flatMap(found -> found.faults().stream()).toList();
  }

  private static List<String> texts(List<?> items) {
    return items.stream().map(Object::toString).toList();
  }
}
