<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.jetlane</groupId>
    <artifactId>jetlane</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>engine</artifactId>
  <description>The pure part of views and windows: plans, keyed operators, shards and their stored form</description>

  <dependencies>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>binding</artifactId>
    </dependency>
  </dependencies>
</project>
