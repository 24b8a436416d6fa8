package coptcluster.run;

import coptcluster.model.Progress;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import java.io.IOException;
import java.util.List;

/** Where a job's events go: to a client's listener, or to the store of a batch job's home. */
public interface JobSink {
  /** The line of log that stands for events which were dropped. */
  String GAP =
      "(part of the log is missing here: the server keeps only so much for a client that falls behind)";

  void started(String jobId);

  void log(List<String> lines);

  void progress(Progress figures);

  /** What takes the arrays of an incumbent or a result. */
  PayloadWriter writer(long size);

  /**
   * A better solution, which is valid only during the call. It is empty if it was not asked for.
   *
   * @param engine empty from a server of release 0.1.0
   */
  void incumbent(Progress figures, String engine, Payload solution);

  /** The writer failed on an incumbent, which is dropped. */
  void incumbentDropped(Progress figures, IOException failure);

  /**
   * The writer failed on the result, which the server still has. Returns when it is time to ask for
   * it again, or throws to give up.
   */
  void awaitRoom(IOException failure);
}
