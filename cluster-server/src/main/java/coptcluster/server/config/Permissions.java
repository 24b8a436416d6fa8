package coptcluster.server.config;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.stream.Stream;

/** Who may use a file: by its POSIX mode or, as on Windows, by its access control list. */
final class Permissions {
  private Permissions() {}

  static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /** Leaves a folder, and all that is or will be in it, to the daemon's user. */
  static void makeFolderPrivate(Path folder) throws IOException {
    if (isPosix(folder)) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      return;
    }
    UserPrincipal user = ownerOfNewFiles(folder);
    if (aclOf(folder).getAcl().equals(onlyFor(user, folder))) {
      return;
    }
    // Windows opens a file by its own list alone, whatever its folder's says.
    Path top = folder.toRealPath();
    try (Stream<Path> inside = Files.walk(top).skip(1)) {
      for (Path path : inside.filter(path -> !Files.isSymbolicLink(path)).toList()) {
        aclOf(path).setAcl(onlyFor(user, path));
      }
    }
    // Last, so that work which was broken off is taken up again.
    aclOf(top).setAcl(onlyFor(user, top));
  }

  static void makeFilePrivate(Path file) throws IOException {
    if (isPosix(file)) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    } else {
      Path folder = requireNonNull(file.toAbsolutePath().getParent());
      aclOf(file).setAcl(onlyFor(ownerOfNewFiles(folder), file));
    }
  }

  static void copy(Path from, Path to) throws IOException {
    if (isPosix(from)) {
      Files.setPosixFilePermissions(to, Files.getPosixFilePermissions(from));
    } else {
      aclOf(to).setAcl(aclOf(from).getAcl());
    }
  }

  /** The daemon's user. The owner of what is there already may be whoever installed the server. */
  private static UserPrincipal ownerOfNewFiles(Path folder) throws IOException {
    Path probe = Files.createTempFile(folder, "owner", ".tmp");
    try {
      return Files.getOwner(probe);
    } finally {
      Files.delete(probe);
    }
  }

  private static List<AclEntry> onlyFor(UserPrincipal user, Path path) {
    AclEntry.Builder entry =
        AclEntry.newBuilder()
            .setType(AclEntryType.ALLOW)
            .setPrincipal(user)
            .setPermissions(AclEntryPermission.values());
    if (Files.isDirectory(path)) {
      entry.setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT);
    }
    return List.of(entry.build());
  }

  private static AclFileAttributeView aclOf(Path path) throws IOException {
    AclFileAttributeView view = Files.getFileAttributeView(path, AclFileAttributeView.class);
    if (view == null) {
      throw new IOException("the file system of " + path + " cannot keep a file private");
    }
    return view;
  }
}
