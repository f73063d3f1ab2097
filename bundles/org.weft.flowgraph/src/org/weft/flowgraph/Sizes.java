package org.weft.flowgraph;

/**
 * Where the bytes of a {@code .weft} file went.
 *
 * @param structure the graphs' walks and the blocks' index
 * @param parameters tags, sizes, request ids, counters and attributes
 * @param time the times of the events; in an order-only file the totals count as definitions
 * @param definitions names, graphs and the original format's own data
 */
public record Sizes(long structure, long parameters, long time, long definitions) {
  static final Sizes NONE = new Sizes(0, 0, 0, 0);

  public long total() {
    return structure + parameters + time + definitions;
  }

  Sizes plus(Sizes other) {
    return new Sizes(
        structure + other.structure,
        parameters + other.parameters,
        time + other.time,
        definitions + other.definitions);
  }
}
