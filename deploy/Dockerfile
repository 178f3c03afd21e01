# From the project's root: docker build -f deploy/Dockerfile -t pilotlight:0.1.0 .
FROM maven:3-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn --batch-mode --quiet -DskipTests package --also-make --projects profiler-agent,profiler-cli,examples/demo-service \
 && java -jar profiler-cli/target/pilotlight-cli.jar install --agent profiler-agent/target/pilotlight-agent.jar /opt/pilotlight \
 && cp profiler-cli/target/pilotlight-cli.jar /opt/pilotlight/

FROM eclipse-temurin:25-jre AS demo
COPY --from=build /opt/pilotlight/ /src/examples/demo-service/target/demo-service.jar /opt/pilotlight/
USER 65532
ENTRYPOINT ["java", "-Xmx384m", "-Xmn48m", "-XX:+UseG1GC", "-javaagent:/opt/pilotlight/pilotlight-agent.jar", "-jar", "/opt/pilotlight/demo-service.jar"]

# Attaching needs a JDK. One of 25 attaches without sharing the application's /tmp.
FROM eclipse-temurin:25-jdk
COPY --from=build /opt/pilotlight/ /opt/pilotlight/
USER 65532
ENTRYPOINT ["java", "-Xmx32m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-jar", "/opt/pilotlight/pilotlight-cli.jar"]
