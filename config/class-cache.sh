# shellcheck shell=sh disable=SC2012,SC2034,SC2086,SC2154,SC3067
# Halves a program's start-up with an archive of its classes (AppCDS). A first run records the classes
# that it loads, the next has them archived in the background, and later ones use the archive. The
# JVM's automatic archives would be simpler, but leave Picocli out, whose class files are too old.
# If any step fails, the program runs without. The caller has set $java, $lib and the JVM's $options.

MAX_CACHED_ARCHIVES=12
RETRY_MINUTES=60

# choose_class_option JAR MAIN_CLASS TYPICAL_CLASS: sets $class_option, or leaves it empty.
choose_class_option() {
  find_entry "$2 $3 $options" || return
  if [ -e "$entry/classes.jsa" ]; then
    class_option=-XX:SharedArchiveFile=$entry/classes.jsa
  elif is_unclaimed; then
    record_or_archive "$1" "$3"
  fi
}

# choose_worker_option JAR: sets $worker_option, which tells the daemon where its workers' archive
# is, or will be in a moment. That one is made from a rehearsal, so it needs no earlier run.
choose_worker_option() {
  maker=coptcluster.server.worker.WorkerArchive
  find_entry "$maker" || return
  worker_option=-Dcoptcluster.workerArchive=$entry/classes.jsa
  [ ! -e "$entry/classes.jsa" ] && is_unclaimed || return
  begin_entry
  mkdir "$entry/claimed" 2>/dev/null && (
    trap '' HUP
    nice "$java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmx256m \
      -cp "$1" "$maker" "$entry/classes.jsa" </dev/null >"$entry/log" 2>&1 &
  ) >/dev/null 2>&1
}

# find_entry KEY: sets $entry to the folder for this key, Java and jars. Fails if there is no cache.
find_entry() {
  [ "$COPT_CLASS_CACHE" != off ] || return
  # Not the home folder, which may be on NFS: there, one host's clean-up would crash another's JVM.
  # A service's own /tmp is empty at each start, and systemd names a folder that lasts.
  cache=${CACHE_DIRECTORY:-${TMPDIR:-/tmp}}/copt-cluster-classes-${USER:-$(id -u)}
  case $cache in
    *[:%]* | [!/]*) return 1 ;; # The JVM reads a list or a pattern into those.
  esac
  [ -d "$cache" ] || mkdir -m 700 "$cache" 2>/dev/null
  # An archive is code, so nobody else may have had a hand in it.
  [ -O "$cache" ] && [ ! -L "$cache" ] || return

  # The JVM would refuse a stale archive by itself, but then start slowly. BSD's ls has -T.
  stamp=$({
    echo "$1"
    export LC_ALL=C TZ=UTC0
    ls -lLn --full-time "$java" "$lib"/*.jar || ls -lLnT "$java" "$lib"/*.jar
  } 2>/dev/null | cksum)
  entry=$cache/${stamp%% *}
}

is_unclaimed() {
  [ -e "$entry/claimed" ] || return 0
  if [ -n "$(find "$entry/claimed" -mmin "+$RETRY_MINUTES" 2>/dev/null)" ]; then
    rm -rf "$entry" 2>/dev/null # The archiving failed or was killed.
  fi
  return 1
}

# Other runs may be doing the same at the same time, so every step may fail, silently.
begin_entry() {
  if mkdir "$entry" 2>/dev/null; then
    ls -t "$cache" | tail -n +$((MAX_CACHED_ARCHIVES + 1)) | while read -r old; do
      rm -rf "${cache:?}/$old"
    done
  fi 2>/dev/null
}

record_or_archive() {
  begin_entry
  # A list is named after the process that writes it, and is complete once that has ended.
  for list in "$entry"/list.*; do
    if [ ! -e "$list" ] || kill -0 "${list##*.}" 2>/dev/null; then
      continue
    elif ! grep -sqE "^$2( |\$)" "$list"; then
      rm -f "$list"
    else
      # The subshell keeps the work from being a child of the JVM that this process becomes.
      mkdir "$entry/claimed" 2>/dev/null && (archive "$1" "$list" &)
      return
    fi
  done
  class_option=-XX:DumpLoadedClassList=$entry/list.$$
}

archive() {
  # Whoever reads the program's output through a pipe must not have to wait for this.
  exec </dev/null >/dev/null 2>&1
  trap '' HUP
  # A run that was killed leaves half a line at the end.
  cd "$entry" && sed '$d' "$2" >classes.txt &&
    nice "$java" -Xshare:dump $options -XX:-UsePerfData -XX:-CreateCoredumpOnCrash -Xmx256m \
      -XX:SharedClassListFile=classes.txt -XX:SharedArchiveFile=classes.part -cp "$1" >log &&
    sync classes.part && mv classes.part classes.jsa
}
