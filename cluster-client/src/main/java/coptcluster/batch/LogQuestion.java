package coptcluster.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a job's log, and hands on whole lines without their ends. */
final class LogQuestion extends Question {
  private final Wire.ReadLog.Builder wanted;
  private final Consumer<List<String>> lines;
  private final ByteArrayOutputStream unfinished = new ByteArrayOutputStream();

  LogQuestion(String jobId, boolean follow, Consumer<List<String>> lines) {
    this.wanted = Wire.ReadLog.newBuilder().setJobId(jobId).setFollow(follow);
    this.lines = lines;
  }

  @Override
  Optional<Wire.Frame.Builder> request() {
    return Optional.of(Messages.frame(0).setReadLog(wanted));
  }

  @Override
  boolean take(Wire.Frame answer) throws IOException {
    ByteString part = answer.getData().getData();
    wanted.setOffset(wanted.getOffset() + part.size());
    int whole = part.size();
    while (whole > 0 && part.byteAt(whole - 1) != '\n') {
      whole--;
    }
    if (whole > 0) {
      part.substring(0, whole).writeTo(unfinished);
      lines.accept(unfinished.toString(UTF_8).lines().toList());
      unfinished.reset();
    }
    part.substring(whole).writeTo(unfinished);
    return true;
  }
}
