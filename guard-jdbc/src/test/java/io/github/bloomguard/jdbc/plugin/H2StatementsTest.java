package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class H2StatementsTest extends StatementsContract {

    @Override
    TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }

    @Override
    String endlessQuery() {
        return "SELECT sum(x + 1) FROM system_range(1, 1000000000)";
    }

    @Override
    String runningQueries() {
        return "SELECT 1 FROM information_schema.sessions WHERE executing_statement = ?";
    }

    @Override
    String lobColumns() {
        return "scan blob, words clob";
    }
}
