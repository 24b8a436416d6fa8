package coptcluster.server.batch;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.compound.Strategy.Assignment;
import coptcluster.server.compound.Strategy.Wish;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.session.Job;

/** The records of the batch jobs through which a race or a tuning run gets its further tokens. */
final class PartRecords {
  private PartRecords() {}

  /** A session's job as if it were a batch job, for its parts to take after. It is never stored. */
  static StoredJob ofSession(Job job) {
    Request request = job.lease().request();
    Requirements needs = request.requirements();
    Wire.OpenSession.Builder wishes =
        Wire.OpenSession.newBuilder()
            .setPriority(request.priority())
            .setEngine(job.lease().isEngineNamed() ? job.lease().engine().toString() : "")
            .setGroup(needs.group())
            .setThreads(needs.threads())
            .setMemoryMegabytes(needs.memoryMegabytes());
    needs
        .resources()
        .forEach(
            (name, count) ->
                wishes.addResources(Wire.ResourceCount.newBuilder().setName(name).setCount(count)));
    Wire.Submit submit =
        Wire.Submit.newBuilder().setName(job.modelName()).setWishes(wishes).build();
    return JobRecords.submitted("", job.caller(), submit, 0);
  }

  /** It has the owner and the needs of the whole job, and no model of its own. */
  static StoredJob of(String partId, StoredJob whole, Wish wish) {
    Wire.OpenSession.Builder wishes =
        whole.getWishes().toBuilder()
            .setSpare(wish.spare())
            .setHoldMillis(wish.seconds() > 0 ? JobRecords.holdMillis(wish.seconds()) : 0);
    if (!wish.engine().isEmpty()) {
      wishes.setEngine(wish.engine());
    }
    return StoredJob.newBuilder()
        .setStatus(
            Wire.BatchJob.newBuilder()
                .setJobId(partId)
                .setName(whole.getStatus().getName() + (wish.spare() ? " (racer)" : " (trial)"))
                .setUser(whole.getStatus().getUser())
                .setState(Wire.BatchState.BATCH_STATE_QUEUED)
                .setPart(true))
        .setWishes(wishes)
        .setMachine(whole.getMachine())
        .setAddress(whole.getAddress())
        .setProven(whole.getProven())
        .setFingerprint(whole.getFingerprint())
        .setOrigin(whole.getStatus().getJobId())
        .build();
  }

  static StoredJob assigned(StoredJob part, Assignment assignment) {
    return part.toBuilder()
        .setStatus(
            part.getStatus().toBuilder()
                .setName(assignment.name())
                .setParameters(Messages.toWire(assignment.task().parameters())))
        .build();
  }

  /** Refuses a part, whose model and solutions are those of another job. */
  static void requireWhole(StoredJob job) {
    if (job.getStatus().getPart()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "job "
              + job.getStatus().getJobId()
              + " is a racer or a trial; use the job that it is part of");
    }
  }

  /** Refuses what needs a job's model, unless it has exactly one of its own. */
  static void requireOwnModel(StoredJob job, boolean severalWillDo) {
    requireWhole(job);
    if (job.getOrder().getFilesCount() > 0 && !severalWillDo) {
      throw new Refusal(
          ErrorCode.INVALID,
          "job "
              + job.getStatus().getJobId()
              + " tunes several files; submit the one that you mean");
    }
  }
}
