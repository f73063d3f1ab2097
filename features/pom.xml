<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.weft</groupId>
    <artifactId>weft</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>features</artifactId>
  <packaging>pom</packaging>

  <!-- Without this list Tycho would build every folder, the optional one too. -->
  <modules>
    <module>org.weft.feature</module>
  </modules>

  <profiles>
    <profile>
      <id>tracecompass</id>
      <modules>
        <module>org.weft.tracecompass.feature</module>
      </modules>
    </profile>
  </profiles>
</project>
