package io.muster.internal.lab.model;

import java.util.stream.IntStream;

/** A shared-memory step that some of a node's ranks have reached. */
sealed interface SharedStep permits BoardExchange, TreePass {
    IntStream absentRanks();
}
