package coptcluster.server.provision.root;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A batch system whose jobs do what a test says. Their ids count from 1. */
final class FakeBatchSystem implements BatchSystem {
  final Map<String, Job> jobs = new LinkedHashMap<>();
  final Map<String, Path> outputs = new LinkedHashMap<>();
  final List<String> cancelled = new ArrayList<>();
  int submissions;
  int lists;
  boolean down;

  /** What a submission fails with, and whether it makes a job all the same. */
  String refusal = "";

  boolean takesWhatItRefuses;
  private int lastId;

  @Override
  public String submit(String name, String script, Path output) throws IOException {
    submissions++;
    requireUp();
    if (refusal.isEmpty() || takesWhatItRefuses) {
      outputs.put(add(name), output);
    }
    if (!refusal.isEmpty()) {
      throw new IOException(refusal);
    }
    return Integer.toString(lastId);
  }

  String add(String name) {
    String id = Integer.toString(++lastId);
    jobs.put(id, new Job(name, id, Phase.WAITING, "WAITING", "Priority", Optional.empty()));
    return id;
  }

  void set(String id, Phase phase, String reason) {
    jobs.put(
        id,
        new Job(
            jobs.get(id).name(),
            id,
            phase,
            phase.name(),
            reason,
            Optional.of(Duration.ofHours(1))));
  }

  /** Lists every job, so that the caller has to tell its own. */
  @Override
  public List<Job> list(Set<String> names) throws IOException {
    lists++;
    requireUp();
    return List.copyOf(jobs.values());
  }

  @Override
  public void cancel(Job job) throws IOException {
    requireUp();
    cancelled.add(job.id());
    set(job.id(), Phase.STOPPED, "");
  }

  private void requireUp() throws IOException {
    if (down) {
      throw new IOException("Unable to contact slurm controller");
    }
  }
}
