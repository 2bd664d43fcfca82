<?xml version="1.0" encoding="UTF-8"?>
<!--
  Millrace logs to standard error. To log elsewhere, copy this file to logback.xml beside it and
  edit the copy. It then decides the levels too, and reading it makes the start slower.
-->
<configuration>
  <appender name="file" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>logs/millrace.log</file>
    <rollingPolicy class="ch.qos.logback.core.rolling.SizeAndTimeBasedRollingPolicy">
      <fileNamePattern>logs/millrace.%d.%i.log.gz</fileNamePattern>
      <maxFileSize>50MB</maxFileSize>
      <maxHistory>30</maxHistory>
      <totalSizeCap>1GB</totalSizeCap>
    </rollingPolicy>
    <encoder>
      <pattern>%d{ISO8601} %-5level [%thread] %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <root level="info">
    <appender-ref ref="file"/>
  </root>
</configuration>
