package coptcluster.batch;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.PayloadWriter;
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
  private PayloadWriter bytes = PayloadWriter.inMemory(0);
  private long mostReceived;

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
                    .setOffset(bytes.size())
                    .setSummary(job.getSummary())));
  }

  @Override
  boolean take(Wire.Frame answer) throws IOException {
    if (answer.hasBatchJob()) {
      begin(answer.getBatchJob());
      return false;
    }
    ByteString part = answer.getData().getData();
    if (part.size() > job.getSolutionSize() - bytes.size()) {
      throw new Refusal(ErrorCode.PROTOCOL, "the server sent more data than it announced");
    }
    bytes.write(part.asReadOnlyByteBuffer());
    boolean further = bytes.size() > mostReceived;
    mostReceived = Math.max(mostReceived, bytes.size());
    return further;
  }

  private void begin(Wire.BatchJob announced) {
    if (announced.getSolutionOffset() == 0) {
      bytes = ResultBytes.writer(announced.getSolutionSize());
    } else if (announced.getSolutionOffset() != bytes.size()
        || announced.getSolutionSize() != job.getSolutionSize()) {
      throw new Refusal(
          ErrorCode.PROTOCOL, "the server sent data that fits nothing that came before");
    }
    job = announced;
  }

  BatchClient.Fetched fetched() {
    try {
      return new BatchClient.Fetched(job, ResultBytes.arrays(bytes.finish()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
