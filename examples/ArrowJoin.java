import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import io.muster.arrow.ArrowBatch;
import io.muster.arrow.ArrowShuffle;
import io.muster.shuffle.Shuffle;
import io.muster.shuffle.ShuffleMetrics;
import io.muster.shuffle.ShuffleWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A hash join on Arrow batches, with several threads on each rank. docs/shuffle.md shows how to run it.
 *
 * <pre>
 * SELECT country, COUNT(*), SUM(cents) FROM orders JOIN customers USING (customer) GROUP BY country
 * </pre>
 *
 * <p>Its arguments are the numbers of orders, customers and threads. Both tables are made up as they are written.
 */
public final class ArrowJoin {
    private static final List<String> COUNTRIES = List.of("Brazil", "Ghana", "India", "Norway");
    private static final int PARTITIONS = 16;
    private static final int ROWS_PER_BATCH = 2048;
    private static final long BUDGET = 32 << 20;
    private static final byte[] NOTE = "leave it at the door ".repeat(5).getBytes(StandardCharsets.UTF_8);
    private static final Field KEY = column("customer", MinorType.BIGINT);

    /** A table whose first column is the key. {@code fill} sets a row's other columns. */
    private record Table(Schema schema, long rows, LongUnaryOperator key, ObjLongConsumer<Cursor> fill) {}

    /** The batch that one thread is filling for one partition. */
    private static final class Cursor {
        final VectorSchemaRoot root;
        int row;

        Cursor(VectorSchemaRoot root) {
            this.root = root;
        }

        void set(int column, long value) {
            ((BigIntVector) root.getVector(column)).setSafe(row, value);
        }

        void set(int column, byte[] text) {
            ((VarCharVector) root.getVector(column)).setSafe(row, text);
        }
    }

    private final Communicator world;
    private final BufferAllocator allocator;
    private final int threads;
    private final Map<Long, Integer> countryOfCustomer = new ConcurrentHashMap<>();

    /** For each country, the number of orders and then their cents. */
    private final long[] totals = new long[2 * COUNTRIES.size()];

    private ArrowJoin(Communicator world, BufferAllocator allocator, int threads) {
        this.world = world;
        this.allocator = allocator;
        this.threads = threads;
    }

    public static void main(String[] args) {
        long orders = args.length > 0 ? Long.parseLong(args[0]) : 1_000_000;
        long customers = args.length > 1 ? Long.parseLong(args[1]) : 100_000;
        int threads = args.length > 2 ? Integer.parseInt(args[2]) : 2;
        try (Communicator world = Muster.join();
                BufferAllocator allocator = new RootAllocator()) {
            new ArrowJoin(world, allocator, threads).join(customers(customers), orders(orders, customers));
        }
    }

    /** Every tenth customer has no country. */
    private static Table customers(long count) {
        Schema schema = new Schema(List.of(KEY, column("country", MinorType.VARCHAR)));
        return new Table(schema, count, customer -> customer, (cursor, customer) -> {
            if (customer % 10 != 0) {
                cursor.set(1, COUNTRIES.get((int) (customer % COUNTRIES.size())).getBytes(StandardCharsets.UTF_8));
            }
        });
    }

    /** A quarter of the orders are of customer 1, and a few of customers that do not exist. */
    private static Table orders(long count, long customers) {
        Schema schema = new Schema(List.of(KEY, column("cents", MinorType.BIGINT), column("note", MinorType.VARCHAR)));
        return new Table(
                schema, count, order -> order % 4 == 0 ? 1 : order * 7919 % (customers + 101), (cursor, order) -> {
                    cursor.set(1, order % 10_000);
                    cursor.set(2, NOTE);
                });
    }

    private void join(Table customers, Table orders) {
        try (Shuffle build = open("customers");
                Shuffle probe = open("orders")) {
            // The orders' writers fill their budget, and are then held back until the hash table is built.
            CompletableFuture<Void> writing = CompletableFuture.allOf(write(customers, build), write(orders, probe));
            read(build, this::addCustomers).join();
            read(probe, this::addOrders).join();
            writing.join();
            report(probe.metrics());
        }
    }

    private Shuffle open(String name) {
        return Shuffle.builder(world)
                .name(name)
                .budget(BUDGET)
                .partitions(PARTITIONS)
                .open();
    }

