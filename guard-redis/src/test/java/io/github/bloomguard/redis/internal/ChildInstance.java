package io.github.bloomguard.redis.internal;

import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.nio.file.Path;

/** An instance in a JVM of its own, which exits with 0 once it has answered rightly. */
final class ChildInstance {
    static final int HEAP_MB = 48;

    enum Scans {
        END,
        HANG
    }

    private ChildInstance() {}

    static Process start(String jdbcUrl, String redisUrl, Scans scans, Path log) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + HEAP_MB + "m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ChildInstance.class.getName(),
                        jdbcUrl,
                        redisUrl,
                        scans.name())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    public static void main(String[] arguments) throws Exception {
        try (RedisClient client = RedisClient.create(arguments[1]);
                Fleet fleet = new Fleet(arguments[0], client)) {
            if (Scans.valueOf(arguments[2]) == Scans.HANG) {
                fleet.afterScan = System.in::read;
            }
            fleet.join();
            fleet.assertRight();
        }
    }
}
