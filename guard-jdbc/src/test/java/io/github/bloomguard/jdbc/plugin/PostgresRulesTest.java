package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class PostgresRulesTest extends RulesContract {

    @Override
    TestDatabase createDatabase() {
        return postgres();
    }
}
