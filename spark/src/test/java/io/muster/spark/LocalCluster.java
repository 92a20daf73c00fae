package io.muster.spark;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkConf;

/** Two real executor JVMs on loopback, which get this JVM's class path. */
final class LocalCluster {
    private LocalCluster() {}

    static SparkConf conf(int executorMebibytes, String executorOptions, Path... moreClasses) throws IOException {
        Path jars = Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
        List<String> classPath =
                new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
        Arrays.stream(moreClasses).forEach(path -> classPath.add(path.toString()));
        Files.writeString(jars.resolve("README"), "Spark needs this directory; its jars come by the class path.\n");
        return new SparkConf()
                .setAppName("muster")
                .setMaster("local-cluster[2,1," + executorMebibytes + "]")
                .set("spark.ui.enabled", "false")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.executor.memory", executorMebibytes + "m")
                .set("spark.scheduler.minRegisteredResourcesRatio", "1")
                .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "180s")
                .set("spark.scheduler.barrier.maxConcurrentTasksCheck.interval", "1s")
                .set("spark.executor.extraClassPath", String.join(File.pathSeparator, classPath))
                .set("spark.executor.extraJavaOptions", executorOptions);
    }
}
