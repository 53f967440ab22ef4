package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.PostgresServer;
import io.github.bloomguard.servers.PostgresTap;
import java.util.List;
import org.junit.jupiter.api.AfterAll;

class PostgresTrafficTest extends TrafficContract {

    @Override
    TestDatabase createDatabase() {
        return postgres();
    }

    private final PostgresTap tap = new PostgresTap(PostgresServer.shared());

    @AfterAll
    void closeTap() {
        tap.close();
    }

    @Override
    String countedUrl() {
        return tap.url(database.url());
    }

    /** The guard's own pool goes through the tap too, and may open or test a connection at any time. */
    @Override
    List<String> takeStatements() {
        return tap.takeStatements().stream()
                .filter(sql -> !sql.contains("bloom_guard."))
                .filter(sql -> !sql.isEmpty() && !sql.startsWith("SET application_name"))
                .toList();
    }
}
