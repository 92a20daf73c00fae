package io.muster.spark;

import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;
import scala.runtime.AbstractFunction1;

/**
 * Repartitions random records with a 10-byte key and a 90-byte value on 2 executors, with Spark and with Muster.
 * Arguments pick jobs by the start of their names.
 */
public final class RepartitionBenchmark {
    private static final int TASKS = 2;
    private static final int RECORDS = 10_000_000;
    private static final int KEY_BYTES = 10;
    private static final int RECORD_BYTES = 100;
    private static final int RECORDS_PER_BLOCK = 655;
    private static final int WARM_UPS = 2;
    private static final int RUNS = 5;

    private RepartitionBenchmark() {}

    public static void main(String[] args) throws IOException {
        try (JavaSparkContext spark =
                new JavaSparkContext(LocalCluster.conf(4096, "-XX:+UseParallelGC -Xms4g -XX:+AlwaysPreTouch")
                        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                        .set("spark.kryo.referenceTracking", "false")
                        .set("spark.shuffle.file.buffer", "1m")
                        .set("spark.shuffle.compress", "false")
                        .set("spark.shuffle.readHostLocalDisk", "true")
                        .set("spark.shuffle.sort.bypassMergeThreshold", "0"))) {
            JavaRDD<Integer> seeds = spark.parallelize(List.of(0, 1), TASKS);
            JavaPairRDD<byte[], byte[]> records = seeds.flatMapToPair(RepartitionBenchmark::generate);
            long expected = checksum(records);
            Map<String, BooleanSupplier> jobs = new LinkedHashMap<>();
            jobs.put("no shuffle", () -> checksum(records) == expected);
            jobs.put("Spark, per record", () -> checksum(records.partitionBy(new ByContent())) == expected);
            jobs.put("Spark, packed blocks", () -> checksumPacked(records) == expected);
            jobs.put(
                    "Muster, per record",
                    () -> checksum(SparkMuster.repartitionByKey(records, new ByContent(), Codec.bytes(), Codec.bytes()))
                            == expected);
            jobs.put(
                    "empty barrier job",
                    () -> seeds.rdd()
                                    .barrier()
                                    .mapPartitions(new Identity(), false, seeds.classTag())
                                    .count()
                            == TASKS);
            jobs.put(
                    "empty job that joins",
                    () -> SparkMuster.mapPartitions(seeds, (world, seed) -> seed)
                                    .count()
                            == TASKS);
            jobs.keySet()
                    .removeIf(name -> args.length > 0 && Arrays.stream(args).noneMatch(name::startsWith));
            time(jobs);
        }
    }

    /** Takes the jobs in turn, and prints each one's median, least and most. */
    private static void time(Map<String, BooleanSupplier> jobs) {
        Map<String, double[]> seconds = new LinkedHashMap<>();
        for (int run = -WARM_UPS; run < RUNS; run++) {
            for (Map.Entry<String, BooleanSupplier> job : jobs.entrySet()) {
                long start = System.nanoTime();
                if (!job.getValue().getAsBoolean()) {
                    throw new IllegalStateException(job.getKey() + " gave a wrong result");
                }
                seconds.computeIfAbsent(job.getKey(), name -> new double[RUNS])[Math.max(0, run)] =
                        (System.nanoTime() - start) / 1e9;
            }
        }
        seconds.forEach((name, runs) -> {
            Arrays.sort(runs);
            System.out.printf("%-22s %6.3f s  (%.3f to %.3f)%n", name, runs[RUNS / 2], runs[0], runs[RUNS - 1]);
        });
    }

    private static Iterator<Tuple2<byte[], byte[]>> generate(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return new Iterator<>() {
            private int left = RECORDS / TASKS;

            @Override
            public boolean hasNext() {
                return left > 0;
            }

            @Override
            public Tuple2<byte[], byte[]> next() {
                left--;
                byte[] key = new byte[KEY_BYTES];
                byte[] value = new byte[RECORD_BYTES - KEY_BYTES];
                random.nextBytes(key);
                random.nextBytes(value);
                return new Tuple2<>(key, value);
            }
        };
    }

    private static long checksum(JavaPairRDD<byte[], byte[]> records) {
        return records.aggregate(0L, (sum, pair) -> sum + checksum(pair._1(), 0, pair._2(), 0), Long::sum);
    }

    private static long checksumPacked(JavaPairRDD<byte[], byte[]> records) {
        return records.mapPartitionsToPair(Packer::new)
                .partitionBy(new HashPartitioner(TASKS))
                .aggregate(
                        0L,
                        (sum, block) -> {
                            long total = sum;
                            for (int at = 0; at < block._2().length; at += RECORD_BYTES) {
                                total += checksum(block._2(), at, block._2(), at + KEY_BYTES);
                            }
                            return total;
                        },
                        Long::sum);
    }

    private static long checksum(byte[] keys, int key, byte[] values, int value) {
        return ByteBuffer.wrap(keys).getLong(key)
                ^ ByteBuffer.wrap(values).getLong(value + RECORD_BYTES - KEY_BYTES - Long.BYTES);
    }

    private static final class ByContent extends Partitioner {
        private static final long serialVersionUID = 1L;

        @Override
        public int numPartitions() {
            return TASKS;
        }

        @Override
        public int getPartition(Object key) {
            return Math.floorMod(Arrays.hashCode((byte[]) key), TASKS);
        }
    }

    private static final class Identity
            extends AbstractFunction1<scala.collection.Iterator<Integer>, scala.collection.Iterator<Integer>>
            implements Serializable {
        private static final long serialVersionUID = 1L;

        @Override
        public scala.collection.Iterator<Integer> apply(scala.collection.Iterator<Integer> seed) {
            return seed;
        }
    }

    /** Batches records into 64 KB arrays, one for each destination. */
    private static final class Packer implements Iterator<Tuple2<Integer, byte[]>> {
        private final Iterator<Tuple2<byte[], byte[]>> records;
        private final Partitioner partitioner = new ByContent();
        private final ByteBuffer[] blocks = new ByteBuffer[TASKS];

        Packer(Iterator<Tuple2<byte[], byte[]>> records) {
            this.records = records;
            Arrays.setAll(blocks, target -> ByteBuffer.allocate(RECORDS_PER_BLOCK * RECORD_BYTES));
        }

        @Override
        public boolean hasNext() {
            return records.hasNext() || Arrays.stream(blocks).anyMatch(block -> block.position() > 0);
        }

        @Override
        public Tuple2<Integer, byte[]> next() {
            while (records.hasNext()) {
                Tuple2<byte[], byte[]> record = records.next();
                int target = partitioner.getPartition(record._1());
                if (!blocks[target].put(record._1()).put(record._2()).hasRemaining()) {
                    return take(target);
                }
            }
            return take(IntStream.range(0, TASKS)
                    .filter(target -> blocks[target].position() > 0)
                    .findFirst()
                    .orElseThrow());
        }

        private Tuple2<Integer, byte[]> take(int target) {
            byte[] block = Arrays.copyOf(blocks[target].array(), blocks[target].position());
            blocks[target].clear();
            return new Tuple2<>(target, block);
        }
    }
}
