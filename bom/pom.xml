<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would reach every project that imports it. -->
  <groupId>io.muster</groupId>
  <artifactId>muster-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>A bill of materials, which gives all of Muster's modules one version.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <!-- .ci/try-installs checks that these are exactly the published modules. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-native</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-shm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-net</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-collectives</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-shuffle</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-arrow</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-mpi-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-mpi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-mpj</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-lab</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-launcher</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.muster</groupId>
        <artifactId>muster-junit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <!-- Only so that mvn spotless:apply finds the plugin in every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.10.3</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
