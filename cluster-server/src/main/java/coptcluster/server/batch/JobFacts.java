package coptcluster.server.batch;

import coptcluster.batch.BatchReport;
import coptcluster.model.Direction;
import coptcluster.server.batch.JobsWire.JobView;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job as the web port and the tool show it: {@code copt_cmd}'s result object, and its relations.
 */
public final class JobFacts {
  private JobFacts() {}

  public static Map<String, @Nullable Object> inList(JobView view) {
    Map<String, @Nullable Object> facts = BatchReport.fields(view.getJob());
    facts.put("home", view.getHome());
    facts.put("origin", orNull(view.getOrigin()));
    facts.put("wantedEngine", view.getWantedEngine());
    facts.put("modelChecksum", orNull(view.getModelChecksum()));
    facts.put(
        "direction",
        switch (Direction.of(view.getJob().getSummary().getFigures().getDirection())) {
          case MINIMIZE -> "minimize";
          case MAXIMIZE -> "maximize";
          case UNKNOWN -> null;
        });
    return facts;
  }

  public static Map<String, @Nullable Object> alone(JobView view) {
    Map<String, @Nullable Object> facts = inList(view);
    facts.put("iisJob", orNull(view.getIisJob()));
    facts.put("relaxJob", orNull(view.getRelaxJob()));
    return facts;
  }

  private static @Nullable String orNull(String id) {
    return id.isEmpty() ? null : id;
  }
}
