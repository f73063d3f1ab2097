package org.weft.analysis;

import java.util.List;

/**
 * The answer of an analysis.
 *
 * @param tables the first is the main one, which {@code --csv} prints
 * @param remarks sentences that the reader needs to understand the tables
 */
public record Report(List<Table<?>> tables, List<Finding> findings, List<String> remarks)
    implements Outcome {}
