<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.jetlane</groupId>
    <artifactId>jetlane</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>status-service-v1</artifactId>
  <description>Machine status, without a colour</description>

  <dependencies>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>telemetry-pipeline</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jetlane</groupId>
      <artifactId>testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Shading a jar that is shaded already would keep its old row types. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <!-- The jar carries the row types, and not the application that declares their views. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>dev.jetlane:telemetry-pipeline</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>dev.jetlane:telemetry-pipeline</artifact>
                  <includes>
                    <include>dev/jetlane/telemetry/rows/**</include>
                  </includes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
