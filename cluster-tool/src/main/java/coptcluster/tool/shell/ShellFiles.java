package coptcluster.tool.shell;

import static java.util.Objects.requireNonNull;

import coptcluster.model.Action;
import coptcluster.model.Basis;
import coptcluster.model.ErrorCode;
import coptcluster.model.Names;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.SparseVectors;
import coptcluster.model.format.BasisFiles;
import coptcluster.model.format.IisFiles;
import coptcluster.model.format.ModelFiles;
import coptcluster.model.format.ParameterFiles;
import coptcluster.model.format.RelaxFiles;
import coptcluster.model.format.SolutionFiles;
import coptcluster.model.format.draft.DraftVectors;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.kind.FileKind;
import coptcluster.model.format.kind.FileUse;
import coptcluster.model.format.text.FileNames;
import coptcluster.model.format.text.TextTarget;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.run.JobResult;
import coptcluster.settings.Notice;
import coptcluster.solving.ModelSource;
import coptcluster.tool.terminal.ModelInput;
import coptcluster.tool.terminal.SolutionTarget;
import java.io.IOException;
import java.nio.DoubleBuffer;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The shell's reading and writing of a model's files, all on this machine. */
final class ShellFiles {
  private final Consumer<Notice> notices;

  ShellFiles(Consumer<Notice> notices) {
    this.notices = notices;
  }

  /**
   * Refuses a script whose files would fail it, before it waits for a token or solves for hours.
   */
  static void checkAhead(List<Statement> script) {
    Set<Path> written = new HashSet<>();
    for (Statement statement : script) {
      try {
        if (statement.verb() == Verb.WRITE) {
          requireFittingName(requireNonNull(statement.kind()), statement.file());
          TextTarget.requireWritable(statement.file());
          written.add(statement.file().toAbsolutePath().normalize());
        } else if (statement.verb() == Verb.READ
            && !written.contains(statement.file().toAbsolutePath().normalize())) {
          requireReadable(statement.file());
        }
      } catch (Refusal refusal) {
        throw statement.placed(refusal);
      }
    }
  }

  private static void requireReadable(Path file) {
    try {
      file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
    } catch (IOException e) {
      throw FileNames.failure(file.toString(), "read", e);
    }
  }

  private static void requireFittingName(FileKind kind, Path file) {
    if (FileFormat.of(file).namesModel()
        && !kind.isModel()
        && kind != FileKind.IIS
        && kind != FileKind.RELAX) {
      throw new Refusal(
          ErrorCode.INVALID, file + " has the name of a model; end it in ." + kind.extension());
    }
  }

  ShellModel readModel(FileKind kind, Path file) {
    ModelInput input =
        kind.isEngineModel()
            ? ModelInput.forEngine(file, FileUse.READ.formatOf(file, kind))
            : ModelInput.of(file, ModelFiles.read(file, kind));
    warn(input.warnings());
    if (input.source() instanceof ModelSource.Parsed parsed) {
      Problem problem = parsed.problem();
      notices.accept(
          Notice.info(
              "read %s: %d rows, %d columns, %d nonzeros"
                  .formatted(
                      file,
                      problem.rows().count(),
                      problem.columns().count(),
                      problem.matrix().entryCount())));
    }
    return new ShellModel(input);
  }

  /** Reads a basis, or a start: in a solution's, the columns left out are 0. */
  void readInto(ShellModel model, FileKind kind, Path file) {
    Problem problem = model.parsed().problem();
    Names names = model.parsed().names();
    int columns = problem.columns().count();
    if (kind == FileKind.BASIS) {
      model.setBasis(BasisFiles.read(file, problem, names));
    } else if (kind == FileKind.SOL) {
      DoubleBuffer values = SolutionFiles.readSolution(file, names, columns);
      DraftVectors start = new DraftVectors();
      start.begin();
      IntStream.range(0, columns).forEach(column -> start.add(column, values.get(column)));
      model.addStart(start.finish());
    } else if (Files.isRegularFile(file) && file.toFile().length() == 0) {
      // PuLP's warmStart writes this whenever no variable has a value yet.
      warn(List.of(file + " is empty, so it gives no start"));
    } else {
      model.addStart(SolutionFiles.readMipStart(file, names, columns));
    }
  }

  void write(ShellModel model, FileKind kind, Path file) {
    requireFittingName(kind, file);
    switch (kind) {
      case SOL -> writeSolution(model, file);
      case MST -> writeStart(model, file);
      case BASIS -> {
        Basis basis = model.basis();
        warn(BasisFiles.write(file, model.parsed().names(), basis));
      }
      case IIS -> {
        JobResult result = model.require(Action.COMPUTE_IIS, "IIS", "iis");
        if (result.hasIis()) {
          warn(
              IisFiles.write(
                  file, model.parsed().problem(), model.parsed().names(), result.arrays()));
        } else {
          leaveOut(file, "IIS");
        }
      }
      case RELAX -> {
        Bundle arrays = model.require(Action.FEAS_RELAX, "relaxation", "feasrelax").arrays();
        if (arrays.has(Section.RELAXED_VALUES)) {
          warn(RelaxFiles.write(file, model.parsed().problem(), model.parsed().names(), arrays));
        } else {
          leaveOut(file, "relaxation");
        }
      }
      default ->
          warn(ModelFiles.write(file, kind, model.parsed().problem(), model.parsed().names()));
    }
  }

  void writeParameters(Parameters parameters, Path file) {
    requireFittingName(FileKind.PARAM, file);
    ParameterFiles.write(file, parameters);
  }

  private void writeSolution(ShellModel model, Path file) {
    if (model.hasSolution()) {
      JobResult result = model.require(Action.SOLVE, "solution", "optimize");
      new SolutionTarget(file).write(model.input().source().names(result), result, notices);
    } else {
      leaveOut(file, "solution");
    }
  }

  /** PuLP takes any solution file for an optimum, and any failure for a crash. */
  private void leaveOut(Path file, String what) {
    TextTarget.delete(file);
    warn(List.of("there is no " + what + ", so " + file + " is not written"));
  }

  private void writeStart(ShellModel model, Path file) {
    if (model.hasSolution()) {
      writeSolution(model, file);
    } else {
      SparseVectors start = model.firstStart();
      int columns = model.parsed().problem().columns().count();
      warn(SolutionFiles.writeMipStart(file, model.parsed().names(), columns, start, 0));
    }
  }

  private void warn(List<String> warnings) {
    warnings.forEach(warning -> notices.accept(Notice.warning(warning)));
  }
}
