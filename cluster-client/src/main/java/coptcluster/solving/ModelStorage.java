package coptcluster.solving;

import coptcluster.editing.Layout;
import coptcluster.editing.Roster;
import coptcluster.editing.Snapshots;
import coptcluster.editing.Terms;
import coptcluster.editing.Variable;
import coptcluster.model.Basis;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.SparseVectors;
import coptcluster.model.format.BasisFiles;
import coptcluster.model.format.IisFiles;
import coptcluster.model.format.ModelFile;
import coptcluster.model.format.ModelFiles;
import coptcluster.model.format.ParameterFiles;
import coptcluster.model.format.RelaxFiles;
import coptcluster.model.format.SolutionFiles;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.kind.FileKind;
import coptcluster.model.format.kind.FileUse;
import coptcluster.model.format.text.FileNames;
import coptcluster.model.format.text.TextTarget;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.StopSignal;
import coptcluster.settings.Notice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Moves a model, its results and its parameters to and from files. */
public final class ModelStorage {
  /** The most that one array holds. */
  private static final long MAX_ENGINE_FILE_BYTES = Integer.MAX_VALUE - 8;

  private final ModelState state;

  public ModelStorage(ModelState state) {
    this.state = state;
  }

  public void read(Path file) {
    state.idle();
    FileKind kind = FileUse.READ.formatOf(file).kind();
    switch (kind) {
      case SOL -> readSolution(file);
      case MST -> readStart(file);
      case BASIS -> readBasis(file);
      case PARAM -> readParameters(file);
      default -> readModel(file, kind);
    }
  }

  public void write(Path file) {
    FileKind kind = FileUse.WRITE.formatOf(file).kind();
    switch (kind) {
      case SOL -> writeSolution(file);
      case MST -> writeStart(file);
      case BASIS -> writeBasis(file);
      case PARAM -> writeParameters(file);
      case IIS -> writeIis(file);
      case RELAX -> writeRelaxation(file);
      case BIN -> writeBinary(file);
      default -> writeModel(file, kind);
    }
  }

  public void readModel(Path file, FileKind kind) {
    state.idle();
    if (kind.isEngineModel()) {
      readForEngine(file, FileUse.READ.formatOf(file, kind));
    } else {
      ModelFile read = ModelFiles.read(file, kind);
      state.load(read.problem(), read.names(), read.warnings());
    }
    state.setFileName(TaskNames.of(file));
  }

  /** Takes the bytes now, since programs delete a temporary file as soon as they have read it. */
  private void readForEngine(Path file, FileFormat format) {
    try {
      if (Files.size(file) > MAX_ENGINE_FILE_BYTES) {
        throw new Refusal(ErrorCode.LIMIT_EXCEEDED, file + " is over 2 GB; compress it with gzip");
      }
      Payload bytes = new MemoryPayload(ByteBuffer.wrap(Files.readAllBytes(file)));
      state.load(new ModelSource.PassedThrough(bytes, format.toWire()));
    } catch (IOException e) {
      throw FileNames.failure(file.toString(), "read", e);
    }
  }

  public void readSolution(Path file) {
    Roster<Variable> variables = state.idle().readable().variables;
    DoubleBuffer values = SolutionFiles.readSolution(file, state.names(), variables.size());
    state.starts().add(Layout.of(state.readable()).assignment(values));
  }

  public void readStart(Path file) {
    Roster<Variable> variables = state.idle().readable().variables;
    SparseVectors read = SolutionFiles.readMipStart(file, state.names(), variables.size());
    Terms start = new Terms(read.entryCount());
    for (int entry = 0; entry < read.entryCount(); entry++) {
      start.add(variables.get(read.indices().get(entry)), read.values().get(entry));
    }
    state.starts().add(start);
  }

  public void readBasis(Path file) {
    state
        .idle()
        .starts()
        .setBasis(state.readable(), BasisFiles.read(file, problem(), state.names()));
  }

  public void readParameters(Path file) {
    state.idle().parameters().set(ParameterFiles.read(file));
  }

  public void writeModel(Path file, FileKind kind) {
    warn(ModelFiles.write(file, kind, problem(), state.names()));
  }

  public void writeBinary(Path file) {
    Parameters stored = state.idle().parameters().forEngine();
    TextTarget.write(
        file, BinaryFiles.content(state.session(), file, problem(), stored, new StopSignal()));
  }

  public void writeSolution(Path file) {
    try {
      writeValues(file);
    } catch (MissingResult missing) {
      // Tools take any solution file that they find for the answer.
      TextTarget.delete(file);
      throw missing;
    }
  }

  private void writeValues(Path file) {
    double objective = state.results().objective();
    writeValues(file, objective, state.results().values(state.variables().all()));
  }

  private void writeValues(Path file, double objective, double[] values) {
    warn(SolutionFiles.writeSolution(file, state.names(), objective, DoubleBuffer.wrap(values)));
  }

  public void writePoolSolution(Path file, int solution) {
    RunResults results = state.results();
    double objective = results.poolObjective(solution);
    writeValues(file, objective, results.poolValues(solution, state.variables().all()));
  }

  /** A start may be partial, so it leaves out the variables that are newer than the solution. */
  public void writeStart(Path file) {
    RunResults results = state.results();
    SparseVectors starts = state.starts().mipStarts();
    if (results.hasSolution() || starts.count() == 0) {
      starts = results.solve().solved().asStart();
      if (starts.count() == 0 || starts.entryCount() == state.variables().size()) {
        writeValues(file);
        return;
      }
    }
    warn(SolutionFiles.writeMipStart(file, state.names(), state.variables().size(), starts, 0));
  }

  /** After a removal the statuses that are left may be no basis, which is refused. */
  public void writeBasis(Path file) {
    Layout layout = Layout.of(state.readable());
    Basis basis = state.starts().basis(layout);
    if (state.results().hasBasis() || basis.isEmpty()) {
      KeptRun run = state.results().withBasis();
      basis = run.layout().carry(run.basis(), layout);
    }
    warn(BasisFiles.write(file, state.names(), basis));
  }

  public void writeParameters(Path file) {
    ParameterFiles.write(file, state.parameters().all());
  }

  public void writeTuned(Path file, int result) {
    ParameterFiles.write(file, state.results().tuned(result));
  }

  public void writeIis(Path file) {
    warn(IisFiles.write(file, problem(), state.names(), current().iis().arrays()));
  }

  public void writeRelaxation(Path file) {
    warn(RelaxFiles.write(file, problem(), state.names(), current().relaxation().arrays()));
  }

  /** The results for a file that also holds the problem, which must be the one that was run. */
  private RunResults current() {
    return state.results().updated();
  }

  private Problem problem() {
    return Snapshots.problem(state.readable());
  }

  private static void warn(List<String> warnings) {
    warnings.forEach(warning -> System.err.println(Notice.warning(warning)));
  }
}
