package coptcluster.server.batch;

import coptcluster.engine.Engine;
import coptcluster.engine.MappedBundles;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.format.SolutionFiles;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.NamePacking;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Wire;
import coptcluster.server.config.DataFolder;
import coptcluster.server.network.Caller;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Gives a job's solution or model the form of a file. */
final class JobFiles {
  /** Writing a solution file holds the names on the heap, at several times their size. */
  private static final long MAX_NAME_BYTES = Runtime.getRuntime().maxMemory() / 64;

  /** The worker that writes a model holds no token, so its memory has a limit of its own. */
  private static final int MAX_WRITER_MEGABYTES = 2_048;

  /** Its receiver closes the bytes. */
  record NamedFile(String name, Payload bytes) {}

  private final BatchJobs jobs;
  private final JobResults results;
  private final BatchContext context;
  private final Object writingSolution = new Object();
  private final Object writingModel = new Object();

  JobFiles(BatchJobs jobs, BatchContext context) {
    this.jobs = jobs;
    this.results = new JobResults(jobs);
    this.context = context;
  }

  NamedFile solution(Caller caller, String jobId) {
    Path file = context.spool().newPath();
    try {
      // One at a time, since each may take a share of the heap.
      synchronized (writingSolution) {
        results.readSolution(caller, jobId, (job, solution) -> writeSolution(job, solution, file));
      }
      return new NamedFile(jobId + ".sol", context.spool().adopt(file, file.toFile().length()));
    } catch (RuntimeException e) {
      context.spool().discard(file);
      throw e;
    }
  }

  private static void writeSolution(Wire.BatchJob job, Bundle solution, Path file) {
    JobResults.requireSolution(job);
    if (solution.get(Section.COLUMN_NAMES).limit() + 8L * solution.get(Section.VALUES).limit()
        > MAX_NAME_BYTES) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "the solution is too large for the server to write as text; use 'copt_cmd fetch "
              + job.getJobId()
              + "'");
    }
    SolutionFiles.writeSolution(
        file,
        NamePacking.unpack(solution),
        job.getSummary().getFigures().getObjective(),
        solution.get(Section.VALUES));
  }

  /** A file as it was sent, and arrays as MPS or, if that cannot hold them, as LP. */
  NamedFile model(Caller caller, String jobId) {
    PartRecords.requireOwnModel(jobs.find(caller, jobId), false);
    JobStore.Kept kept = jobs.store().open(jobId);
    String path = kept.job().getStatus().getName();
    String last = path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    String name = last.isBlank() ? "model" : last;
    if (!kept.job().getOrder().getFileFormat().isEmpty()) {
      return new NamedFile(withEnding(name, kept.job().getOrder().getFileFormat()), kept.model());
    }
    synchronized (writingModel) {
      try {
        return written(kept.model(), name, "mps");
      } catch (Refusal refusal) {
        if (refusal.code() != ErrorCode.UNSUPPORTED) {
          throw refusal;
        }
        return written(kept.model(), name, "lp");
      }
    }
  }

  /** A job's name need not be that of its file. */
  private static String withEnding(String name, String format) {
    return FileFormat.of(name).toWire().equals(format) ? name : name + "." + format;
  }

  private NamedFile written(Payload arrays, String name, String format) {
    Parameters limit = Parameters.NONE.with(Parameters.MEM_LIMIT, MAX_WRITER_MEGABYTES);
    String fileName = withEnding(name, format);
    Task task = Task.of(Action.WRITE, arrays, limit).withFile(format, "model." + format);
    // Every engine leaves this task to a worker, and none calls its solver for it.
    Engine engine = context.engines().engine(context.desk().inventory().engines().get(0), true);
    try (Outcome outcome = engine.run(task, Monitor.NONE, new StopSignal());
        MappedBundles bundles = new MappedBundles()) {
      ByteBuffer text = bundles.open(outcome.arrays()).get(Section.FILE_BYTES);
      if (outcome.summary().status() != SolveStatus.UNSTARTED) {
        throw new Refusal(
            ErrorCode.LIMIT_EXCEEDED,
            "the server cannot write the model as text in "
                + MAX_WRITER_MEGABYTES
                + " MB of memory; write it from the program that made it");
      } else if (!context.spool().hasRoomFor(text.limit())) {
        throw new Refusal(ErrorCode.STORAGE, "the server's disk has no room for the model's file");
      }
      try (PayloadWriter file = context.spool().writer(text.limit())) {
        file.write(text.duplicate());
        return new NamedFile(fileName, file.finish());
      }
    } catch (IOException e) {
      throw DataFolder.writeFailure(e);
    }
  }
}
