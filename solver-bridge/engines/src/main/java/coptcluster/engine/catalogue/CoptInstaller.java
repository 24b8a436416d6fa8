package coptcluster.engine.catalogue;

import coptcluster.engine.Engine;
import coptcluster.engine.copt.CoptFolder;
import coptcluster.engine.copt.CoptLicense;
import coptcluster.engine.copt.CoptTrial;
import coptcluster.model.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Starts the versions of COPT, each with the licence in its own folder or else the node's. */
public final class CoptInstaller implements Installer<CoptInstaller.Version> {
  /** Makes the engine for a library that has passed its trial. */
  @FunctionalInterface
  public interface Starter {
    Engine start(CoptFolder copy, CoptTrial.Passed trial);
  }

  /** A version that has started, with the licence it was handed. */
  public record Version(Engine engine, CoptLicense license, boolean sizeLimited)
      implements Listing.Usable {}

  private final Path copies;
  private final Supplier<CoptLicense> nodeLicense;
  private final Starter starter;

  /** The private copies go to {@code copies}, which the caller deletes once no engine runs. */
  public CoptInstaller(Path copies, Supplier<CoptLicense> nodeLicense, Starter starter) {
    this.copies = copies;
    this.nodeLicense = nodeLicense;
    this.starter = starter;
  }

  @Override
  public String libraryName() {
    return CoptFolder.LIBRARY_NAME;
  }

  @Override
  public List<Path> otherFiles(Path folder) {
    return license(folder) instanceof CoptLicense.KeyFiles files
        ? List.of(files.license(), files.key())
        : List.of();
  }

  @Override
  public Version start(Path library) throws IOException, InterruptedException {
    CoptLicense license = license(Objects.requireNonNull(library.getParent()));
    CoptFolder copy = CoptFolder.create(copies, library, license);
    try {
      CoptTrial.Passed passed = CoptTrial.run(copy);
      Installation.requireInFolderOf(library, "COPT", passed.version().version());
      return new Version(starter.start(copy, passed), license, passed.sizeLimited());
    } catch (IOException | InterruptedException | RuntimeException e) {
      copy.delete();
      throw e;
    }
  }

  /** The refusal of a licence that no version took. One that only suits other versions is fine. */
  public Optional<Listing.Fault> failedLicense(Listing<Version> listing) {
    List<CoptLicense> taken = listing.versions().stream().map(Version::license).toList();
    return listing.faults().stream()
        .filter(fault -> fault.code() == ErrorCode.LICENSE)
        .filter(fault -> !(license(fault.folder()) instanceof CoptLicense.Unconfigured))
        .filter(fault -> !taken.contains(license(fault.folder())))
        .findFirst();
  }

  private CoptLicense license(Path folder) {
    CoptLicense.KeyFiles own = CoptLicense.KeyFiles.in(folder);
    return own.isPresent() ? own : nodeLicense.get();
  }
}
