<?xml version="1.0" encoding="UTF-8"?>
<!-- What a Jet pipeline is compiled against. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>jet</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <unpack>true</unpack>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.jetlane:jet</include>
      </includes>
      <unpackOptions>
        <excludes>
          <exclude>META-INF/**</exclude>
        </excludes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
