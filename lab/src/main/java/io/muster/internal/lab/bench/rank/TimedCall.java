package io.muster.internal.lab.bench.rank;

/** One rank's part in an iteration with a given root. All that it needs is built beforehand. */
record TimedCall(Block[] produced, Runnable call, Block[] consumed) {
    static final Block[] NONE = {};

    void produce(long step) {
        for (Block block : produced) {
            block.produce(step);
        }
    }

    void consume(long step) {
        for (Block block : consumed) {
            block.consume(step);
        }
    }
}
