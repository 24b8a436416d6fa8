package coptcluster.server.web.api;

import coptcluster.model.ErrorCode;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import coptcluster.server.engines.ParameterList;
import coptcluster.server.engines.ParameterLists;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The route that lists an engine's parameters. */
public final class ParameterRoutes {
  private final ParameterLists parameters;

  public ParameterRoutes(ParameterLists parameters) {
    this.parameters = parameters;
  }

  public void register(Router router) {
    router.add("GET", "/api/v1/parameters", this::list);
  }

  private void list(ApiRequest request) {
    request.allow("engine");
    ParameterLists.Choices choices = choices(request);
    Optional<EngineVersion> engine = choices.list().map(list -> EngineVersion.parse(list.engine()));
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("engine", engine.map(EngineVersion::name).orElse(null));
    facts.put("engineVersion", engine.map(EngineVersion::version).orElse(null));
    facts.put("defaultEngine", choices.defaultEngine());
    facts.put("engines", choices.engines().stream().map(EngineVersion::toString).toList());
    facts.put(
        "parameters",
        choices.list().map(ParameterList::parameters).orElse(List.of()).stream()
            .map(ParameterRoutes::facts)
            .toList());
    facts.put("missing", choices.missing());
    request.call().answerJson(200, facts);
  }

  private ParameterLists.Choices choices(ApiRequest request) {
    try {
      return parameters.choices(request.caller(), request.text("engine"));
    } catch (Refusal refusal) {
      // As for a job that names such an engine. The usual status would say: try again.
      if (refusal.code() == ErrorCode.ENGINE_UNAVAILABLE) {
        request.call().setStatusOfRefusal(HttpResponseStatus.UNPROCESSABLE_ENTITY);
      }
      throw refusal;
    }
  }

  private static Map<String, Object> facts(ParameterList.Entry entry) {
    ParameterInfo info = entry.info();
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("name", info.name());
    facts.put("integer", info.integer());
    facts.put("default", info.defaultValue());
    facts.put("minimum", info.minimum());
    facts.put("maximum", info.maximum());
    facts.put("meaning", entry.meaning());
    return facts;
  }
}
