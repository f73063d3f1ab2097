# Sourced from the project's root. Finds a JDK 25, Maven and Debian's packages.

fail() {
  echo "weft: $*" >&2
  exit 1
}

find_jdk() {
  on_path=$(command -v javac) && on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
  for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /opt/*jdk* "${CONDA_PREFIX:-}/lib/jvm" \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if [ -x "$home/bin/javac" ] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
      export JAVA_HOME="$home"
      return
    fi
  done
  fail "no JDK 25 found. Install Temurin 25 or conda-forge's openjdk=25, or set JAVA_HOME to one."
}

maven() {
  # An old Maven fails in Tycho's extension, before the enforcer can say why.
  mvn -B -v 2>/dev/null | grep -Eq '^Apache Maven (3\.[1-9][0-9]|[4-9])\.' || fail "the build needs Maven 3.10 or later as mvn."
  mvn -B -ntp "$@"
}

# Installs the Debian packages that are missing, or prints the line that would.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "weft: this is not Debian; make sure that you have what these packages hold: $*" >&2
    return
  fi
  missing=
  for package; do
    # Debian 13 added t64 to the names of some libraries.
    dpkg-query -W -f '${Status}\n' "$package" "${package}t64" 2>/dev/null | grep -q ' installed$' || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  as_root=
  if [ "$(id -u)" != 0 ]; then
    sudo -n true 2>/dev/null || fail "packages are missing. Run: sudo apt-get install$missing"
    as_root=sudo
  fi
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
}

# Runs a program of the test module from its source, on the built product's libraries.
run_source() {
  releng/build --if-stale
  find_jdk
  program=releng/org.weft.tests/test/org/weft/tests/$1.java
  shift
  exec "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED -Djava.awt.headless=true ${RELENG_OPTS:-} \
    -cp '.build/weft/lib/*' "$program" "$@"
}
