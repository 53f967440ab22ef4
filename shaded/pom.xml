<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.bloomguard</groupId>
    <artifactId>bloom-guard</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>guard-shaded</artifactId>
  <description>Caffeine and JSqlParser under other package names. Spring Boot picks its cache provider, and Spring Data
    its SQL parser, by finding them on the class path, and MyBatis plug-ins each need their own JSqlParser.</description>

  <properties>
    <module.name>io.github.bloomguard.shaded</module.name>
    <relocated.jar>${project.build.directory}/relocated.jar</relocated.jar>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.github.jsqlparser</groupId>
      <artifactId>jsqlparser</artifactId>
      <version>5.4</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The classes are relocated before the compile phase, so that "mvn test" gives the other modules what users get. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${relocated.jar}</outputFile>
              <artifactSet>
                <includes>
                  <include>com.github.ben-manes.caffeine:caffeine</include>
                  <include>com.github.jsqlparser:jsqlparser</include>
                </includes>
                <excludes>
                  <exclude>${project.groupId}:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <includes>
                    <include>com/**</include>
                    <include>net/**</include>
                  </includes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>com.github.benmanes.caffeine.cache</pattern>
                  <shadedPattern>io.github.bloomguard.shaded.caffeine</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>net.sf.jsqlparser</pattern>
                  <shadedPattern>io.github.bloomguard.shaded.jsqlparser</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <unzip src="${relocated.jar}" dest="${project.build.outputDirectory}" overwrite="false"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
