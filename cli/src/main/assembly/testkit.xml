<?xml version="1.0" encoding="UTF-8"?>
<!-- The test kit with the production code that it runs, as one jar for the projects that 'jetlane new' writes. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>testkit</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <scope>test</scope>
      <unpack>true</unpack>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.jetlane:testkit</include>
        <include>dev.jetlane:foundation</include>
        <include>dev.jetlane:binding</include>
        <include>dev.jetlane:dispatcher</include>
        <include>dev.jetlane:routing</include>
        <include>dev.jetlane:engine</include>
        <include>dev.jetlane:sql</include>
        <include>dev.jetlane:hazelcast-internals</include>
      </includes>
      <unpackOptions>
        <excludes>
          <exclude>META-INF/MANIFEST.MF</exclude>
          <exclude>META-INF/maven/**</exclude>
          <exclude>META-INF/spring/**</exclude>
        </excludes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
