package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class H2IsolationTest extends IsolationContract {

    @Override
    TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }
}
