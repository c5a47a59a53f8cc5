<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.jetlane</groupId>
    <artifactId>jetlane</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>testkit</artifactId>
  <description>Runs an application's views, windows and handlers with no cluster</description>

  <dependencies>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>engine</artifactId>
      <exclusions>
        <exclusion>
          <groupId>dev.jetlane</groupId>
          <artifactId>state</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>dispatcher</artifactId>
    </dependency>
    <!-- These two answer request.sql, and are loaded only then. -->
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>sql</artifactId>
    </dependency>
    <dependency>
      <groupId>com.hazelcast</groupId>
      <artifactId>hazelcast-sql</artifactId>
    </dependency>
  </dependencies>
</project>
