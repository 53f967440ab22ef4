package io.github.bloomguard.jdbc.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.jdbc.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SmallHeapTest extends ProductFixture {

    /** Short keys come first, so that the scan meets the long ones with its largest range. */
    @Test
    void aScanOfLongKeysFitsASmallHeap() throws Exception {
        database.execute(
                "CREATE TABLE item AS SELECT generate_series(1, 50000)::text sku",
                "INSERT INTO item SELECT n || repeat('x', 1000000) FROM generate_series(1, 100) n",
                "INSERT INTO item SELECT n || 'я' || repeat('x', 99000) FROM generate_series(1, 600) n");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx32m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        database.url())
                .redirectErrorStream(true)
                .start();
        database.closeLater(child::destroyForcibly);
        assertThat(new String(child.getInputStream().readAllBytes(), UTF_8)).contains("keys: 50600");
    }

    public static void main(String[] url) throws Exception {
        try (TestDatabase database = new TestDatabase(url[0])) {
            System.out.println("keys: "
                    + TestDatabase.warm(database.instance(), "item", "sku")
                            .status()
                            .keys());
        }
    }
}
