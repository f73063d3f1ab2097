# Sourced from the project's root. Finishes the products that Tycho has made.

# Copies the product for a system, such as linux or macosx/cocoa/aarch64, into a folder.
assemble() {
  product=$2
  mkdir -p "$product"
  cp -R "$(dirname "$(find "releng/org.weft.product/target/products/weft/$1" -type d -name plugins | head -n 1)")/." "$product"
  cp LICENSE.md bundles/org.weft.ui/icons/weft.svg "$product"

  # The command line runs on a plain class path, from lib/. The JDK's AOT cache skips signed
  # classes and those of Java 5, so Eclipse's jars and picocli's are packed again.
  mkdir -p "$product"/lib "$product"/dropins
  for jar in "$product"/plugins/*.jar; do
    name=$(basename "$jar")
    case $name in
      org.weft.ui* | org.apache.felix* | org.apache.batik.css* | org.eclipse.emf.ecore.change*) ;;
      org.eclipse.osgi_* | org.eclipse.equinox.common_* | org.eclipse.equinox.registry_* | org.eclipse.e[lm][kf].* | org.eclipse.xtext.* | org.eclipse.tracecompass.* | picocli_*)
        mkdir "$product"/unpacked
        (cd "$product"/unpacked && "$JAVA_HOME/bin/jar" xf "../plugins/$name" && rm -rf META-INF/*.SF META-INF/*.RSA META-INF/MANIFEST.MF plugin.xml)
        [ ! -d "$product"/unpacked/picocli ] || "$JAVA_HOME/bin/java" -cp "$product"/unpacked releng/Modernise.java "$product"/unpacked/picocli/*.class
        "$JAVA_HOME/bin/jar" cfM0 "$product/lib/$name" -C "$product"/unpacked .
        rm -r "$product"/unpacked
        ;;
      org.tukaani.*)
        # With a sealed package in its AOT cache, the JVM does not start once the product is moved.
        cp "$jar" "$product"/lib/
        echo 'Sealed: false' >"$product/manifest"
        "$JAVA_HOME/bin/jar" --update --file "$product/lib/$name" --manifest "$product/manifest" 2>/dev/null
        ;;
      org.weft.* | com.fasterxml.* | tools.jackson.* | com.google.* | it.unimi.* | org.antlr.* | org.apache.* | org.jfree.* | com.github.luben.* | org.xerial.* | de.rototor.* | net.sf.*) ln "$jar" "$product"/lib/ ;;
    esac
  done

  # The AOT cache holds only for one order of the jars, and a wildcard has the disk's order.
  (cd "$product/lib" && printf 'Class-Path: ' && printf '\n  %s' *.jar && echo) >"$product/manifest"
  "$JAVA_HOME/bin/jar" --create --file "$product/lib/weft.jar" --manifest "$product/manifest"
  rm "$product/manifest"
}

# Runs a product's commands with a given Java, for its AOT caches. The drop-ins stay out, and so does
# code that is made for this CPU.
rehearse() {
  work=$(mktemp -d)
  home=$(cd "$1" && pwd -P)
  status=0
  for kind in tables pictures; do
    rm -f "$home/lib/$kind.aot"
    (cd "$home" && XDG_CACHE_HOME=$work/$kind LC_ALL=C.UTF-8 "$2/bin/java" @java.options -XX:AOTCacheOutput=lib/$kind.aot -XX:-AOTAdapterCaching \
      -Dweft.home="$home" -Dweft.rehearse=$kind -cp "$home/lib/weft.jar" org.weft.cli.Main) || status=1
  done
  rm -r "$work"
  return $status
}
