package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class H2ResultsTest extends ResultsContract {

    @Override
    TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }
}
