package coptcluster.server.web.api;

import coptcluster.batch.BatchAction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.kind.FileUse;
import coptcluster.protocol.Wire;
import java.util.List;

/** Reads what a submission says of its body: one model, or for tuning several in a row. */
final class UploadedFiles {
  private UploadedFiles() {}

  /** An order with the action and the files, and no parameters yet. */
  static Wire.JobOrder.Builder order(ApiRequest request, BatchAction action) {
    List<String> names = request.all("name").stream().map(String::strip).toList();
    List<String> sizes = request.all("size");
    if (names.isEmpty() || names.contains("")) {
      throw new Refusal(ErrorCode.INVALID, "give the file's name, as in ?name=model.lp");
    } else if (names.size() > 1 && action != BatchAction.TUNE) {
      throw new Refusal(
          ErrorCode.INVALID, "give name= only once; only action=tune takes several files");
    } else if (sizes.size() != (names.size() > 1 ? names.size() : 0)) {
      throw new Refusal(
          ErrorCode.INVALID,
          "give a size= in bytes after each name= if the body holds several files, and otherwise none");
    }
    Wire.JobOrder.Builder order =
        Wire.JobOrder.newBuilder()
            .setAction(action.toWire())
            .setFileName(names.get(0))
            .setFileFormat(format(names.get(0)));
    for (int file = 0; file < sizes.size(); file++) {
      order.addFiles(
          Wire.ModelFile.newBuilder()
              .setName(names.get(file))
              .setFormat(format(names.get(file)))
              .setSize(bytes(sizes.get(file).strip())));
    }
    return order;
  }

  /** What lists call the job. */
  static String jobName(Wire.JobOrder order) {
    int others = order.getFilesCount() - 1;
    return order.getFileName() + (others > 0 ? " and " + others + " more" : "");
  }

  private static String format(String name) {
    return FileUse.SOLVE.require(FileFormat.of(name), name, ErrorCode.INVALID).toWire();
  }

  private static long bytes(String size) {
    if (!size.matches("\\d{1,15}")) {
      throw new Refusal(ErrorCode.INVALID, "size= takes a number of bytes, not '" + size + "'");
    }
    return Long.parseLong(size);
  }
}
