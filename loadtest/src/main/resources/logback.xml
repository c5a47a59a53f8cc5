<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Clients complain at length about the very faults that a run causes. -->
  <logger name="org.apache.kafka" level="error"/>
  <logger name="com.hazelcast" level="error"/>
  <root level="warn">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
