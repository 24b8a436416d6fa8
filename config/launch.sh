# shellcheck shell=sh disable=SC2154
# What the three launchers share. They set $home to their folder and $shared to this one.

fail() {
  printf '[Error] %s\n' "$1" >&2
  exit 1
}

# Sets $java and $lib. A checkout is built on first use; after that, 'mvn package' renews it.
prepare() {
  java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java")
  [ -x "$java" ] ||
    fail "cannot find ${JAVA_HOME:+$JAVA_HOME/bin/}java; install Java 17 or later, and put it on the PATH or set JAVA_HOME"
  case $home in
    *:*) fail "Java cannot run from a path that has a colon; move or rename $home" ;;
  esac
  # Java 17 cannot name a file outside ASCII in the C locale. Services and containers have that
  # locale, and so has a login whose own is not installed.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX) ascii=yes ;;
    *) [ "$(locale charmap 2>/dev/null)" = ANSI_X3.4-1968 ] && ascii=yes || ascii= ;;
  esac
  [ -z "$ascii" ] || [ -d /System/Library ] || export LC_ALL=C.UTF-8
  lib=$home/lib built='' class_option='' worker_option=''
  # An archive is known by its lib. A service may add files beside that, and none must be run.
  if [ "$shared" != "$lib" ]; then
    lib=$home/distribution/target/lib built=$home/distribution/target/built
    [ -e "$built" ] || sh "$shared/first-build.sh" "$home" || exit 1
  fi
}

# Only a warning: a build would replace the jars under any daemon that runs from this checkout.
warn_of_newer_sources() {
  [ -z "$built" ] || [ -z "$(cd "$home" && find pom.xml ./*/pom.xml ./*/*/pom.xml \
    ./*/src/main ./*/*/src/main -type f -newer "$built" 2>/dev/null)" ] ||
    printf '[ Warn] %s\n' "the sources in $home are newer than its jars; stop any daemon that runs from there, then run 'mvn package -Dquick -DskipTests'" >&2
}

# The programs have long paths and few hot loops. Left to itself, the JVM would profile all of them
# and compile them twice, which takes more of a small machine than the first thousands of jobs do.
# So its quick compiler's code stays, and only hot loops, such as a parser's, are optimised.
COMPILERS="-XX:+UnlockDiagnosticVMOptions -XX:C1MaxInlineSize=16 -XX:-C1ProfileBranches
  -XX:-C1ProfileCalls -XX:-C1ProfileInlinedCalls -XX:-C1ProfileVirtualCalls -XX:-C1ProfileCheckcasts
  -XX:Tier4InvocationThreshold=1000000 -XX:Tier4MinInvocationThreshold=200000
  -XX:Tier4CompileThreshold=2000000 -XX:Tier4BackEdgeThreshold=1000000
  -XX:Tier3InvokeNotifyFreqLog=17 -XX:Tier3BackedgeNotifyFreqLog=17 -XX:CompileCommand=quiet"
# Only optimised code uses the processor's own instructions for TLS and digests, so they get it early.
for classes in 'com.sun.crypto.provider.*' 'sun.security.provider.SHA*' \
  sun.security.provider.DigestBase java.math.BigInteger; do
  COMPILERS="$COMPILERS -XX:CompileCommand=CompileThresholdScaling,$classes::*,0.004"
done

# launch JAR MAIN_CLASS TYPICAL_CLASS JVM_OPTIONS ARGUMENT...
# TYPICAL_CLASS is one that only a run which does the program's real work loads; see class-cache.sh.
launch() {
  jar=$lib/$1 main=$2 options="$COMPILERS $4"
  # shellcheck source=config/class-cache.sh
  . "$shared/class-cache.sh"
  choose_class_option "$jar" "$main" "$3"
  shift 4
  set -f
  # The JVM's own warnings go to standard output unless told otherwise, and that may hold JSON.
  # Java 24 and later would warn at every start that protobuf uses Unsafe.
  # shellcheck disable=SC2086 # The options are meant to be split.
  exec "$java" -XX:-UsePerfData -Xlog:disable -Xlog:all=warning,cds*=off:stderr \
    -Dsun.misc.unsafe.memory.access=allow $options ${class_option:+"$class_option"} \
    ${worker_option:+"$worker_option"} $COPT_JAVA_OPTS \
    "-Dcoptcluster.home=$home" -cp "$jar" "$main" "$@"
}

# launch_tool MAIN_CLASS TYPICAL_CLASS JVM_OPTIONS ARGUMENT...
launch_tool() {
  prepare
  # Scripts are spared both the search and the remark.
  [ ! -t 2 ] || warn_of_newer_sources
  # Picocli would look for Groovy, and load converters for types that no option has.
  options="$3 -Dpicocli.disable.closures=true -Dpicocli.converters.excludes=java.sql.*,java.time.*"
  main=$1 typical=$2
  shift 3
  launch cluster-tool.jar "$main" "$typical" "$options" "$@"
}
