package coptcluster.server.batch;

import coptcluster.batch.BatchReport;
import coptcluster.model.Direction;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.JobsWire.JobView;
import coptcluster.server.compound.CompoundWire.RaceReport;
import coptcluster.server.compound.CompoundWire.Racer;
import java.util.LinkedHashMap;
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
    facts.put("part", view.getJob().getPart());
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
    facts.put("files", view.getModelFilesList());
    facts.put("race", view.hasRace() ? race(view.getRace()) : null);
    return facts;
  }

  /** One point of a job's or a racer's curves. */
  public static Map<String, @Nullable Object> point(Wire.Figures point) {
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("seconds", point.getSeconds());
    facts.put("objective", Double.isFinite(point.getObjective()) ? point.getObjective() : null);
    facts.put("bound", Double.isFinite(point.getBound()) ? point.getBound() : null);
    return facts;
  }

  private static Map<String, @Nullable Object> race(RaceReport race) {
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("winner", race.getWinner() == 0 ? null : race.getWinner());
    facts.put("racers", race.getRacersList().stream().map(JobFacts::racer).toList());
    return facts;
  }

  private static Map<String, @Nullable Object> racer(Racer racer) {
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("number", racer.getNumber());
    facts.put("engine", orNull(racer.getEngine()));
    facts.put("variant", Messages.fromWire(racer.getVariant()).asMap());
    facts.put("node", orNull(racer.getNode()));
    facts.put("status", racer.getStatus());
    facts.put("points", racer.getPointsList().stream().map(JobFacts::point).toList());
    return facts;
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
