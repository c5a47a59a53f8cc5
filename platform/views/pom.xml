<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.jetlane</groupId>
    <artifactId>jetlane</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>views</artifactId>
  <description>Views and windows</description>

  <dependencies>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>hazelcast-internals</artifactId>
    </dependency>
    <dependency>
      <groupId>com.hazelcast.jet</groupId>
      <artifactId>hazelcast-jet-kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>state</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>broker</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
