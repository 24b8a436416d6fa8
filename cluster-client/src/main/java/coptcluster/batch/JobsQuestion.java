package coptcluster.batch;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Asks one home about jobs, or has it change them, and hands on each job's answer once. */
final class JobsQuestion extends Question {
  private final Wire.JobVerb verb;
  private final Set<String> left;
  private final Consumer<Wire.BatchJob> answers;
  private int leftAtRequest;

  JobsQuestion(Wire.JobVerb verb, Collection<String> jobIds, Consumer<Wire.BatchJob> answers) {
    this.verb = verb;
    this.left = new LinkedHashSet<>(jobIds);
    this.answers = answers;
  }

  @Override
  Optional<Wire.Frame.Builder> request() {
    leftAtRequest = left.size();
    List<String> ids = left.stream().limit(BatchIds.MAX_PER_REQUEST).toList();
    return ids.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Messages.frame(0)
                .setAskJobs(Wire.AskJobs.newBuilder().setVerb(verb).addAllJobIds(ids)));
  }

  @Override
  boolean take(Wire.Frame answer) {
    boolean awaited = left.remove(answer.getBatchJob().getJobId());
    if (awaited) {
      answers.accept(answer.getBatchJob());
    }
    return awaited;
  }

  @Override
  boolean goesOn() {
    if (left.size() == leftAtRequest) {
      throw new Refusal(ErrorCode.PROTOCOL, "the server did not answer for the jobs");
    }
    return true;
  }
}
