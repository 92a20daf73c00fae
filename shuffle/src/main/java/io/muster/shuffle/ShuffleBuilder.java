package io.muster.shuffle;

import io.muster.Communicator;
import io.muster.internal.comm.CommState;
import io.muster.internal.comm.Session;
import io.muster.internal.health.RankGroup;
import io.muster.internal.layer.Layer;
import io.muster.internal.layer.Layers;
import io.muster.internal.layer.MemoryRange;
import io.muster.internal.os.OsException;
import io.muster.internal.progress.ProgressEngine;
import io.muster.internal.shm.Region;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Describes a shuffle, and opens it. All ranks give the same name, budget and number of partitions. */
public final class ShuffleBuilder {
    private final Communicator ranks;
    private @Nullable String name;
    private long budgetBytes;
    private int partitions;
    private @Nullable PartitionHandler handler;

    ShuffleBuilder(Communicator ranks) {
        this.ranks = ranks;
        budgetBytes = ShuffleBudget.defaultFor(ranks.size());
        partitions = ranks.size();
    }

    /** Names it in metrics, in {@code muster status} and in errors. By default, a join's shuffles are numbered. */
    public ShuffleBuilder name(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("a shuffle's name must not be blank.");
        }
        name = text;
        return this;
    }

    /**
     * The memory that the shuffle may use on each rank. It must be at least 8 KiB times the number of ranks, and at
     * most 4 GiB. The default is 16 MiB, or 64 KiB times the number of ranks if that is more. Without a handler, it
     * bounds only what a rank sends: copies from other nodes are extra.
     */
    public ShuffleBuilder budget(long bytes) {
        budgetBytes = bytes;
        return this;
    }

    /**
     * The number of partitions; by default, one for each rank. Partition p belongs to rank p mod size. More partitions
     * take no more memory.
     */
    public ShuffleBuilder partitions(int count) {
        if (count < 1 || count > RecordHeader.MOST_PARTITIONS) {
            throw new IllegalArgumentException(
                    "a shuffle has from 1 to " + RecordHeader.MOST_PARTITIONS + " partitions, not " + count + ".");
        }
        partitions = count;
        return this;
    }

    /** Sets the handler of this rank's records. Without one, the program must {@link Shuffle#take} them. */
    public ShuffleBuilder onRecord(PartitionHandler recordHandler) {
        handler = Objects.requireNonNull(recordHandler, "handler");
        return this;
    }

    /** Opens the shuffle. This is a collective, so all ranks must open their shuffles in the same order. */
    public Shuffle open() {
        ShuffleBudget budget = ShuffleBudget.of(budgetBytes, ranks.size(), ranks.nodes(), handler != null);
        Layer layer = Layers.of(ranks);
        OpenShuffles shuffles = layer.perJoin(OpenShuffles.class, () -> new OpenShuffles(layer));
        if (handler != null) {
            // Outside the gate, since it loads many classes.
            ChronicleSetup.ensureDone();
        }
        return new Shuffle(shuffles.call(
                () -> connect(layer.openChannel(), shuffles, budget).start()));
    }

    private ShuffleExchange connect(CommState channel, OpenShuffles shuffles, ShuffleBudget budget) {
        Session session = channel.session();
        Region region = session.membership().region();
        ShufflePool pool = null;
        OsException refusal = null;
        try {
            pool = new ShufflePool(session.heap(), region, budget);
        } catch (OsException e) {
            refusal = e;
        }
        String shownName = name != null ? name : shuffles.nextName();
        long reference = pool == null ? Notice.NOT_SHARED : pool.reference();
        ShuffleHandshake handshake =
                new ShuffleHandshake(session.engine(), channel.group(), name, partitions, budgetBytes, reference);
        try {
            handshake.await(shuffles, shownName);
            handshake.check(shownName, refusal);
        } catch (RuntimeException e) {
            if (pool != null) {
                pool.close();
            }
            channel.close();
            throw e;
        }
        ShuffleContext context = contextOf(channel, shownName, budget);
        return new ShuffleExchange(
                context,
                shuffles,
                channel,
                Objects.requireNonNull(pool),
                rank -> context.sharesNode(rank)
                        ? MemoryRange.of(region, handshake.poolOf(rank), ShuffleBudget.aligned(budgetBytes))
                        : MemoryRange.EMPTY,
                handler);
    }

    private ShuffleContext contextOf(CommState channel, String shownName, ShuffleBudget budget) {
        ProgressEngine engine = channel.session().engine();
        RankGroup group = channel.group();
        return new ShuffleContext(
                shownName,
                partitions,
                budget,
                engine,
                group,
                new NoticeChannel(engine, group),
                new PrivateBlocks(budget.copyBytes()),
                new ShuffleCounters(
                        shownName, group.rank(), budget, engine.health().record()));
    }
}
