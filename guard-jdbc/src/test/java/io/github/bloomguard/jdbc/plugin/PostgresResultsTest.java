package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class PostgresResultsTest extends ResultsContract {

    @Override
    TestDatabase createDatabase() {
        return postgres();
    }
}
