package coptcluster.server.config;

import static java.nio.file.attribute.AclEntryFlag.DIRECTORY_INHERIT;
import static java.nio.file.attribute.AclEntryFlag.FILE_INHERIT;
import static java.nio.file.attribute.AclEntryPermission.READ_DATA;
import static java.nio.file.attribute.AclEntryPermission.WRITE_DATA;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A simulated Windows, on which every user may read whatever the daemon makes. */
class PermissionsTest {
  private static final AclEntry ALL_MAY_READ =
      AclEntry.newBuilder()
          .setType(AclEntryType.ALLOW)
          .setPrincipal(() -> "Users")
          .setPermissions(READ_DATA)
          .build();

  private final FileSystem windows =
      Jimfs.newFileSystem(
          Configuration.windows().toBuilder()
              .setAttributeViews("basic", "owner", "acl")
              .setDefaultAttributeValue("owner:owner", "daemon")
              .setDefaultAttributeValue("acl:acl", List.of(ALL_MAY_READ))
              .build());

  @AfterEach
  void close() throws IOException {
    windows.close();
  }

  private static AclFileAttributeView acl(Path path) {
    return Files.getFileAttributeView(path, AclFileAttributeView.class);
  }

  private static void assertPrivate(Path path) throws IOException {
    assertThat(acl(path).getAcl())
        .singleElement()
        .satisfies(
            entry -> {
              assertThat(entry.principal().getName()).isEqualTo("daemon");
              assertThat(entry.permissions()).contains(READ_DATA, WRITE_DATA);
            });
  }

  @Test
  void aPrivateFolderIsTheDaemonsAloneAndHandsThatDown() throws IOException {
    Path folder = Folders.createPrivate(windows.getPath("C:\\data\\spool"));

    assertPrivate(folder);
    assertThat(acl(folder).getAcl().get(0).flags())
        .containsExactlyInAnyOrder(FILE_INHERIT, DIRECTORY_INHERIT);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFolderThatAnotherUserMadeBecomesPrivateWithAllThatItHolds() throws IOException {
    Path store = windows.getPath("C:\\store");
    Path model = Files.createFile(Files.createDirectories(store.resolve("files")).resolve("model"));
    Files.setOwner(store, () -> "installer");

    Folders.createPrivate(store);

    assertPrivate(store);
    assertPrivate(model);
  }

  @Test
  void aFileThatAnotherUserMadeBecomesPrivate() throws IOException {
    Path log = Files.setOwner(Files.createFile(windows.getPath("C:\\old.log")), () -> "installer");

    Folders.makePrivate(log);

    assertPrivate(log);
  }

  @Test
  void aNewFileIsPrivateAndAReplacedOneKeepsItsList() throws IOException {
    Path file = windows.getPath("C:\\users.keys");
    AtomicFiles.replace(file, new byte[1]);
    assertPrivate(file);

    List<AclEntry> shared = List.of(acl(file).getAcl().get(0), ALL_MAY_READ);
    acl(file).setAcl(shared);
    AtomicFiles.replace(file, new byte[2]);

    assertThat(acl(file).getAcl()).isEqualTo(shared);
  }
}
