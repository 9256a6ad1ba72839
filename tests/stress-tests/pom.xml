<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.turnout</groupId>
    <artifactId>turnout-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>turnout-stress-tests</artifactId>
  <description>Fuzzing, model checking, unruly clients and the soak</description>

  <properties>
    <module.name>io.turnout.stress</module.name>
    <test.flags>${chronicle.flags} -Xmx1g -XX:+EnableDynamicAgentLoading -XX:+IgnoreUnrecognizedVMOptions</test.flags>
    <test.reuseForks>true</test.reuseForks>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.turnout</groupId>
      <artifactId>turnout-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.turnout</groupId>
      <artifactId>turnout-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.zeromq</groupId>
      <artifactId>jeromq</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <!-- Jazzer and Lincheck each rewrite the classes that they test, so they do not share a JVM. -->
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludedGroups>fuzz,interleavings</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <id>interleavings</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>interleavings</groups>
              <!-- With assertions on, each reader would make a hundred views for Lincheck to trace. -->
              <enableAssertions>false</enableAssertions>
            </configuration>
          </execution>
          <execution>
            <id>fuzz</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>fuzz</groups>
              <reuseForks>${test.reuseForks}</reuseForks>
              <environmentVariables>
                <JAZZER_FUZZ>${turnout.long}</JAZZER_FUZZ>
              </environmentVariables>
              <systemPropertyVariables>
                <jazzer.instrument>io.turnout.**</jazzer.instrument>
                <jazzer.custom_hook_includes>io.turnout.**</jazzer.custom_hook_includes>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>long</id>
      <properties>
        <!-- Jazzer fuzzes one target in a JVM. -->
        <test.reuseForks>false</test.reuseForks>
      </properties>
    </profile>
  </profiles>
</project>
