package io.muster.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Op;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import javax.tools.ToolProvider;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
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

    @TempDir
    static Path regions;

    @TempDir
    static Path exampleClasses;

    private static JavaSparkContext spark;

    @BeforeAll
    static void start() throws IOException {
        String[] javac = {"-proc:none", "-d", exampleClasses.toString(), "../examples/SparkWordCount.java"};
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
    void nothingIsLeft() {
        spark.setLocalProperty(TaskGroup.RENDEZVOUS, null);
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
}
