<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.pilotlight</groupId>
    <artifactId>pilotlight</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>pilotlight-agent</artifactId>
  <description>The Java agent</description>

  <properties>
    <!-- javac exports no internal package under its release option. -->
    <maven.compiler.release/>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.pilotlight</groupId>
      <artifactId>pilotlight-exporter</artifactId>
      <version>${project.version}</version>
    </dependency>
<dependency>
      <!-- A private copy, with which probes capture stacks. -->
      <groupId>dev.pilotlight</groupId>
      <artifactId>pilotlight-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jctools</groupId>
      <artifactId>jctools-core</artifactId>
      <version>4.0.7</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.11.1</version>
    </dependency>
    <dependency>
      <groupId>tools.profiler</groupId>
      <artifactId>async-profiler</artifactId>
      <version>4.6</version>
    </dependency>
    <dependency>
      <groupId>tools.profiler</groupId>
      <artifactId>jfr-converter</artifactId>
      <version>4.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>unshaded</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <!-- The entry class loads on Java 8, so that it can step aside there. -->
            <id>entry</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>8</release>
              <compileSourceRoots>${project.basedir}/src/entry/java</compileSourceRoots>
              <outputDirectory>${project.build.directory}/entry-classes</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/shaded.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <minimizeJar>true</minimizeJar>
              <relocations>
                <!-- The first use of java.util.logging fixes the application's LogManager. -->
                <relocation>
                  <pattern>java.util.logging</pattern>
                  <shadedPattern>dev.pilotlight.agent.logging</shadedPattern>
                </relocation>
                <!-- Other agents instrument these by name, which would turn our exports into spans. -->
                <relocation>
                  <pattern>okhttp3</pattern>
                  <shadedPattern>dev.pilotlight.shaded.okhttp</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.opentelemetry</pattern>
                  <shadedPattern>dev.pilotlight.shaded.otel</shadedPattern>
                  <excludes>
                    <exclude>io.opentelemetry.javaagent.**</exclude>
                  </excludes>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                    <exclude>google/**</exclude>
                    <exclude>*.html</exclude>
                    <exclude>**/*.kotlin_builtins</exclude>
                    <exclude>**/PublicSuffixDatabase.list</exclude>
                    <exclude>module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Hides all but the entry class from the application's loader and from class-path scanners. -->
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <delete file="${project.build.directory}/pilotlight-agent.jar"/>
                <zip destfile="${project.build.directory}/pilotlight-agent.jar" filesonly="true" modificationtime="2027-01-01T00:00:00">
                  <mappedresources>
                    <string>Manifest-Version: 1.0
Premain-Class: dev.pilotlight.Agent
Agent-Class: dev.pilotlight.Agent
Can-Retransform-Classes: true
Implementation-Title: Pilotlight
Implementation-Version: ${project.version}
</string>
                    <mergemapper to="META-INF/MANIFEST.MF"/>
                  </mappedresources>
                  <zipfileset dir="${project.basedir}/.." includes="LICENSE NOTICE" prefix="META-INF"/>
                  <fileset dir="${project.build.directory}/entry-classes"/>
                  <mappedresources>
                    <zipfileset src="${project.build.directory}/shaded.jar" excludes="META-INF/**"/>
                    <globmapper from="*" to="pilotlight/*.data"/>
                  </mappedresources>
                </zip>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
