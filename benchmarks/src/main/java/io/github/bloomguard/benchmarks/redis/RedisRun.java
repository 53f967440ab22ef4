package io.github.bloomguard.benchmarks.redis;

import java.io.File;
import java.nio.file.Path;

/** Runs {@link BesideRedisson} in a JVM of its own, the only one that has the Redis clients on its class path. */
public final class RedisRun {
    private RedisRun() {}

    public static void run() throws Exception {
        Path jar = Path.of(RedisRun.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        int exit = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms1g",
                        "-Xmx1g",
                        "-cp",
                        jar + File.pathSeparator + jar.resolveSibling("lib-redis") + File.separator + "*",
                        RedisRun.class.getPackageName() + ".BesideRedisson")
                .inheritIO()
                .start()
                .waitFor();
        if (exit != 0) {
            throw new IllegalStateException("The run ended with exit code " + exit);
        }
    }
}
