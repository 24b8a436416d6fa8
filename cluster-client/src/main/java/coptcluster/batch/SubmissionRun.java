package coptcluster.batch;

import coptcluster.link.Exchange;
import coptcluster.link.NodeFinder;
import coptcluster.link.ServerLink;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.BiConsumer;

/** Sends a list of submissions, many at a time, over as many connections as it takes. */
final class SubmissionRun implements NodeFinder.Dialogue {
  /** How many go out before the first answer is read. Those that wait together share a commit. */
  private static final int WINDOW = 128;

  private final List<Submission> submissions;
  private final Wire.OpenSession requirements;
  private final BiConsumer<Submission, Wire.Submitted> accepted;
  private int answered;
  private int answeredAtLoss;
  private boolean begun;

  SubmissionRun(
      List<Submission> submissions,
      Wire.OpenSession requirements,
      BiConsumer<Submission, Wire.Submitted> accepted) {
    this.submissions = submissions;
    this.requirements = requirements;
    this.accepted = accepted;
  }

  @Override
  public Optional<Wire.Redirect> on(ServerLink link) throws IOException {
    String sweep = submissions.isEmpty() ? "" : submissions.get(0).sweep();
    // Split between two homes, a sweep would run its jobs twice and be listed only in part.
    Optional<Wire.Redirect> home =
        sweep.isEmpty() || begun
            ? Optional.empty()
            : ListQuestion.onePage(Wire.ListJobs.newBuilder().setSweep(sweep).setLimit(1).build())
                .on(link);
    if (home.isEmpty()) {
      continueOn(link);
    }
    return home;
  }

  @Override
  public boolean takeNews() {
    boolean further = answered > answeredAtLoss;
    answeredAtLoss = answered;
    return further;
  }

  /** After a refusal it sends no more, but still reports those that the server has taken. */
  private void continueOn(ServerLink link) throws IOException {
    begun = true;
    Queue<Exchange> underWay = new ArrayDeque<>();
    Payload lastModel = null;
    Refusal first = null;
    for (int next = answered;
        !underWay.isEmpty() || (first == null && next < submissions.size()); ) {
      try {
        if (first == null && next < submissions.size() && underWay.size() < WINDOW) {
          Submission submission = submissions.get(next++);
          underWay.add(send(link, submission, submission.task().model() == lastModel));
          lastModel = submission.task().model();
        } else {
          take(underWay.remove());
        }
      } catch (Refusal refusal) {
        first = first == null ? refusal : first;
      } catch (IOException lost) {
        if (first == null) {
          throw lost;
        }
        break;
      }
    }
    if (first != null) {
      throw first;
    }
  }

  private void take(Exchange exchange) throws IOException {
    Submission submission = submissions.get(answered);
    try (exchange) {
      Wire.Submitted answer = exchange.next().getSubmitted();
      answered++;
      accepted.accept(submission, answer);
    } catch (Refusal refusal) {
      answered++;
      throw new Refusal(
          refusal.code(), submission.name() + " was not submitted: " + refusal.getMessage());
    }
  }

  private Exchange send(ServerLink link, Submission submission, boolean shared) throws IOException {
    Payload model = submission.task().model();
    Wire.Submit.Builder submit =
        Wire.Submit.newBuilder()
            .setKey(submission.key())
            .setName(submission.name())
            .setSweep(submission.sweep())
            .setWishes(requirements)
            .setOrder(
                Messages.toWire(submission.task()).toBuilder().addAllFiles(submission.files()));
    if (!shared) {
      submit.setModelSize(model.size()).setData(Messages.chunk(model, 0));
    }
    Wire.Frame.Builder request = Messages.frame(0).setSubmit(submit);
    Exchange exchange = link.ask(request);
    for (long offset = Protocol.CHUNK_BYTES;
        offset < submit.getModelSize();
        offset += Protocol.CHUNK_BYTES) {
      link.write(
          Messages.frame(request.getRequestId())
              .setData(Wire.Data.newBuilder().setData(Messages.chunk(model, offset))));
    }
    return exchange;
  }
}
