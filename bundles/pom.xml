<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.weft</groupId>
    <artifactId>weft</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>bundles</artifactId>
  <packaging>pom</packaging>

  <!-- Without this list Tycho would build every folder, the optional one too. -->
  <modules>
    <module>de.rototor.pdfbox.graphics2d.imports</module>
    <module>org.weft.analysis</module>
    <module>org.weft.cli</module>
    <module>org.weft.diagnosis</module>
    <module>org.weft.experiments</module>
    <module>org.weft.flowgraph</module>
    <module>org.weft.formats.csv</module>
    <module>org.weft.formats.hdtrace</module>
    <module>org.weft.formats.otf2</module>
    <module>org.weft.formats.paje</module>
    <module>org.weft.formats.paraver</module>
    <module>org.weft.formats.traceevent</module>
    <module>org.weft.model</module>
    <module>org.weft.patterns</module>
    <module>org.weft.recorder</module>
    <module>org.weft.render</module>
    <module>org.weft.ui</module>
    <module>org.weft.ui.graph</module>
    <module>org.weft.ui.tables</module>
    <module>org.weft.ui.timeline</module>
  </modules>

  <profiles>
    <profile>
      <id>tracecompass</id>
      <modules>
        <module>org.weft.formats.ctf</module>
      </modules>
    </profile>
  </profiles>
</project>
