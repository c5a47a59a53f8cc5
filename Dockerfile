# Packs what `mvn install` has built.
FROM eclipse-temurin:17.0.15_6-jre-jammy

COPY cli/target/jetlane /opt/jetlane
COPY docker /opt/jetlane/docker

RUN /opt/jetlane/bin/jetlane cache-classes

# A new volume takes its owner from the data folder. The files stay readable whatever umask they were built with.
RUN install -d -o 10001 -g 10001 -m 700 /var/lib/jetlane && chmod -R a+rX /opt/jetlane

ENV PATH=/opt/jetlane/bin:/opt/jetlane/docker:$PATH JETLANE_DATA=/var/lib/jetlane
USER 10001:10001
WORKDIR /opt/jetlane
ENTRYPOINT ["jetlane"]
CMD ["--help"]
