import io.muster.spark.Codec;
import io.muster.spark.SparkMuster;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** Counts words in Spark, with Muster's shuffle between the executors. docs/spark.md shows how to submit it. */
public final class SparkWordCount {
    private SparkWordCount() {}

    public static void main(String[] args) {
        if (args.length != 2 || !args[1].matches("[1-9]\\d{0,3}")) {
            System.err.println("usage: SparkWordCount FILE TASKS");
            System.exit(2);
        }
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("word count"))) {
            count(spark, args[0], Integer.parseInt(args[1]))
                    .forEach((word, count) -> System.out.println(count + " " + word));
        }
    }

    /** There must be a slot for each task, since a barrier stage runs them all at once. */
    public static Map<String, Long> count(JavaSparkContext spark, String file, int tasks) {
        // Spark may split a file into more partitions than it was asked for.
        JavaRDD<String> lines = spark.textFile(file, tasks);
        JavaPairRDD<String, Long> words = (lines.getNumPartitions() == tasks ? lines : lines.repartition(tasks))
                .flatMap(line -> Arrays.asList(line.split("\\s+")).iterator())
                .filter(word -> !word.isEmpty())
                .mapToPair(word -> new Tuple2<>(word, 1L));

        JavaPairRDD<String, Long> counts = SparkMuster.repartitionByKey(
                        words, new HashPartitioner(tasks), Codec.strings(), Codec.longs())
                .mapPartitionsToPair(partition -> {
                    Map<String, Long> sums = new HashMap<>();
                    partition.forEachRemaining(pair -> sums.merge(pair._1(), pair._2(), Long::sum));
                    return sums.entrySet().stream()
                            .map(sum -> new Tuple2<>(sum.getKey(), sum.getValue()))
                            .iterator();
                });
        return new TreeMap<>(counts.collectAsMap());
    }
}
