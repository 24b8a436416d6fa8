package coptcluster.server.batch;

import coptcluster.engine.Engine;
import coptcluster.model.Action;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.check.ParameterCheck;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.compound.Crew;
import coptcluster.server.compound.ModelKind;
import coptcluster.server.compound.Strategy;
import coptcluster.server.compound.Subject;
import coptcluster.server.config.DataFolder;
import coptcluster.server.racing.Race;
import coptcluster.server.racing.Referee;
import coptcluster.server.tuning.Tuning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Makes the strategy of one attempt at a compound job, and holds what that needs until it is
 * closed.
 */
final class Strategies implements AutoCloseable {
  private final Engine reader;
  private final Spool spool;
  private final Executor threads;
  private final List<Payload> files = new ArrayList<>();

  /** Ends the reading of a model with the job. */
  private final StopSignal reading = new StopSignal();

  private @Nullable CompletableFuture<ReadModel> raced;

  Strategies(Engine reader, Spool spool, Executor threads, StopSignal stop) {
    this.reader = reader;
    this.spool = spool;
    this.threads = threads;
    stop.whenRaised(() -> reading.raise(StopReason.CLIENT));
  }

  /** It may block, to read the models that are to be tuned. */
  Strategy of(StoredJob job, Task task, EngineVersion engine, Crew crew) {
    for (ParameterInfo info :
        List.of(
            Parameters.RACE,
            Parameters.RACE_ENGINES,
            Parameters.TUNE_TIME_LIMIT,
            Parameters.TUNE_TOKENS)) {
      task.parameters()
          .get(info.name())
          .ifPresent(value -> ParameterCheck.requireAllowed(info, value, engine));
    }
    String name = job.getStatus().getName();
    if (task.action() != Action.TUNE) {
      return new Race(name, task, new RaceReferee(task), crew);
    }
    Task solve = task.withAction(Action.SOLVE).withStart(null);
    List<Subject> subjects = new ArrayList<>();
    long offset = 0;
    for (Wire.ModelFile file : job.getOrder().getFilesList()) {
      Task ofFile =
          Task.of(Action.SOLVE, cut(task.model(), offset, file.getSize()), task.parameters())
              .withFile(file.getFormat(), file.getName());
      subjects.add(subject(file.getName(), ofFile));
      offset += file.getSize();
    }
    return new Tuning(
        subjects.isEmpty() ? List.of(subject(name, solve)) : subjects, job.getCompound(), crew);
  }

  private Subject subject(String name, Task solve) {
    try (ReadModel model = new ReadModel(solve, reader, reading)) {
      return new Subject(name, solve, model.kind());
    }
  }

  /** Reads the model in the background, so that the first racer does not wait for that. */
  private final class RaceReferee implements Referee {
    private final Task task;

    RaceReferee(Task task) {
      this.task = task;
    }

    @Override
    public Optional<ModelKind> kind() {
      if (raced == null) {
        Payload model = task.model().retain();
        raced =
            CompletableFuture.supplyAsync(() -> new ReadModel(task, reader, reading), threads)
                .whenComplete((unused, failure) -> model.close());
      }
      return raced.isCompletedExceptionally()
          ? Optional.of(ModelKind.UNKNOWN)
          : read().map(ReadModel::kind);
    }

    @Override
    public Ruling check(double objective, Payload solution) {
      return read().map(model -> model.check(objective, solution)).orElse(Ruling.UNKNOWN);
    }

    private Optional<ReadModel> read() {
      return raced != null && raced.isDone() && !raced.isCompletedExceptionally()
          ? Optional.of(raced.join())
          : Optional.empty();
    }
  }

  private Payload cut(Payload all, long start, long size) {
    try (PayloadWriter file = spool.writer(size)) {
      for (long done = 0; done < size; done += Protocol.CHUNK_BYTES) {
        file.write(all.copy(start + done, (int) Math.min(Protocol.CHUNK_BYTES, size - done)));
      }
      files.add(file.finish());
      return files.get(files.size() - 1);
    } catch (IOException e) {
      throw DataFolder.writeFailure(e);
    }
  }

  @Override
  public void close() {
    reading.raise(StopReason.CLIENT);
    files.forEach(Payload::close);
    if (raced != null) {
      var unused = raced.thenAccept(ReadModel::close);
    }
  }
}
