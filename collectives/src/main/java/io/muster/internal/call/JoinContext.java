package io.muster.internal.call;

import io.muster.internal.progress.ProgressEngine;
import io.muster.internal.select.Selection;

/** What the calls of all communicators of one join share. */
public record JoinContext(
        ProgressEngine engine, Selection selection, Counters counters, BoardSections boards, boolean reproducible) {}
