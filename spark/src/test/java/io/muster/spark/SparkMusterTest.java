package io.muster.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Op;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import javax.tools.ToolProvider;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.BlockManagerMaster;
import org.apache.spark.storage.RDDBlockId;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Tuple2;

@Timeout(300)
class SparkMusterTest {
    private static final HashPartitioner TWO = new HashPartitioner(2);
    private static final int RECORDS = 200_000;

    private static final String WITHOUT_SQL = Arrays.stream(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.matches(".*/spark-(sql|catalyst)[^/]*\\.jar"))
            .collect(Collectors.joining(File.pathSeparator));

    @TempDir
    static Path regions;

    @TempDir
    static Path exampleClasses;

    private static JavaSparkContext spark;

    @BeforeAll
    static void start() throws IOException {
        String[] javac = {
            "-proc:none", "-cp", WITHOUT_SQL, "-d", exampleClasses.toString(), "../examples/SparkWordCount.java"
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac))
                .isZero();
        spark = new JavaSparkContext(
                LocalCluster.conf(1024, "-XX:TieredStopAtLevel=1 -Dmuster.directory=" + regions, exampleClasses));
    }

    @AfterAll
    static void stop() {
        spark.close();
    }

    @AfterEach
    void nothingIsLeft() throws InterruptedException {
        spark.setLocalProperty(TaskGroup.RENDEZVOUS, null);
        // A job fails with its first task, while the other may still be closing.
        for (int look = 0; look < 3000 && regions.toFile().list().length > 0; look++) {
            Thread.sleep(10);
        }
        assertThat(regions).isEmptyDirectory();
    }

    @Test
    void runsOnTheSparkThatTheBuildChose() {
        assertThat(spark.version()).isEqualTo(System.getProperty("expected.spark.version"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void repartitionsAsSparkDoes(boolean rendezvous) {
        spark.setLocalProperty(TaskGroup.RENDEZVOUS, Boolean.toString(rendezvous));

        assertThat(digests(repartition(pairs()))).isEqualTo(digests(pairs().partitionBy(TWO)));
    }

    @Test
    void twoRepartitionsCanShareAStage() {
        JavaPairRDD<Long, String> twice = repartition(shift(repartition(pairs())));

        assertThat(digests(twice)).isEqualTo(digests(shift(pairs()).partitionBy(TWO)));
    }

    @Test
    void nullableCodecsCarryNullKeysAndValues() {
        JavaPairRDD<Long, String> pairs = spark.parallelizePairs(
                List.of(new Tuple2<>(1L, null), new Tuple2<>(null, "a"), new Tuple2<>(null, null)), 2);
        JavaPairRDD<Long, String> moved = SparkMuster.repartitionByKey(
                pairs, TWO, Codec.nullable(Codec.longs()), Codec.nullable(Codec.strings()));

        assertThat(digests(moved)).isEqualTo(digests(pairs.partitionBy(TWO)));
    }

    @Test
    void aNullThatTheCodecCannotWriteNamesTheRemedy() {
        assertThatThrownBy(() -> repartition(only(null, "a")).count())
                .hasMessageContainingAll("a key is null", "Codec.nullable");
        assertThatThrownBy(() -> SparkMuster.repartitionByKey(
                                only(1L, (Integer) null), TWO, Codec.longs(), new OwnCodec(false))
                        .count())
                .hasMessageContainingAll("a value is null", "Codec.nullable");
    }

    @Test
    void aProgramsOwnCodecMayTakeNull() {
        assertThat(SparkMuster.repartitionByKey(only(1L, (Integer) null), TWO, Codec.longs(), new OwnCodec(true))
                        .collect())
                .containsExactly(new Tuple2<>(1L, 0));
    }

    @Test
    void partitionsMayBeEmpty() {
        assertThat(repartition(only(0L, "a")).glom().map(List::size).collect()).containsExactly(1, 0);
        assertThat(repartition(only(0L, "a").filter(pair -> false)).count()).isZero();
    }

    @Test
    void aRecordMayBeLongerThanTheBudget() {
        JavaPairRDD<Long, String> pairs = spark.parallelize(List.of(1L, 0L), 2)
                .mapToPair(key -> new Tuple2<>(key, ("€\ud83d" + key).repeat(2_000_000)));

        assertThat(digests(repartition(pairs))).isEqualTo(digests(pairs.partitionBy(TWO)));
    }

    @Test
    @Tag("slow")
    void theRowsOfADataFrameComeBackAsADataFrame() {
        SparkSession session = SparkSession.builder().getOrCreate();
        Dataset<Row> table = session.range(0, 100, 1, 2)
                .selectExpr(
                        "nullif(id % 5, 0) as key",
                        "cast(id / 7 as decimal(20, 3)) as amount",
                        "date_add(date'1582-10-01', int(id)) as day",
                        "timestamp_micros(-id) as time",
                        "array(named_struct('text', string(id), 'bytes', binary('ab')), null) as list",
                        "map('z', array(id, null), 'a', null) as entries");
        JavaPairRDD<Row, Row> moved = SparkMuster.repartitionByKey(
                table.javaRDD().keyBy(row -> RowFactory.create(row.get(0))),
                TWO,
                Codec.rows(StructType.fromDDL("key bigint")),
                Codec.rows(table.schema()));

        assertThat(moved.keys()
                        .glom()
                        .flatMap(keys -> Set.copyOf(keys).iterator())
                        .collect())
                .hasSize(5)
                .doesNotHaveDuplicates();
        assertThat(session.createDataFrame(moved.values(), table.schema()).collectAsList())
                .map(Row::json)
                .containsExactlyInAnyOrderElementsOf(
                        table.collectAsList().stream().map(Row::json).toList());
    }

    @Test
    void keysThatHashByIdentityAreRefused() {
        Codec<Row> rows = Codec.nullable(Codec.rows(StructType.fromDDL("a binary")));
        JavaPairRDD<byte[], Long> arrays = only(new byte[1], 1L);
        JavaPairRDD<Row, Long> rowsOfArrays = only(RowFactory.create((Object) new byte[1]), 1L);

        assertThatThrownBy(() -> SparkMuster.repartitionByKey(arrays, TWO, Codec.bytes(), Codec.longs())
                        .count())
                .hasMessageContaining("hashes by identity");
        assertThatThrownBy(() -> SparkMuster.repartitionByKey(rowsOfArrays, TWO, rows, Codec.longs())
                        .count())
                .hasMessageContaining("hashes by identity");
    }

    @Test
    void aTaskMayStopReadingEarly() {
        List<Long> counts = repartition(pairs())
                .mapPartitions(records -> {
                    long count = 0;
                    for (; records.hasNext() && (TaskContext.getPartitionId() == 1 || count < 3); count++) {
                        records.next();
                    }
                    return List.of(count).iterator();
                })
                .collect();

        assertThat(counts).containsExactly(3L, RECORDS / 2L);
    }

    @Test
    @Tag("slow")
    void aFailedAttemptOfAShuffleMapStageIsRunAgain() {
        JavaPairRDD<Long, String> flaky = pairs().mapToPair(pair -> {
            if (TaskContext.get().stageAttemptNumber() == 0 && pair._2().equals("värde " + (RECORDS - 1000))) {
                throw new IllegalStateException("the first attempt fails");
            }
            return pair;
        });
        Map<Integer, Long> recordsByAttempt = repartition(flaky)
                .mapToPair(pair -> new Tuple2<>(TaskContext.get().stageAttemptNumber(), 1L))
                .reduceByKey(Long::sum)
                .collectAsMap();

        assertThat(new HashMap<>(recordsByAttempt)).isEqualTo(Map.of(1, (long) RECORDS));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void losingACachedPartitionFailsTheJobAndNamesTheRemedy(boolean rendezvous) throws InterruptedException {
        spark.setLocalProperty(TaskGroup.RENDEZVOUS, Boolean.toString(rendezvous));
        JavaPairRDD<Long, String> cached =
                repartition(pairs()).mapValues(String::strip).cache();
        List<String> expected = digests(cached);
        assertThat(digests(cached)).isEqualTo(expected);
        loseBlock(cached, rendezvous ? 0 : 1);

        assertThatThrownBy(cached::count).hasMessageContainingAll("cached", "unpersist");
        assertThat(digests(cached.unpersist(true).cache())).isEqualTo(expected);
    }

    /** One task would run the first repartition while the other ran the second. */
    @Test
    @Tag("slow")
    void losingACachedPartitionDoesNotMixTwoRepartitions() throws InterruptedException {
        JavaPairRDD<Long, String> cached = repartition(pairs()).cache();
        assertThat(cached.count()).isEqualTo(RECORDS);
        loseBlock(cached, 0);

        assertThatThrownBy(repartition(shift(cached))::count).hasMessageContainingAll("cached", "unpersist");
    }

    @Test
    void twoProcessesAllreduce() {
        List<double[]> vectors = List.of(new double[] {1, 2}, new double[] {10, 20});
        List<double[]> sums = SparkMuster.allreduce(spark.parallelize(vectors, 2), () -> Op.SUM)
                .collect();
        List<Long> processes = SparkMuster.mapPartitions(
                        spark.parallelize(vectors, 2),
                        (world, partition) ->
                                List.of(ProcessHandle.current().pid()).iterator())
                .collect();

        assertThat(sums).containsExactly(new double[] {11, 22}, new double[] {11, 22});
        assertThat(processes).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void wrongCallsNameTheRemedy() {
        assertThatThrownBy(SparkMuster::join).hasMessageContaining("not a barrier task");
        assertThatThrownBy(() ->
                        SparkMuster.repartitionByKey(pairs(), new HashPartitioner(3), Codec.longs(), Codec.strings()))
                .hasMessageContaining("3 partitions and the RDD 2");
    }

    @Test
    void theExampleCountsWords(@TempDir Path directory) throws Exception {
        Path text = Files.writeString(directory.resolve("text"), "to be or\nnot to be\n\nto\n");
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {exampleClasses.toUri().toURL()}, usual)) {
            thread.setContextClassLoader(loader);
            Object counts = loader.loadClass("SparkWordCount")
                    .getMethod("count", JavaSparkContext.class, String.class, int.class)
                    .invoke(null, spark, text.toString(), 2);

            assertThat(counts).isEqualTo(Map.of("to", 3L, "be", 2L, "or", 1L, "not", 1L));
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    @Test
    @Tag("slow")
    void theExampleNeedsNoSparkSql(@TempDir Path directory) throws Exception {
        Path text = Files.writeString(directory.resolve("text"), "to be\nto\n");
        Path output = directory.resolve("output");
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "--add-opens=java.base/java.util=ALL-UNNAMED",
                        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                        "-Dspark.master=local[2]",
                        "-Dspark.ui.enabled=false",
                        "-Dmuster.directory=" + regions,
                        "-cp",
                        exampleClasses + File.pathSeparator + WITHOUT_SQL,
                        "SparkWordCount",
                        text.toString(),
                        "2")
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(java.waitFor(3, TimeUnit.MINUTES)).isTrue();
        } finally {
            java.destroyForcibly();
        }

        assertThat(WITHOUT_SQL).contains("spark-core").doesNotContain("spark-sql");
        assertThat(Files.readString(output)).contains("1 be\n2 to\n");
    }

    private static void loseBlock(JavaPairRDD<?, ?> cached, int partition) throws InterruptedException {
        BlockManagerMaster blocks = SparkEnv.get().blockManager().master();
        RDDBlockId block = new RDDBlockId(cached.id(), partition);
        assertThat(blocks.contains(block)).isTrue();
        blocks.removeBlock(block);
        // The class's timeout is the deadline.
        while (blocks.contains(block)) {
            Thread.sleep(10);
        }
    }

    /** Two partitions, of which the first is empty. */
    private static <K, V> JavaPairRDD<K, V> only(K key, V value) {
        return spark.parallelizePairs(List.of(new Tuple2<>(key, value)), 2);
    }

    private static JavaPairRDD<Long, String> pairs() {
        return spark.parallelize(List.of(0L, 1L), 2)
                .flatMapToPair(half -> LongStream.range(half * RECORDS / 2, (half + 1) * RECORDS / 2)
                        .mapToObj(number -> new Tuple2<>(number % 1000, "värde " + number))
                        .iterator());
    }

    private static JavaPairRDD<Long, String> shift(JavaPairRDD<Long, String> pairs) {
        return pairs.mapToPair(pair -> new Tuple2<>(pair._1() / 2, pair._2()));
    }

    private static JavaPairRDD<Long, String> repartition(JavaPairRDD<Long, String> pairs) {
        return SparkMuster.repartitionByKey(pairs, TWO, Codec.longs(), Codec.strings());
    }

    /** For each partition, its size and a hash of its records in sorted order. */
    private static List<String> digests(JavaPairRDD<Long, String> pairs) {
        return pairs.map(Tuple2::toString)
                .glom()
                .map(records -> records.size() + " "
                        + records.stream().sorted().toList().hashCode())
                .collect();
    }

    private record OwnCodec(boolean nullIsZero) implements Codec<Integer> {
        @Override
        public long mostBytes(Integer value) {
            return Integer.BYTES;
        }

        @Override
        public void write(Integer value, BytesOut<?> out) {
            out.writeInt(nullIsZero && value == null ? 0 : value);
        }

        @Override
        public Integer read(BytesIn<?> in) {
            return in.readInt();
        }
    }
}
