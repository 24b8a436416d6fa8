package coptcluster.engine;

import coptcluster.model.Action;
import coptcluster.model.Basis;
import coptcluster.model.Buffers;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Names;
import coptcluster.model.Parameters;
import coptcluster.model.Penalties;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.Summary;
import coptcluster.model.check.Mentions;
import coptcluster.model.check.ProblemValidator;
import coptcluster.model.format.BasisFiles;
import coptcluster.model.format.IisFiles;
import coptcluster.model.format.ModelFile;
import coptcluster.model.format.ModelFiles;
import coptcluster.model.format.ParameterFiles;
import coptcluster.model.format.RelaxFiles;
import coptcluster.model.format.SolutionFiles;
import coptcluster.model.format.kind.Compression;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.kind.FileKind;
import coptcluster.model.format.kind.FileUse;
import coptcluster.model.format.text.FileNames;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.NamePacking;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.Task;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** One {@link Action#READ} or {@link Action#WRITE}, as the protocol describes them. */
public final class FileConversion {
  private final Task task;
  private final FileKind kind;
  private final MappedBundles bundles;
  private final JobFile file;
  private final @Nullable Solver solver;

  private FileConversion(
      Task task, FileKind kind, MappedBundles bundles, JobFile file, @Nullable Solver solver) {
    this.solver = solver;
    this.task = task;
    this.kind = kind;
    this.bundles = bundles;
    this.file = file;
  }

  /** Whether a task calls the solver's library, and so needs its licence. */
  public static boolean needsSolver(Task task) {
    return !task.action().isConversion()
        || (task.action() == Action.WRITE
            && FileFormat.fromWire(task.fileFormat())
                .filter(format -> format.kind() == FileKind.BIN)
                .isPresent());
  }

  /** The solver may be null unless the task {@link #needsSolver}. */
  public static Outcome run(Task task, @Nullable Solver solver) throws IOException {
    boolean reads = task.action() == Action.READ;
    FileKind kind = (reads ? FileUse.READ : FileUse.WRITE).fromWire(task.fileFormat()).kind();
    if (reads && kind.isEngineModel()) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED, "only COPT reads a ." + kind.extension() + " file, to solve it");
    }
    try (MappedBundles bundles = new MappedBundles();
        JobFile file = new JobFile(task)) {
      FileConversion conversion = new FileConversion(task, kind, bundles, file, solver);
      return reads ? conversion.read() : conversion.write();
    }
  }

  private Outcome read() throws IOException {
    if (kind.isTextModel()) {
      ModelFile read = JobFile.readModel(task);
      Bundle problem = ProblemPacking.pack(read.problem(), Hints.NONE);
      return done(NamePacking.withNames(problem, read.names()), read.warnings());
    } else if (kind == FileKind.PARAM) {
      Map<String, Double> values = file.read(task.model(), ParameterFiles::read).asMap();
      double[] numbers = values.values().stream().mapToDouble(Double::doubleValue).toArray();
      return done(
          new Bundle.Builder()
              .put(Section.PARAMETER_NAMES, NamePacking.join(values.keySet()))
              .put(Section.PARAMETER_VALUES, DoubleBuffer.wrap(numbers))
              .build(),
          List.of());
    }
    Bundle model = start("the problem that the file belongs to");
    Problem problem = validated(model).problem();
    Names names = NamePacking.unpack(model);
    return done(file.read(task.model(), path -> readPoint(path, problem, names)), List.of());
  }

  private Bundle readPoint(Path path, Problem problem, Names names) {
    int columns = problem.columns().count();
    return switch (kind) {
      case SOL ->
          new Bundle.Builder()
              .put(Section.VALUES, SolutionFiles.readSolution(path, names, columns))
              .build();
      case MST -> ProblemPacking.packMipStarts(SolutionFiles.readMipStart(path, names, columns));
      default -> {
        Basis basis = BasisFiles.read(path, problem, names);
        yield new Bundle.Builder()
            .put(Section.COLUMN_BASIS, basis.columns())
            .put(Section.ROW_BASIS, basis.rows())
            .build();
      }
    };
  }

  private Outcome write() throws IOException {
    List<String> warnings = file.apply(writer(bundles.open(task.model())));
    return done(new Bundle.Builder().put(Section.FILE_BYTES, file.bytes()).build(), warnings);
  }

  /** What writes the file and returns its warnings. */
  private Function<Path, List<String>> writer(Bundle model) throws IOException {
    Names names = NamePacking.unpack(model);
    if (kind == FileKind.PARAM) {
      return parameterWriter(model);
    } else if (kind == FileKind.BIN) {
      return binaryWriter(model);
    } else if (kind == FileKind.SOL || (kind == FileKind.MST && task.start() != null)) {
      return solutionWriter(names, start("the solution"));
    }
    ProblemPacking.Unpacked unpacked = validated(model);
    Problem problem = unpacked.problem();
    return switch (kind) {
      case MST -> {
        SparseVectors starts = unpacked.hints().mipStarts();
        require(starts.count() > 0, "a solution or a MIP start");
        yield path ->
            SolutionFiles.writeMipStart(path, names, problem.columns().count(), starts, 0);
      }
      case BASIS -> {
        Bundle source = task.start() == null ? model : start("the basis");
        Basis basis = new Basis(source.get(Section.COLUMN_BASIS), source.get(Section.ROW_BASIS));
        require(!basis.isEmpty(), "a basis");
        ProblemValidator.validate(problem, new Hints(SparseVectors.NONE, basis, Penalties.NONE));
        yield path -> BasisFiles.write(path, names, basis);
      }
      case IIS -> {
        Bundle marks = start("the IIS");
        yield path -> IisFiles.write(path, task.fileName(), problem, names, marks);
      }
      case RELAX -> {
        Bundle relaxation = start("the relaxation");
        yield path -> RelaxFiles.write(path, task.fileName(), problem, names, relaxation);
      }
      default -> {
        Names shown = FileFormat.isNameless(task.fileName()) ? Names.NONE : names;
        yield path -> ModelFiles.write(path, problem, shown);
      }
    };
  }

  private Function<Path, List<String>> solutionWriter(Names names, Bundle solution) {
    DoubleBuffer values = solution.get(Section.VALUES);
    DoubleBuffer objective = solution.get(Section.OBJECTIVE_VALUE);
    require(objective.limit() == 1, "the objective value");
    require(values.limit() >= names.columns().size(), "a value for every column");
    return path -> SolutionFiles.writeSolution(path, names, objective.get(0), values);
  }

  /** The bundle holds a problem and, as for a parameter file, the parameters to store with it. */
  private Function<Path, List<String>> binaryWriter(Bundle both) {
    Parameters given = parameters(both);
    Bundle model =
        both.toBuilder()
            .put(Section.PARAMETER_NAMES, Buffers.NO_BYTES)
            .put(Section.PARAMETER_VALUES, Buffers.NO_DOUBLES)
            .build();
    Problem problem = validated(model).problem();
    return path -> {
      List<String> warnings = Objects.requireNonNull(solver).writeBinary(problem, given, path);
      if (FileFormat.of(path).compression() == Compression.GZIP) {
        compress(path);
      }
      return warnings;
    };
  }

  /** libcopt reads a compressed file, but writes a plain one whatever its name. */
  private static void compress(Path file) {
    Path plain = file.resolveSibling(file.getFileName() + ".plain");
    try {
      Files.move(file, plain);
      try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
        Files.copy(plain, out);
      } finally {
        Files.delete(plain);
      }
    } catch (IOException e) {
      throw FileNames.failure(file.toString(), "write", e);
    }
  }

  private Function<Path, List<String>> parameterWriter(Bundle bundle) {
    Parameters parameters = parameters(bundle);
    return path -> {
      ParameterFiles.write(path, parameters);
      return List.of();
    };
  }

  private Parameters parameters(Bundle bundle) {
    List<String> names = NamePacking.split(bundle.get(Section.PARAMETER_NAMES));
    DoubleBuffer values = bundle.get(Section.PARAMETER_VALUES);
    require(names.size() == values.limit(), "as many names as values");
    Map<String, Double> byName = new LinkedHashMap<>();
    for (int index = 0; index < names.size(); index++) {
      byName.put(names.get(index), values.get(index));
    }
    return Parameters.of(byName);
  }

  static ProblemPacking.Unpacked validated(Bundle model) {
    ProblemPacking.Unpacked unpacked = ProblemPacking.unpack(model);
    try {
      ProblemValidator.validate(unpacked.problem(), unpacked.hints());
    } catch (Refusal refusal) {
      throw Mentions.byName(() -> NamePacking.unpack(model)).reword(refusal);
    }
    return unpacked;
  }

  private Bundle start(String content) throws IOException {
    Payload start = task.start();
    if (start == null) {
      throw lacks("a start blob with " + content);
    }
    return bundles.open(start);
  }

  private void require(boolean holds, String needed) {
    if (!holds) {
      throw lacks(needed);
    }
  }

  private Refusal lacks(String needed) {
    return new Refusal(ErrorCode.INVALID, "a ." + kind.extension() + " file needs " + needed);
  }

  private Outcome done(Bundle arrays, List<String> warnings) {
    Summary summary = Summary.of(SolveStatus.UNSTARTED, new Progress(0, Double.NaN, Double.NaN));
    return new Outcome(summary.withWarnings(file.renamed(warnings)), arrays);
  }
}
