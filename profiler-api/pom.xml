<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.pilotlight</groupId>
    <artifactId>pilotlight</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>pilotlight-api</artifactId>
  <description>What applications compile against. It has no dependencies.</description>

  <build>
    <finalName>pilotlight-api</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <Automatic-Module-Name>dev.pilotlight.api</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
