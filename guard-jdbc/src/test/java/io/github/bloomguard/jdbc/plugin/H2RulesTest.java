package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class H2RulesTest extends RulesContract {

    @Override
    TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }
}
