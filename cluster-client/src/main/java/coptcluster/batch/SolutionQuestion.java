package coptcluster.batch;

import coptcluster.protocol.IncomingBytes;
import coptcluster.protocol.Messages;
import coptcluster.protocol.ResultBytes;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/** Fetches a job's solution or explanation, and after a lost link goes on where it was cut. */
final class SolutionQuestion extends Question {
  private final String jobId;
  private final boolean explanation;
  private Wire.BatchJob job = Wire.BatchJob.getDefaultInstance();
  private final IncomingBytes bytes = new IncomingBytes(ResultBytes::writer);

  SolutionQuestion(String jobId, boolean explanation) {
    this.jobId = jobId;
    this.explanation = explanation;
  }

  @Override
  Optional<Wire.Frame.Builder> request() {
    return Optional.of(
        Messages.frame(0)
            .setFetchSolution(
                Wire.FetchSolution.newBuilder()
                    .setJobId(jobId)
                    .setExplanation(explanation)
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
