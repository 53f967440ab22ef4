package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class H2LookupsTest extends LookupsContract {

    @Override
    TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }
}