    private CompletableFuture<Void> write(Table table, Shuffle shuffle) {
        return onEachThread(thread -> writeShare(table, shuffle, (long) world.rank() * threads + thread))
                .thenRun(shuffle::endWrites);
    }

    private void writeShare(Table table, Shuffle shuffle, long firstRow) {
        List<Cursor> cursors = IntStream.range(0, PARTITIONS)
                .mapToObj(partition -> new Cursor(VectorSchemaRoot.create(table.schema(), allocator)))
                .toList();
        try (ShuffleWriter out = shuffle.writer()) {
            for (long row = firstRow; row < table.rows(); row += (long) world.size() * threads) {
                long key = table.key().applyAsLong(row);
                int partition = Math.floorMod(key, PARTITIONS);
                Cursor cursor = cursors.get(partition);
                cursor.set(0, key);
                table.fill().accept(cursor, row);
                if (++cursor.row == ROWS_PER_BATCH) {
                    send(out, partition, cursor);
                }
            }
            IntStream.range(0, PARTITIONS).forEach(partition -> send(out, partition, cursors.get(partition)));
        } finally {
            cursors.forEach(cursor -> cursor.root.close());
        }
    }

    private static void send(ShuffleWriter out, int partition, Cursor cursor) {
        cursor.root.setRowCount(cursor.row);
        ArrowShuffle.write(out, partition, cursor.root);
        cursor.root.getFieldVectors().forEach(vector -> vector.reset());
        cursor.row = 0;
    }

    private CompletableFuture<Void> read(Shuffle shuffle, Consumer<VectorSchemaRoot> consumer) {
        return onEachThread(thread -> {
            while (true) {
                try (ArrowBatch batch = ArrowShuffle.take(shuffle, allocator)) {
                    if (batch == null) {
                        return;
                    }
                    consumer.accept(batch.root());
                }
            }
        });
    }

    /** The table copies what it needs: batches that it kept would use up their senders' budgets. */
    private void addCustomers(VectorSchemaRoot rows) {
        BigIntVector keys = (BigIntVector) rows.getVector("customer");
        VarCharVector countries = (VarCharVector) rows.getVector("country");
        for (int row = 0; row < rows.getRowCount(); row++) {
            if (!countries.isNull(row)) {
                countryOfCustomer.put(
                        keys.get(row),
                        COUNTRIES.indexOf(countries.getObject(row).toString()));
            }
        }
    }

    private void addOrders(VectorSchemaRoot rows) {
        BigIntVector keys = (BigIntVector) rows.getVector("customer");
        BigIntVector cents = (BigIntVector) rows.getVector("cents");
        long[] sums = new long[totals.length];
        for (int row = 0; row < rows.getRowCount(); row++) {
            Integer country = countryOfCustomer.get(keys.get(row));
            if (country != null) {
                sums[2 * country]++;
                sums[2 * country + 1] += cents.get(row);
            }
        }
        synchronized (totals) {
            world.reduceLocal(Span.of(sums), Span.of(totals), Op.SUM);
        }
    }

    private void report(ShuffleMetrics orders) {
        world.allreduce(Span.of(totals), Span.of(totals), Op.SUM);
        long sent = orders.peers().stream()
                .mapToLong(ShuffleMetrics.Peer::bytesSent)
                .sum();
        long moved = world.allreduce(sent, Op.SUM);
        long held = world.allreduce(orders.sharedBytes(), Op.MAX);
        if (world.rank() == 0) {
            for (int country = 0; country < COUNTRIES.size(); country++) {
                System.out.println(COUNTRIES.get(country) + ": " + totals[2 * country] + " orders, "
                        + totals[2 * country + 1] + " cents");
            }
            System.out.println((moved >> 20) + " MiB of orders went through at most " + (held >> 20) + " MiB a rank");
        }
    }

    /** A thread that fails ends the group's waits, which would otherwise last for ever. */
    private CompletableFuture<Void> onEachThread(IntConsumer work) {
        return CompletableFuture.allOf(IntStream.range(0, threads)
                .mapToObj(thread -> CompletableFuture.runAsync(
                                () -> work.accept(thread), task -> new Thread(task).start())
                        .whenComplete((done, failure) -> {
                            if (failure != null) {
                                world.abort(failure.toString());
                            }
                        }))
                .toArray(CompletableFuture<?>[]::new));
    }

    private static Field column(String name, MinorType type) {
        return Field.nullable(name, type.getType());
    }
}
