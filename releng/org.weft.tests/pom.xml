<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.weft</groupId>
    <artifactId>weft</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../..</relativePath>
  </parent>
  <artifactId>org.weft.tests</artifactId>
  <packaging>eclipse-plugin</packaging>

  <properties>
    <excludedGroups>tracecompass</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>6.1.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-lang3</artifactId>
      <version>3.22.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>test</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.7.0</version>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED -Djava.awt.headless=true</argLine>
          <failIfNoTests>true</failIfNoTests>
          <workingDirectory>${maven.multiModuleProjectDirectory}</workingDirectory>
          <environmentVariables>
            <LC_ALL>C.UTF-8</LC_ALL>
            <XDG_CACHE_HOME>${project.build.directory}/cache</XDG_CACHE_HOME>
            <XDG_DATA_HOME>${project.build.directory}/data</XDG_DATA_HOME>
          </environmentVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>test</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>tracecompass</id>
      <properties>
        <excludedGroups/>
      </properties>
    </profile>
  </profiles>
</project>
