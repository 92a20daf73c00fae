package io.muster.internal.health;

import io.muster.internal.plan.Topology;

/** The ranks of one communicator, and the name and context by which all of them know it. */
public final class RankGroup {
    private final String name;
    private final long context;
    private final int[] worldRanks;
    private final int[] ranksByWorldRank;
    private final int rank;
    private final Topology topology;

    private volatile boolean closed;

    /** Only the joined communicator has the context 0. */
    public RankGroup(String name, long context, int[] worldRanks, int ownWorldRank, Topology world) {
        this.name = name;
        this.context = context;
        this.worldRanks = worldRanks;
        ranksByWorldRank = new int[world.ranks()];
        for (int each = 0; each < worldRanks.length; each++) {
            ranksByWorldRank[worldRanks[each]] = each;
        }
        rank = ranksByWorldRank[ownWorldRank];
        topology = world.subset(worldRanks);
    }

    public String name() {
        return name;
    }

    public long context() {
        return context;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return worldRanks.length;
    }

    public Topology topology() {
        return topology;
    }

    public int worldRankOf(int member) {
        return worldRanks[member];
    }

    /** This communicator's number for a member's rank in the joined communicator. */
    public int rankOf(int worldRank) {
        return ranksByWorldRank[worldRank];
    }

    public boolean isDerived() {
        return context != 0;
    }

    /** Refuses new calls from now on; false if it did so already. */
    public synchronized boolean close() {
        boolean wasOpen = !closed;
        closed = true;
        return wasOpen;
    }

    public boolean isClosed() {
        return closed;
    }

    public void checkOpen() {
        if (closed) {
            throw new Failure(Failure.Kind.CLOSED, Failure.NO_RANK, "the communicator " + name + " is closed.");
        }
    }
}
