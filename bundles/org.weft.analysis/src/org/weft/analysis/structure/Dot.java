package org.weft.analysis.structure;

import com.google.common.base.CharMatcher;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import java.util.stream.Stream;
import org.weft.flowgraph.loops.Block;
import org.weft.flowgraph.loops.Link;
import org.weft.flowgraph.loops.Loop;
import org.weft.flowgraph.loops.Site;
import org.weft.model.Interner;
import org.weft.model.Units;

/**
 * A whole structure in Graphviz's language: each loop and each function with calls is a cluster.
 */
public final class Dot {
  private static final Escaper QUOTED =
      Escapers.builder()
          .addEscape('\\', "\\\\")
          .addEscape('"', "\\\"")
          .addEscape('&', "&amp;")
          .build();

  private final Structure structure;
  private final Interner<Block> ids = new Interner<>();
  private final StringBuilder text =
      new StringBuilder("digraph flow {\nnode [shape=box, style=rounded];\n");
  private final StringBuilder edges = new StringBuilder();

  private Dot(Structure structure) {
    this.structure = structure;
  }

  public static String of(Structure structure) {
    Dot dot = new Dot(structure);
    dot.add(structure.nest().root());
    return dot.text.append(dot.edges).append("}\n").toString();
  }

  private void add(Block block) {
    String name =
        QUOTED.escape(CharMatcher.javaIsoControl().replaceFrom(structure.name(block), ' '));
    String time = Units.seconds(structure.secondsPerRank(block.ticks()));
    if (!block.body().isEmpty()) {
      text.append("subgraph cluster_")
          .append(ids.id(block))
          .append(" {\n")
          .append(
              block instanceof Loop loop
                  ? "style=dashed; label=\"Loop "
                      + name
                      + " ×"
                      + Units.number(loop.trips())
                      + ", "
                      + time
                      + "\";\n"
                  : "style=solid; label=\"\";\n");
    }
    if (block instanceof Site site) {
      text.append(ids.id(site))
          .append(" [label=\"")
          .append(name)
          .append("\\n")
          .append(time)
          .append("\"];\n");
      Stream.concat(site.starts().stream(), site.exits().stream()).forEach(this::add);
    }
    block.body().forEach(this::add);
    text.append(block.body().isEmpty() ? "" : "}\n");
  }

  private void add(Link link) {
    boolean returns = link.to().path().depth() < link.from().path().depth();
    if (!returns || link.from().exits().size() > 1) {
      edges
          .append(ids.id(link.from()))
          .append(" -> ")
          .append(ids.id(link.to()))
          .append(" [label=\"")
          .append((Units.number(structure.perRank(link.count())) + " " + link.runs()).strip())
          .append(returns ? "\", style=dotted, constraint=false];\n" : "\"];\n");
    }
  }
}
