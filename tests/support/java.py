"""The class paths of Debian's JUnit, each with the working folder."""

_LAUNCHER_JARS = (
    "junit-platform-commons junit-platform-console junit-platform-engine junit-platform-launcher "
    "junit-platform-reporting junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-vintage-engine "
    "opentest4j opentest4j-reporting-events opentest4j-reporting-schema picocli univocity-parsers apiguardian-api"
)

JUNIT_4 = ".:/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar"
JUNIT_5 = ":".join([JUNIT_4, *(f"/usr/share/java/{name}.jar" for name in _LAUNCHER_JARS.split())])
