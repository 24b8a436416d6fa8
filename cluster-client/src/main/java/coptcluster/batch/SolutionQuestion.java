package coptcluster.batch;

import coptcluster.protocol.IncomingBytes;
import coptcluster.protocol.Messages;
import coptcluster.protocol.ResultBytes;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/** Fetches a job's solution, and after a lost link goes on where it was cut. */
final class SolutionQuestion extends Question {
  private final String jobId;
  private Wire.BatchJob job = Wire.BatchJob.getDefaultInstance();
  private final IncomingBytes bytes = new IncomingBytes(ResultBytes::writer);

  SolutionQuestion(String jobId) {
    this.jobId = jobId;
  }

  @Override
  Optional<Wire.Frame.Builder> request() {
    return Optional.of(
        Messages.frame(0)
            .setFetchSolution(
                Wire.FetchSolution.newBuilder()
                    .setJobId(jobId)
                    .setOffset(bytes.received())
                    .setSummary(job.getSummary())));
  }

  @Override
  boolean take(Wire.Frame answer) {
    if (answer.hasBatchJob()) {
      job = answer.getBatchJob();
      bytes.goOnAt(job.getSolutionOffset(), job.getSolutionSize());
    }
    return bytes.add(answer.getData().getData());
  }

  BatchClient.Fetched fetched() {
    try {
      return new BatchClient.Fetched(job, ResultBytes.arrays(bytes.finish()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
