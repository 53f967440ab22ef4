package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class MySqlRulesTest extends RulesContract {

    @Override
    TestDatabase createDatabase() {
        return mySql("");
    }
}
