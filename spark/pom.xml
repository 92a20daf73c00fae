<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.muster</groupId>
    <artifactId>muster-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>muster-spark</artifactId>
  <description>A communicator and a shuffle inside Spark's barrier stages.</description>

  <properties>
    <module.name>io.muster.spark</module.name>
    <spark.version>4.3.0</spark.version>
    <!-- What spark-submit would open for the driver. -->
    <test.jvm.extra>
      --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED
      --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
      --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
    </test.jvm.extra>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.muster</groupId>
      <artifactId>muster-shuffle</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Only Codec.rows needs it at run time. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <!-- A local cluster needs a Spark home, which the tests lay out in target. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <environmentVariables>
            <SPARK_HOME>${project.build.directory}/spark-home</SPARK_HOME>
            <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
          <systemPropertyVariables>
            <expected.spark.version>${spark.version}</expected.spark.version>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Compiles against Spark 4 as always, and runs the tests on Spark 3.5 and Scala 2.12. Needs JDK 17. -->
    <profile>
      <id>spark-3.5</id>
      <properties>
        <spark3.version>3.5.10</spark3.version>
        <test.excluded.tags>system</test.excluded.tags>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <!-- Surefire cannot drop the provided scope alone, so this names the groups that stay. Jackson goes
                   too, because Spark's own comes first on a cluster. -->
              <classpathDependencyExcludes>
                <exclude>!io.muster</exclude>
                <exclude>!net.openhft</exclude>
                <exclude>!org.agrona</exclude>
                <exclude>!net.java.dev.jna</exclude>
                <exclude>!org.jspecify</exclude>
                <exclude>!org.junit.*</exclude>
                <exclude>!org.opentest4j</exclude>
                <exclude>!org.assertj</exclude>
                <exclude>*</exclude>
              </classpathDependencyExcludes>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>org.apache.spark</groupId>
                  <artifactId>spark-sql_2.12</artifactId>
                  <version>${spark3.version}</version>
                </dependency>
              </additionalClasspathDependencies>
              <environmentVariables>
                <SPARK_SCALA_VERSION>2.12</SPARK_SCALA_VERSION>
              </environmentVariables>
              <systemPropertyVariables>
                <expected.spark.version>${spark3.version}</expected.spark.version>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
