package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class MySqlResultsTest extends ResultsContract {

    @Override
    TestDatabase createDatabase() {
        return mySql("");
    }
}
